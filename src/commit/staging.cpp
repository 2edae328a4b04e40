#include "hashline/commit/staging.hpp"

#include <algorithm>

#include "hashline/store/transaction.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {

void check_index_usable(LockedWorktree& locked, const PathSet& paths) {
  if (!locked.workspace().state().writable()) {
    throw Error(Code::fatal,
                "the git directory is read-only, so nothing can be staged or committed");
  }
  GitState& git = locked.git();
  git.expect(paths);
  wait_for_index(locked.repository().index_file());
  for (const RepoPath& path : paths) {
    if (git.is_unmerged(path)) {
      throw Error(Code::conflict,
                  formatted("{} has unresolved conflicts",
                            in_quotes(shown_path(locked.repository(), path))),
                  "edit it without staging, then run 'git add' on it");
    }
  }
}

void store_blobs(GitState& git, std::vector<Transition>& transitions, Keep keep,
                 const std::vector<Transition>& stored_already) {
  std::map<RepoPath, const Transition*> stored;
  for (const Transition& transition : stored_already) stored[transition.path()] = &transition;
  for (Transition& transition : transitions) {
    if (!transition.to) continue;
    const Transition* twin = stored[*transition.to];
    const bool same = twin != nullptr && twin->to &&
                      twin->after.lines().bytes() == transition.after.lines().bytes();
    const bool executable = transition.after.executable;
    transition.after =
        same ? twin->after
             : git.committed_form(*transition.to, transition.after, transition.before, keep);
    transition.after.executable = executable;
  }
}

EntryUpdates entries_after(const std::vector<Transition>& transitions) {
  EntryUpdates updates;
  for (const Transition& transition : transitions) {
    if (transition.from) updates.try_emplace(*transition.from);
    if (transition.to) {
      updates[*transition.to] =
          Entry{transition.after.executable ? kExecutableMode : kFileMode, *transition.after.id};
    }
  }
  return updates;
}

StagedIndex::StagedIndex(LockedWorktree& locked, EntryUpdates updates)
    : updates_(std::move(updates)),
      copy_(locked.workspace().state(), "staging", locked.repository().index_file()),
      swap_{copy_.path(), locked.repository().index_file(), locked.git().index_stamp()} {
  GitState& git = locked.git();
  git.expect(paths_in(updates_));
  for (const auto& [path, entry] : updates_) previous_[path] = git.index_entry(path);
  update_index(locked.repository(), copy_.path(), updates_, git.known_index_entries());
  git.wait_for_blobs();
}

void retry_on_index_change(const std::function<void()>& attempt) {
  constexpr int kAttempts = 20;
  for (int left = kAttempts; true; --left) {
    try {
      return attempt();
    } catch (const IndexChanged&) {
      if (left == 1) throw;
    }
  }
}

void amend_index(Workspace& workspace, const EntryUpdates& expected, const EntryUpdates& updates) {
  if (updates.empty()) return;
  retry_on_index_change([&] {
    LockedWorktree locked(workspace);
    locked.git().expect(paths_in(updates));
    EntryUpdates due = updates;
    std::erase_if(due, [&](const auto& update) {
      return locked.git().index_entry(update.first) != expected.at(update.first);
    });
    if (due.empty()) return;
    const StagedIndex staged(locked, std::move(due));
    commit_transaction(workspace.repository(), workspace.state(), {.index = staged.swap()});
  });
}

}  // namespace hashline
