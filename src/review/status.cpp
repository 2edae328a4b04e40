#include "hashline/review/status.hpp"

#include <algorithm>

#include "hashline/record/weave_credit.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {
namespace {

std::vector<OpenTurn> turns_of(const std::vector<const OpenEdit*>& edits) {
  std::vector<OpenTurn> turns;
  std::map<TurnKey, std::size_t> places;
  for (const OpenEdit* open : edits) {
    if (open->state == EditState::ignored) continue;
    const std::size_t place =
        places.try_emplace(turn_key(open->edit.origin), turns.size()).first->second;
    if (place == turns.size()) turns.emplace_back();
    turns[place].edits.push_back(*open);
  }
  return turns;
}

ChangedFile status_of(const Weave& weave, const History& history, const EditSet& selected) {
  ChangedFile file{paths_of(weave).front()};
  for (const Part& part : weave.parts) {
    const OpenEdit* open = history.find(part.edit.id);
    if (!selected.contains(part.edit.id) || open->state == EditState::ignored) continue;
    file.edits.emplace_back(part.edit.id, open->state);
    file.agents.insert(part.edit.origin.agent);
  }
  for (const View view : {View::worktree, View::index}) {
    const Credit credit = credit_in(weave, view);
    file.yours = file.yours || credit.has_other_changes || credit.has_other_mode;
  }
  return file;
}

}  // namespace

PathSet OpenTurn::paths() const {
  PathSet all;
  for (const OpenEdit& open : edits) all.insert(open.paths.begin(), open.paths.end());
  return all;
}

Status read_status(Workspace& workspace, const Selector& selector) {
  LockedWorktree locked(workspace);
  locked.git().expect_status();
  History history(locked, {});
  JournalQuery journal(locked, &history);
  const Selection selection(locked, journal, selector);
  const std::vector<const OpenEdit*> edits = selection.open_in(history);
  EditSet selected;
  for (const OpenEdit* open : edits) selected.insert(open->edit.id);

  Status status{.turns = turns_of(edits)};
  PathSet changed = locked.git().uncommitted();
  std::map<TurnKey, std::size_t> files_by_turn;
  for (const Chain& chain : history.chains().all()) {
    if (chain.weave.parts.empty()) continue;
    ChangedFile file = status_of(chain.weave, history, selected);
    for (const RepoPath& path : paths_of(chain.weave)) {
      if (path == file.path || path == path_in(chain.weave, View::head)) changed.erase(path);
    }
    std::set<TurnKey> turns;
    for (const auto& [id, state] : file.edits)
      turns.insert(turn_key(history.find(id)->edit.origin));
    for (const TurnKey& turn : turns) ++files_by_turn[turn];
    if (!file.edits.empty()) status.files.push_back(std::move(file));
  }
  for (OpenTurn& turn : status.turns) turn.files = files_by_turn[turn_key(turn.origin())];
  Selector others = selector;
  others.paths.clear();
  for (const RepoPath& path : others.empty() ? changed : PathSet{})
    status.files.push_back({.path = path, .yours = true});
  std::erase_if(status.files,
                [&](const ChangedFile& file) { return !selection.has_path(file.path); });
  std::ranges::sort(status.files, std::less<>(), &ChangedFile::path);
  return status;
}

std::vector<OpenTurn> open_turns(Workspace& workspace, const Selector& selector) {
  LockedWorktree locked(workspace);
  History history(locked, {});
  JournalQuery journal(locked, &history);
  return turns_of(Selection(locked, journal, selector).open_in(history));
}

}  // namespace hashline
