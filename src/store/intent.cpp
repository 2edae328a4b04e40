#include "intent.hpp"

#include "hashline/os/fd.hpp"
#include "hashline/os/files.hpp"
#include "hashline/text/packing.hpp"

namespace hashline {
namespace {

constexpr std::string_view kName = "intent";

/// Paths are stored from the git directory or the root, since a repository may be moved or copied.
class Relocator {
 public:
  explicit Relocator(const Repository& repository)
      : git_dir_(repository.git_dir() + '/'), root_(repository.root() + '/') {}

  std::string stored(const std::string& path) const {
    if (path.starts_with(git_dir_)) return 'g' + path.substr(git_dir_.size());
    return path.starts_with(root_) ? 'w' + path.substr(root_.size()) : path;
  }
  std::string restored(std::string_view path) const {
    if (path.starts_with('g')) return git_dir_ + std::string(path.substr(1));
    return path.starts_with('w') ? root_ + std::string(path.substr(1)) : std::string(path);
  }

 private:
  std::string git_dir_;
  std::string root_;
};

std::string pack_paths(const Intent& intent, const Relocator& paths) {
  Packer out;
  out.number(intent.journal_size).number(2 * intent.appended.size() + (intent.has_edit ? 1 : 0));
  for (const auto& [path, size] : intent.appended) out.string(paths.stored(path)).number(size);
  out.number(intent.files.size());
  for (const Intent::File& file : intent.files) {
    out.string(paths.stored(file.path))
        .string(paths.stored(file.staged))
        .string(paths.stored(file.backup));
  }
  out.number(intent.new_folders.size());
  for (const std::string& folder : intent.new_folders) out.string(paths.stored(folder));
  if (const auto& swap = intent.index) {
    out.string(paths.stored(swap->copy)).string(paths.stored(swap->index)).string(swap->stamp);
  }
  return out.bytes();
}

void unpack_paths(Unpacker in, const Relocator& paths, Intent& intent) {
  const auto path = [&] { return paths.restored(in.string()); };
  intent.journal_size = in.number();
  const std::uint64_t records = in.number();
  intent.has_edit = records % 2 != 0;
  for (std::uint64_t left = records / 2; left > 0; --left) {
    std::string appended = path();
    intent.appended.emplace_back(std::move(appended), in.number());
  }
  for (std::size_t left = in.count(); left > 0; --left) {
    intent.files.push_back({path(), path(), path()});
  }
  for (std::size_t left = in.count(); left > 0; --left) intent.new_folders.push_back(path());
  if (!in.done()) intent.index = {path(), path(), std::string(in.string())};
}

std::string pack_ids(const Intent& intent) {
  Packer out;
  for (const Intent::File& file : intent.files) {
    out.id(file.before.value_or(ObjectId{})).id(file.after.value_or(ObjectId{}));
  }
  return out.bytes();
}

}  // namespace

std::optional<Intent> IntentFile::load() {
  if (!state_.writable()) return std::nullopt;
  const std::string path = state_.path(kName);
  file_ = Fd::open(path, Opening::read_and_write);
  char phase = 0;
  if (!file_ || read_some(file_.get(), {&phase, 1}) != 1) return std::nullopt;
  Intent intent;
  intent.phase = static_cast<Intent::Phase>(phase);
  if (intent.phase == Intent::Phase::idle || intent.phase == Intent::Phase{}) return std::nullopt;

  const std::string frames = read_all(file_.get(), path);
  const std::optional<std::string_view> paths = frame_payload(frames);
  if (!paths) return std::nullopt;
  unpack_paths(Unpacker(*paths), Relocator(repository_), intent);
  if (intent.phase == Intent::Phase::preparing) return intent;

  const std::optional<std::string_view> ids =
      frame_payload(std::string_view(frames).substr(kFrameHeaderSize + paths->size()));
  if (!ids) return std::nullopt;
  Unpacker in(*ids);
  for (Intent::File& file : intent.files) {
    file.before = ObjectId::parse(in.string());
    file.after = ObjectId::parse(in.string());
  }
  return intent;
}

void IntentFile::write_at(std::size_t offset, std::string_view bytes) {
  const std::string path = state_.path(kName);
  if (!file_) file_ = state_.open_file(path, Opening::read_and_write_or_create);
  if (!file_ || !file_.seek(offset) || !write_all(file_.get(), bytes)) {
    throw system_failure("write", path);
  }
}

void IntentFile::advance(Intent& intent, Intent::Phase phase) {
  if (state_.writable()) {
    // A phase's frame is whole before the one byte that announces it.
    if (phase == Intent::Phase::preparing || phase == Intent::Phase::replacing) {
      const std::string payload = phase == Intent::Phase::preparing
                                      ? pack_paths(intent, Relocator(repository_))
                                      : pack_ids(intent);
      write_at(end_, frame_header(payload) + payload);
      end_ += kFrameHeaderSize + payload.size();
    }
    write_at(0, std::string(1, static_cast<char>(phase)));
  }
  intent.phase = phase;
}

void IntentFile::clear(Intent& intent) {
  try {
    advance(intent, Intent::Phase::idle);
  } catch (const Error&) {
    // Where files are copied on write, even an overwrite takes room.
    remove_file(state_.path(kName));
  }
}

}  // namespace hashline
