#include "history_scene.hpp"

#include <algorithm>
#include <filesystem>

#include "hashline/text/format.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::testing::history {
namespace {

constexpr int kFiles = 4;
constexpr std::size_t kStatements = 20;
/// More than any step needs.
constexpr int kWordsPerStep = 100;

/// The finaliser of SplitMix64.
std::uint64_t mixed(std::uint64_t value) {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

std::string here_document(const std::string& text) {
  return " <<'END'\n" + text + "END";
}

}  // namespace

Dice::Dice(unsigned seed, int step)
    : state_(mixed(mixed(seed) + static_cast<std::uint64_t>(step))),
      next_number_(step * kWordsPerStep) {}

std::uint64_t Dice::next() {
  return mixed(state_ += 0x9e3779b97f4a7c15);
}

std::size_t Dice::among(const std::vector<int>& keys) {
  const std::uint64_t salt = next();
  const auto score = [&](int key) { return mixed(salt + static_cast<std::uint64_t>(key)); };
  return static_cast<std::size_t>(std::ranges::min_element(keys, {}, score) - keys.begin());
}

Word Dice::new_word(Source source) {
  // The number decides the statement's shape.
  if (source != Source::base) next_number_ += static_cast<int>(below(3));
  return {source, ++next_number_};
}

Statements Dice::new_statements(Source source, std::size_t count) {
  Statements statements;
  while (statements.size() < count) statements.push_back({new_word(source), one_in(2) ? 0 : 1});
  return statements;
}

Change Dice::new_change(FileId id, const File& file, Source source) {
  const Statements& old = file.statements;
  std::vector<int> keys;
  for (const Statement& statement : old) keys.push_back(statement.word.number);
  keys.push_back(0);
  const std::size_t begin = among(keys);
  const std::size_t wanted = below(3);
  const std::size_t end = old.size() < 6 ? begin : std::min(begin + wanted, old.size());
  const std::size_t count = below(old.size() > 2 * kStatements ? 2 : 3);
  Change change{.file = id, .name = file.name};
  for (std::size_t place = begin; place < end; ++place) change.removed.push_back(old[place]);
  change.added = new_statements(source, begin == end ? std::max<std::size_t>(count, 1) : count);
  if (begin > 0) change.above = old[begin - 1];
  if (end < old.size()) change.below = old[end];
  return change;
}

void apply_change(const Change& change, File& file) {
  const std::size_t place = change.above ? file.place_of(change.above->word).value() + 1 : 0;
  Statements& all = file.statements;
  std::erase_if(all, [&](const Statement& it) { return contains(change.removed, it.word); });
  all.insert(all.begin() + static_cast<std::ptrdiff_t>(place), change.added.begin(),
             change.added.end());
}

Scene::Scene(unsigned seed, Tally& counts)
    : tally(counts),
      dice(seed, 0),
      seed_(seed),
      care_(seed % 4 == 0 ? 3 : 40),
      objects_(repo.start({"git", "cat-file", "--batch"})) {
  script = "git init -q -b main\n";
  for (FileId id = 1; id <= kFiles; ++id) {
    const File file{{Source::file_name, id}, dice.new_statements(Source::base, kStatements)};
    save(id, file, path_of(id, file.name) + ": " + words_of(file.statements));
  }
  git({"add", "--all"});
  git({"commit", "-qm", "Base"});
  git({"branch", "side"});
  advance(Cause::commit);
}

Scene::~Scene() {
  for (const auto& [what, count] : fates.tally) tally[what] += count;
}

void Scene::begin_step(int number) {
  step = number;
  dice = Dice(seed_, number);
}

std::optional<FileId> Scene::any_file(const std::set<FileId>& taken) {
  std::vector<FileId> ids;
  for (const auto& [id, file] : now.work.files) {
    if (!hidden.contains(id) && !taken.contains(id)) ids.push_back(id);
  }
  return ids.empty() ? std::nullopt : std::optional(ids[dice.among(ids)]);
}

void Scene::tell(const std::string& what, const std::string& command) {
  story += formatted("{:4} {}\n", step, what);
  script += formatted("# {} {}\n{}\n", step, what, command);
}

Finished Scene::git(const Words& arguments, const std::string& input) {
  Words words{"git"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  Finished finished = repo.run(words, input);
  tell(join(words, " ") + (finished.status == 0 ? "" : " (fails)"),
       '\'' + join(words, "' '") + '\'' + (input.empty() ? "" : here_document(input)));
  return finished;
}

void Scene::save(FileId id, const File& file, const std::string& what) {
  const std::string text = text_of(file.statements);
  repo.write(path_of(id, file.name), text);
  tell(what, "cat >" + path_of(id, file.name) + here_document(text));
}

Scene::Object Scene::read_object(const std::string& name) {
  objects_.send(name + '\n');
  const std::string header = objects_.read_until('\n').value();
  const std::vector<std::string_view> fields = split(header, ' ');
  if (fields.size() != 3) return {};
  std::string bytes = objects_.read_exactly(parse_number(fields[2]).value() + 1).value();
  bytes.pop_back();
  return {std::string(fields[0]), std::move(bytes)};
}

std::string Scene::resolve(const std::string& name) {
  return read_object(name).id;
}

void Scene::add_file(Snapshot& snapshot, const std::string& path, const std::string& bytes) {
  Snapshot& parsed = parsed_[path + bytes];
  if (parsed.files.empty()) parsed.add(path, bytes);
  if (!snapshot.files.insert(*parsed.files.begin()).second) throw Garbled("a file twice");
}

void Scene::add_blob(Snapshot& snapshot, const std::string& path, const std::string& id) {
  Snapshot& parsed = parsed_[path + id];
  if (parsed.files.empty()) parsed.add(path, read_object(id).bytes);
  if (!snapshot.files.insert(*parsed.files.begin()).second) throw Garbled("a file twice");
}

Snapshot Scene::read_commit(const std::string& name) {
  constexpr std::size_t kIdSize = 20;
  const std::string tree = read_object(name + "^{tree}").bytes;
  Snapshot snapshot;
  for (std::string_view rest = tree; !rest.empty(); rest.remove_prefix(kIdSize)) {
    take_until(rest, ' ');
    const std::string path(take_until(rest, '\0'));
    add_blob(snapshot, path, to_hex(rest.substr(0, kIdSize)));
  }
  return snapshot;
}

void Scene::read_index() {
  std::string bytes = repo.read(".git/index");
  if (bytes == index_bytes_) return;
  index_bytes_ = std::move(bytes);
  index_ = {};
  hidden.clear();
  const std::string listing = repo.git({"ls-files", "--stage", "-t"});
  for (std::string_view row : split(listing, '\n')) {
    const std::vector<std::string_view> fields = split(take_until(row, '\t'), ' ');
    const std::string path(row);
    add_blob(index_, path, std::string(fields.at(2)));
    if (fields[0] == "S" && !repo.exists(path)) hidden.insert(std::stoi(path.substr(1)));
  }
}

Snapshots Scene::look() {
  read_index();
  const std::string commit = resolve("HEAD");
  Snapshots found{.index = index_, .head = commit == head ? now.head : read_commit(commit)};
  for (const auto& entry : std::filesystem::directory_iterator(repo.directory())) {
    const std::string name = entry.path().filename();
    if (name != ".git") add_file(found.work, name, repo.read(name));
  }
  for (const FileId id : hidden) {
    if (!found.work.files.emplace(id, index_.files.at(id)).second) throw Garbled("a file twice");
  }
  return found;
}

void Scene::advance(Cause cause, Snapshots next, const std::string& commit) {
  fates.note({cause, now, next, head, commit});
  now = std::move(next);
  head = commit;
}

}  // namespace hashline::testing::history
