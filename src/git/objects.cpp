#include "hashline/git/objects.hpp"

#include "hashline/text/limits.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {

namespace {

const Arguments& write_arguments() {
  static const Arguments kArguments{"hash-object", "-w", "--no-filters", "--stdin"};
  return kArguments;
}

Process start_hashing(const Repository& repository, const Arguments& arguments,
                      std::string_view bytes) {
  Process git(repository.command(arguments));
  git.send(bytes);
  git.end_input();
  return git;
}

/// A `git gc` may remove an empty folder of objects just as git has made it for a new one, so a
/// failure, which leaves nothing behind, gets one more try.
ObjectId finish_hashing(Process git, const Repository& repository, const Arguments& arguments,
                        std::string_view bytes) {
  const Finished finished = git.finish();
  return expect_id(finished.status == 0 ? finished.output : repository.run(arguments, bytes));
}

}  // namespace

ObjectReader::ObjectReader(const Repository& repository)
    : command_(repository.command({"cat-file", "--batch"})), process_(command_) {}
void ObjectReader::announce(const std::string& name) {
  process_->send(name + '\n');
  announced_.push_back(name);
}

std::optional<Object> ObjectReader::find(const std::string& name) {
  if (name.find_first_of(std::string_view("\n\0", 2)) != name.npos) return std::nullopt;
  while (!announced_.empty() && announced_.front() != name) receive();
  if (announced_.empty()) announce(name);
  return receive();
}

std::optional<Object> ObjectReader::receive() {
  announced_.pop_front();
  const std::optional<std::string> header = process_->read_until('\n');
  if (!header) throw git_failure(process_->finish());
  if (header->ends_with(" missing") || header->ends_with(" ambiguous") ||
      header->ends_with(" submodule")) {
    return std::nullopt;
  }

  std::string_view fields = *header;
  Object object{expect_id(take_until(fields, ' ')), std::string(take_until(fields, ' '))};
  const std::size_t size = parse_number(fields).value_or(0);
  if (size > kMaxFileSize) {
    // Starting over is quicker than reading past it.
    process_.emplace(command_);
    announced_.clear();
    throw Error(Code::too_large, formatted("blob {} is larger than {} MiB", object.id.abbreviated(),
                                           kMaxFileSize / kMiB));
  }
  std::optional<std::string> bytes = process_->read_exactly(size);
  if (!bytes || !process_->read_exactly(1)) throw git_failure(process_->finish());
  object.bytes = *std::move(bytes);
  return object;
}

std::string ObjectReader::blob(const ObjectId& id) {
  std::optional<Object> object = find(id.hex());
  if (!object) {
    throw Error(Code::fatal, formatted("object {} is missing from the repository", id.hex()));
  }
  return std::move(object->bytes);
}

bool has_blob(const Repository& repository, const ObjectId& id) {
  return Process(repository.command({"cat-file", "-t", id.hex()}, {"GIT_NO_LAZY_FETCH=1"}))
             .finish()
             .output == "blob\n";
}

void BlobWriter::start(VersionPtr version) {
  constexpr std::size_t kMostAtOnce = 4;
  if (running_.size() == kMostAtOnce) finish_oldest();
  Process git = start_hashing(repository_, write_arguments(), version->file_bytes());
  running_.emplace_back(std::move(git), std::move(version));
}

void BlobWriter::finish_oldest() {
  auto [git, version] = std::move(running_.front());
  running_.pop_front();
  const ObjectId stored =
      finish_hashing(std::move(git), repository_, write_arguments(), version->file_bytes());
  if (stored != version->id()) {
    throw Error(Code::fatal,
                formatted("git stored blob {} as {}", version->id().hex(), stored.hex()));
  }
}

void BlobWriter::finish() {
  while (!running_.empty()) finish_oldest();
}

ObjectId clean_blob(const Repository& repository, const RepoPath& path, std::string_view bytes,
                    Keep keep) {
  // The bytes need not have the line ends of a checkout, which is all that safecrlf objects to.
  Arguments arguments{"-c", "core.safecrlf=false", "hash-object", "--stdin", "--path=" + path.text};
  if (keep == Keep::yes) arguments.emplace_back("-w");
  return finish_hashing(start_hashing(repository, arguments, bytes), repository, arguments, bytes);
}

std::string smudge_blob(const Repository& repository, const RepoPath& path, const ObjectId& id) {
  Finished finished =
      Process(repository.command({"cat-file", "--filters", "--path=" + path.text, id.hex()}))
          .finish();
  if (finished.status == 0) return std::move(finished.output);
  throw Error(Code::fatal, git_failure(finished).what(),
              "if the file was committed before it had this filter, run 'git add --renormalize' on "
              "it and commit that");
}

ObjectId empty_tree(ObjectFormat format) {
  return expect_id(format == ObjectFormat::sha1
                       ? "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
                       : "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321");
}

ObjectId expect_id(std::string_view text) {
  std::optional<ObjectId> id = ObjectId::parse(trim(text));
  if (!id) {
    throw Error(Code::fatal,
                formatted("git printed {} where an object ID belongs", in_quotes(text)));
  }
  return *std::move(id);
}

}  // namespace hashline
