#include "hashline/history/file_history.hpp"

#include <algorithm>
#include <set>

#include "hashline/diff/align.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {

FileHistory::FileHistory(LockedWorktree& locked, RepoPath path)
    : locked_(locked),
      path_(std::move(path)),
      reader_(locked.workspace().journal()),
      names_{path_} {}

std::optional<FileHistory::Recorded> FileHistory::recorded(std::size_t age) {
  while (age >= changes_.size()) {
    const EditPtr edit = reader_.next(names_);
    if (!edit) return std::nullopt;
    for (const FileChange& change : edit->files) {
      if (!change.to || !names_.contains(*change.to) || change.forgotten) continue;
      changes_.push_back({edit, &change});
      change.add_paths_to(names_);
    }
  }
  return changes_[age];
}

TextPtr FileHistory::find_in_git(const RepoPath& path, const Tag& tag, ObjectId& id) {
  GitState& git = locked_.git();
  for (const std::optional<Entry>& entry : {git.index_entry(path), git.head_entry(path)}) {
    if (!entry || !entry->is_file()) continue;
    if (tag.names(entry->id)) {
      id = entry->id;
      return git.state(path, entry).text;
    }
    if (const VersionPtr version = git.checked_out(path, *entry);
        version && tag.names(version->id())) {
      id = version->id();
      return version->text();
    }
  }
  return nullptr;
}

TextPtr FileHistory::text_of(const ObjectId& id) {
  const Snapshots snapshots = locked_.workspace().snapshots();
  RepoPath path = path_;
  ObjectId wanted = id;
  TextPtr text = snapshots.find(path, wanted);
  // What an edit gave is not kept, since its splices make it of the version before.
  std::vector<const FileChange*> way;
  for (std::size_t age = 0; !text && recorded(age); ++age) {
    const FileChange& change = *recorded(age)->change;
    if (change.to != path || change.after != wanted) continue;
    way.push_back(&change);
    path = change.from.value_or(path);
    wanted = change.before;
    text = change.from ? snapshots.find(path, wanted) : make_text("");
  }
  if (!text) text = find_in_git(path, Tag::full(wanted), wanted);
  if (!text && !way.empty()) {
    way.clear();
    text = find_in_git(path_, Tag::full(id), wanted);
  }
  if (!text && has_blob(locked_.repository(), id)) {
    text = locked_.git().state(path_, Entry{kFileMode, id}).text;
  }
  if (!text || way.empty()) return text;

  std::string bytes(text->bytes());
  for (auto change = way.rbegin(); change != way.rend(); ++change) {
    if (!splices_fit(bytes, (*change)->splices)) return nullptr;
    bytes = apply_splices(bytes, (*change)->splices);
  }
  return make_text(std::move(bytes));
}

std::optional<ObjectId> FileHistory::id_named(const Tag& tag) {
  if (tag.is_full()) return ObjectId::parse(tag.digits());
  std::set<ObjectId> named;
  for (const ObjectId& id : locked_.workspace().snapshots().versions_of(path_)) {
    if (tag.names(id)) named.insert(id);
  }
  for (std::size_t age = 0; named.empty() && recorded(age); ++age) {
    if (tag.names(recorded(age)->change->after)) named.insert(recorded(age)->change->after);
  }
  if (ObjectId id; named.empty() && find_in_git(path_, tag, id)) named.insert(id);
  return named.size() == 1 ? std::optional(*named.begin()) : std::nullopt;
}

LineMap FileHistory::map_between(const Version& earlier, const Version& later) {
  std::size_t count = 0;
  bool reaches_earlier = false;
  while (!reaches_earlier && recorded(count)) {
    const FileChange& change = *recorded(count)->change;
    reaches_earlier = change.after == earlier.id() || change.before == earlier.id();
    if (change.after != earlier.id()) ++count;
  }
  TextPtr text = earlier.text();
  ObjectId id = earlier.id();
  bool has_gap = false;
  LineMap map = LineMap::around({}, text->lines().size());
  for (std::size_t age = reaches_earlier ? count : 0; age-- > 0 && id != later.id();) {
    const Recorded step = *recorded(age);
    const FileChange& change = *step.change;
    if (change.before != id && step.edit->place == Place::index) continue;
    const TextPtr before = change.before == id ? text : text_of(change.before);
    if (!before || !splices_fit(before->bytes(), change.splices)) continue;
    TextPtr after = make_text(apply_splices(before->bytes(), change.splices));
    if (!hunks_fit(before->lines(), after->lines(), change.splices)) continue;
    has_gap = has_gap || before != text;
    if (before != text) map = map.then(align(text->lines(), before->lines()));
    map = map.then(LineMap::around(hunks_of(change.splices), before->lines().size()));
    text = std::move(after);
    id = change.after;
  }
  map = map.then(align(text->lines(), later.lines()));
  if (!has_gap && id == later.id()) return map;
  // An outside change may have discarded the edits on the way, and so brought their lines back.
  if (text == earlier.text()) return map;
  LineMap direct = align(earlier.lines(), later.lines());
  const auto agrees = [&](const LineMap::Run& run) {
    return direct.span({run.from, run.from + run.size}) == LineSpan{run.to, run.to + run.size};
  };
  return std::ranges::all_of(map.runs(), agrees) ? direct : map;
}

Locator::EarlierFinder FileHistory::finder_for(const Version& version) {
  return [this, &version](const ObjectId& id) -> std::optional<Locator::Earlier> {
    const TextPtr text = text_of(id);
    if (!text) return std::nullopt;
    const auto earlier = std::make_shared<const Version>(text, id);
    return Locator::Earlier{earlier, map_between(*earlier, version)};
  };
}

bool FileHistory::was_applied(std::uint64_t request_digest, const ObjectId& base) {
  EditSet undone;
  for (std::size_t age = 0; recorded(age); ++age) {
    const auto [edit, change] = *recorded(age);
    undone.insert(edit->undoes.begin(), edit->undoes.end());
    if (change->request_digest == request_digest && !undone.contains(edit->id)) return true;
    if (change->before == base || change->after == base) break;
  }
  return false;
}

}  // namespace hashline
