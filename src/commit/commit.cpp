#include "hashline/commit/commit.hpp"

#include <algorithm>

#include "hashline/commit/committer.hpp"
#include "hashline/diff/diff.hpp"
#include "hashline/history/pending.hpp"
#include "hashline/history/selection.hpp"
#include "hashline/store/transaction.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {
namespace {

/// A deletion must not take along changes that only the index still holds.
void refuse_lost_staged_work(LockedWorktree& locked, const std::vector<Transition>& for_index) {
  for (const Transition& transition : for_index) {
    if (!transition.drops_other_changes || !locked.git().staged().contains(*transition.from)) {
      continue;
    }
    throw Error(Code::conflict,
                formatted("{} has staged changes, which its deletion would take along",
                          in_quotes(shown_path(locked.repository(), *transition.from))),
                "commit them first, or use 'git rm'");
  }
}

/// From `base` to the working tree, at each of `paths`.
std::vector<Transition> whole_files(LockedWorktree& locked, const PathSet& paths,
                                    const Tree& base) {
  const Tree worktree = worktree_tree(locked);
  std::vector<Transition> transitions;
  for (const RepoPath& path : paths) {
    const FileState before = base(path);
    FileState after = worktree(path);
    if (has_nul(after.lines().bytes())) {
      throw Error(Code::binary,
                  formatted("{} is no longer a text file",
                            in_quotes(shown_path(locked.repository(), path))),
                  "use 'git commit'");
    }
    if (!before.exists() && !after.exists()) continue;
    if (!locked.repository().config().get_bool("core.filemode").value_or(true)) {
      after.executable = before.executable;
    }
    transitions.push_back({before.exists() ? std::optional(path) : std::nullopt,
                           after.exists() ? std::optional(path) : std::nullopt, before, after,
                           diff_lines(before.lines(), after.lines())});
  }
  return transitions;
}

/// What one command adds to the index and to HEAD.
struct CommitPlan {
  std::vector<Transition> for_index;
  std::vector<Transition> for_head;
  std::optional<std::vector<Trailer>> trailers;
};

CommitPlan plan_whole_files(LockedWorktree& locked, Selection& selection) {
  GitState& git = locked.git();
  PathSet paths = selection.reworked_paths();
  for (const EditPtr& edit : selection.chosen()) {
    for (std::size_t file = 0; file < edit->files.size(); ++file) {
      if (selection.pending().worktree().standing(edit->id, file) ==
          Timeline::Standing::source_only) {
        edit->files[file].add_paths_to(paths);
      }
    }
  }
  std::erase_if(paths,
                [&](const RepoPath& path) { return selection.pending().ignored().contains(path); });
  check_index_usable(locked, paths);
  CommitPlan plan{.for_head = whole_files(locked, paths, git.head_tree())};
  store_blobs(git, plan.for_head, Keep::yes);
  std::erase_if(plan.for_head, [](const Transition& transition) {
    return transition.before.id == transition.after.id;
  });
  plan.for_index = plan.for_head;
  EntryChanges changes;
  for (const auto& [path, entry] : entries_after(plan.for_head)) {
    changes[path] = {git.head_entry(path), entry};
  }
  git.wait_for_blobs();
  plan.trailers = describe_changes(locked, selection.journal(), changes, paths).trailers;
  return plan;
}

enum class Goal { index, commit };

CommitPlan plan_edits(LockedWorktree& locked, Selection& selection, Goal goal,
                      CommitResult& commit_result) {
  selection.refuse_named_but_not_pending();
  check_index_usable(locked, selection.journal().scope_of(selection.chosen()).paths);
  CommitPlan plan{.for_index = selection.pending().onto_index(selection.ids())};
  refuse_lost_staged_work(locked, plan.for_index);
  if (goal == Goal::commit) plan.for_head = selection.pending().onto_head(selection.ids());
  store_blobs(locked.git(), plan.for_index, Keep::yes);
  store_blobs(locked.git(), plan.for_head, Keep::yes, plan.for_index);
  for (const RepoPath& path : selection.reworked_paths()) {
    commit_result.notes.push_back(
        formatted("{} was changed where it had been edited, so that edit was left out; 'git "
                  "hashline commit --whole' takes the file as it stands",
                  in_quotes(shown_path(locked.repository(), path))));
  }
  return plan;
}

Error nothing_to(std::string_view action, const CommitResult& commit_result) {
  return {Code::not_found, formatted("there is no pending edit to {}", action),
          join(commit_result.notes, "\n")};
}

CommitResult stage_or_commit(Workspace& workspace, const std::vector<std::string>& ids, Goal goal,
                             Grouping grouping, const std::string& message) {
  CommitResult commit_result;
  std::optional<Committer> committer;
  retry_on_index_change([&] {
    commit_result = {};
    committer.reset();
    LockedWorktree locked(workspace);
    if (goal == Goal::commit) check_can_commit(locked);
    Selection selection(locked, ids);
    CommitPlan plan = grouping == Grouping::whole
                          ? plan_whole_files(locked, selection)
                          : plan_edits(locked, selection, goal, commit_result);
    const bool commits = goal == Goal::commit && !plan.for_head.empty();
    if (goal == Goal::commit && !commits) {
      if (plan.for_index.empty()) throw nothing_to("commit", commit_result);
      commit_result.notes.emplace_back("the edits cancel out, so there was nothing to commit");
    }

    std::optional<StagedIndex> staged;
    if (!plan.for_index.empty()) staged.emplace(locked, entries_after(plan.for_index));
    for (const Transition& transition : plan.for_index) {
      commit_result.staged.push_back(shown_path(locked.repository(), transition.path()));
    }
    if (commits) {
      committer.emplace(locked, std::move(plan.for_head), staged ? &*staged : nullptr,
                        message.empty() ? selection.message() : message, std::move(plan.trailers));
    }
    if (staged) {
      commit_transaction(workspace.repository(), workspace.state(), {.index = staged->swap()});
    }
    if (committer) committer->detach(locked);
  });
  if (committer) committer->run(workspace, commit_result);
  return commit_result;
}

/// The IDs to commit one by one, once it is known that all of them can be.
std::vector<std::vector<std::string>> checked_order(Workspace& workspace,
                                                    const std::vector<std::string>& ids,
                                                    CommitResult& commit_result) {
  LockedWorktree locked(workspace);
  check_can_commit(locked);
  Selection selection(locked, ids);
  const CommitPlan plan = plan_edits(locked, selection, Goal::commit, commit_result);
  if (plan.for_head.empty() && plan.for_index.empty()) throw nothing_to("commit", commit_result);
  // Withdrawn edits make no commit of their own, and go along with the next edit that does.
  std::vector<std::vector<std::string>> order(1);
  for (const EditPtr& edit : selection.chosen()) {
    order.back().push_back(edit->id.hex());
    if (!selection.pending().withdrawn().contains(edit->id)) order.emplace_back();
  }
  if (order.back().empty()) order.pop_back();
  return order;
}

}  // namespace

CommitResult stage_edits(Workspace& workspace, const std::vector<std::string>& ids) {
  return stage_or_commit(workspace, ids, Goal::index, Grouping::together, "");
}

CommitResult commit_edits(Workspace& workspace, const std::vector<std::string>& ids,
                          Grouping grouping, const std::string& message) {
  const Lock lock = lock_for_commit(workspace);
  if (grouping != Grouping::each)
    return stage_or_commit(workspace, ids, Goal::commit, grouping, message);

  CommitResult all;
  for (const std::vector<std::string>& group : checked_order(workspace, ids, all)) {
    try {
      CommitResult one =
          stage_or_commit(workspace, group, Goal::commit, Grouping::together, message);
      std::ranges::move(one.commits, std::back_inserter(all.commits));
      all.failure = std::move(one.failure);
    } catch (const Error& error) {
      if (all.commits.empty()) throw;
      all.failure = Error(Code::commit_failed, error.what(), error.hint());
    }
    if (all.failure) break;
  }
  return all;
}

}  // namespace hashline
