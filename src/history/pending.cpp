#include "hashline/history/pending.hpp"

#include <algorithm>

#include "hashline/diff/diff.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {
namespace {

Scope without(Scope scope, const PathSet& paths) {
  std::erase_if(scope.paths, [&](const RepoPath& path) { return paths.contains(path); });
  return scope;
}

Scope naming(Scope scope, const EditSet& edits) {
  scope.named.insert(edits.begin(), edits.end());
  return scope;
}

Scope only_staged(Scope scope, const EntryChanges& staged) {
  std::erase_if(scope.paths, [&](const RepoPath& path) { return !staged.contains(path); });
  return scope;
}

/// The net effect of `first` and then `second`.
std::vector<Transition> combined(std::vector<Transition> first,
                                 const std::vector<Transition>& second) {
  for (const Transition& next : second) {
    const auto earlier =
        next.from ? std::ranges::find(first, next.from, &Transition::to) : first.end();
    if (earlier == first.end()) {
      first.push_back(next);
      continue;
    }
    earlier->to = next.to;
    earlier->after = next.after;
    earlier->hunks = diff_lines(earlier->before.lines(), next.after.lines());
  }
  std::erase_if(first,
                [](const Transition& transition) { return !transition.from && !transition.to; });
  return first;
}

/// What `edits` do to the target of `timeline`, which is called `target_name` in a refusal.
std::vector<Transition> add_to_target(const Timeline& timeline, const EditSet& edits,
                                      std::string_view target_name) {
  try {
    return timeline.compare({}, {.added = edits});
  } catch (const Inseparable& cause) {
    throw Error(Code::conflict,
                formatted("{}, so it cannot go into {} alone", cause.what(), target_name),
                "add or commit what it builds on first, name the other edits, or take the files as "
                "they stand with 'git hashline commit --whole'");
  }
}

}  // namespace

Pending::Pending(LockedWorktree& locked, JournalQuery& journal, Scope scope)
    : locked_(locked),
      journal_(journal),
      ignored_(locked.git().ignored(scope.paths)),
      scope_(without(std::move(scope), ignored_)),
      index_(journal.timeline(locked.git().index_tree(), locked.git().head_tree(),
                              only_staged(scope_, locked.git().staged()))),
      staged_(index_.source_only()),
      worktree_(journal.timeline(worktree_tree(locked), locked.git().head_tree(),
                                 naming(scope_, staged_))),
      in_worktree_(worktree_.source_only()) {
  find_withdrawn();
  in_worktree_.insert(withdrawn_.begin(), withdrawn_.end());
  edits_ = in_worktree_;
  edits_.insert(staged_.begin(), staged_.end());
}

void Pending::find_withdrawn() {
  // The working tree has been through such an edit, and is level with HEAD all the same.
  const auto leaves_no_trace = [this](EditId edit) {
    return !in_worktree_.contains(edit) && worktree_.in_both(edit);
  };
  std::ranges::copy_if(staged_, std::inserter(withdrawn_, withdrawn_.end()), leaves_no_trace);
  if (withdrawn_.empty()) return;
  const EditSet unstaged = journal_
                               .timeline(worktree_tree(locked_), locked_.git().index_tree(),
                                         only_staged(scope_, locked_.git().staged()))
                               .source_only();
  std::ranges::copy_if(unstaged, std::inserter(withdrawn_, withdrawn_.end()), leaves_no_trace);
}

bool Pending::is_pending(EditId edit, std::size_t file) const {
  return worktree_.standing(edit, file) == Timeline::Standing::source_only ||
         index_.standing(edit, file) == Timeline::Standing::source_only;
}

std::vector<Transition> Pending::onto_head(const EditSet& edits) const {
  std::vector<Transition> from_worktree = add_to_target(worktree_, edits, "HEAD");
  if (std::ranges::any_of(
          edits, [this](EditId edit) { return is_staged(edit) && !is_in_worktree(edit); })) {
    GitState& git = locked_.git();
    const Timeline rest =
        journal_.timeline(git.index_tree(), tree_after(git.head_tree(), from_worktree),
                          only_staged(scope_, git.staged()));
    EditSet only_staged_edits;
    std::ranges::copy_if(edits, std::inserter(only_staged_edits, only_staged_edits.end()),
                         [this](EditId edit) { return !is_in_worktree(edit); });
    from_worktree =
        combined(std::move(from_worktree), add_to_target(rest, only_staged_edits, "HEAD"));
  }
  return without_ignored(std::move(from_worktree), ignored_);
}

std::vector<Transition> Pending::onto_index(const EditSet& edits) const {
  const Timeline timeline =
      journal_.timeline(worktree_tree(locked_), locked_.git().index_tree(), scope_);
  return without_ignored(add_to_target(timeline, edits, "the index"), ignored_);
}

std::vector<Transition> without_ignored(std::vector<Transition> transitions,
                                        const PathSet& ignored) {
  for (Transition& transition : transitions) {
    if (!transition.to || !ignored.contains(*transition.to)) continue;
    transition = {transition.from, std::nullopt, transition.before, FileState{},
                  diff_lines(transition.before.lines(), Lines(""))};
  }
  std::erase_if(transitions,
                [](const Transition& transition) { return !transition.from && !transition.to; });
  return transitions;
}

}  // namespace hashline
