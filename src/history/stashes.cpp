// Edits that leave the working tree in a stash, and come back.

#include <algorithm>

#include "hashline/record/weave_observe.hpp"
#include "hashline/record/weave_select.hpp"
#include "reconcile.hpp"

namespace hashline {
namespace {

/// The edits of `weave` that are in `file` as they were.
EditSet edits_in(GitState& git, Weave& weave, const RepoPath& path, const FileState& file) {
  const Weave kept = weave;
  observe(weave, View::worktree, path, file);
  return edits_back(git, kept, weave, head_entries(git));
}

/// Finds the newest stash that holds some of the edits, and drops the others. Old stashes would
/// hardly have them, and are not asked.
void find_stash(GitState& git, StashedEdits& stashed, std::span<const ObjectId> all) {
  constexpr std::size_t kMostStashes = 8;
  EditSet held;
  for (const ObjectId& stash : all.first(std::min(all.size(), kMostStashes))) {
    for (Weave weave : stashed.weaves) {
      const RepoPath path = paths_of(weave).front();
      held.merge(
          edits_in(git, weave, path,
                   stashed_state(git, stash, path, state_in(weave, View::worktree).executable)));
    }
    stashed.stash = stash;
    if (!held.empty()) break;
  }
  for (Weave& weave : stashed.weaves)
    weave = extract(weave, View::worktree, changes_of(weave, held));
  std::erase_if(stashed.weaves, [](const Weave& weave) { return weave.parts.empty(); });
}

EditSet edits_of(const StashedEdits& stashed) {
  EditSet edits;
  for (const Weave& weave : stashed.weaves) {
    for (const Part& part : weave.parts) edits.insert(part.edit.id);
  }
  return edits;
}

/// An edit that is back in one file is reopened in all, so that it is never committed by half.
bool bring_back(Chains& chains, StashedEdits& stashed) {
  std::vector<Weave> now = stashed.weaves;
  EditSet back;
  for (Weave& weave : now) {
    const RepoPath path = existing_path(chains.locked(), weave).value_or(paths_of(weave).front());
    back.merge(edits_in(chains.locked().git(), weave, path, worktree_state(chains.locked(), path)));
  }
  if (back.empty()) return false;
  for (const Weave& weave : now) {
    Weave returned = extract(weave, View::worktree, changes_of(weave, back));
    if (returned.parts.empty()) continue;
    returned.key(View::worktree) = weave.key(View::worktree);
    Chain* chain = nullptr;
    for (const RepoPath& path : paths_of(returned)) {
      if (chain == nullptr) chain = chains.at(path);
    }
    if (chain == nullptr) {
      chains.add(std::move(returned));
    } else {
      join(chain->weave, returned);
      chain->changed = true;
    }
  }
  for (Weave& weave : stashed.weaves) forget_changes(weave, changes_of(weave, back));
  std::erase_if(stashed.weaves, [](const Weave& weave) { return weave.parts.empty(); });
  return true;
}

}  // namespace

EditSet note_unstashed(Chains& chains, bool work_may_be_hidden) {
  EditSet put_aside;
  std::optional<std::vector<ObjectId>> all;
  for (const std::string& file : chains.files().files_in(ChainFiles::Folder::stashed)) {
    StashedEdits stashed = ChainFiles::load_stashed(file).value_or(StashedEdits{});
    bool changed = bring_back(chains, stashed);
    if (!stashed.weaves.empty() && !work_may_be_hidden) {
      if (!all) all = stashes(chains.locked().repository());
      if (std::ranges::find(*all, stashed.stash) == all->end()) {
        find_stash(chains.locked().git(), stashed, *all);
        changed = true;
      }
    }
    if (!stashed.stash) put_aside.merge(edits_of(stashed));
    if (stashed.weaves.empty()) {
      chains.note(Append{file, ChainFiles::frames_for_end()});
    } else if (changed) {
      chains.note(Append{file, ChainFiles::frames_for(stashed)});
    }
  }
  return put_aside;
}

EditSet keep_stashed(Chains& chains, const EditSet& edits, bool work_may_be_hidden) {
  StashedEdits stashed;
  bool left_worktree = false;
  for (const Chain* chain : every(chains)) {
    const Weave& whole = chain->before ? *chain->before : chain->weave;
    const Changes changes = changes_of(whole, edits);
    if (std::ranges::find(changes, true) == changes.end()) continue;
    stashed.weaves.push_back(extract(whole, View::worktree, changes));
    left_worktree = left_worktree || chain->before;
  }
  if (!left_worktree) return {};
  if (!work_may_be_hidden)
    find_stash(chains.locked().git(), stashed, stashes(chains.locked().repository()));
  if (stashed.weaves.empty()) return {};
  chains.note(Append{chains.files().stashed_file_for(stashed), ChainFiles::frames_for(stashed)});
  return edits_of(stashed);
}

}  // namespace hashline
