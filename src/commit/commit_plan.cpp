#include "commit_plan.hpp"

#include <algorithm>

#include "hashline/commit/describe.hpp"
#include "hashline/commit/staging.hpp"
#include "hashline/diff/diff.hpp"
#include "hashline/record/weave_select.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {
namespace {

/// A deletion must not take along changes that only the index still holds.
void refuse_lost_staged_work(History& history, const std::vector<Transition>& for_index) {
  LockedWorktree& locked = history.chains().locked();
  for (const Transition& transition : for_index) {
    if (transition.to || !history.dropping().contains(*transition.from) ||
        !locked.git().staged().contains(*transition.from)) {
      continue;
    }
    throw Error(Code::conflict,
                formatted("{} has staged changes, which its deletion would take along",
                          in_quotes(shown_path(locked.repository(), *transition.from))),
                "commit them first, or use 'git rm'");
  }
}

/// From HEAD to the working tree, at each of `paths`.
std::vector<Transition> whole_files(LockedWorktree& locked, const PathSet& paths) {
  const Tree worktree = worktree_tree(locked);
  std::vector<Transition> transitions;
  for (const RepoPath& path : paths) {
    const FileState before = locked.git().head_tree()(path);
    FileState after = worktree(path);
    if (has_nul(after.lines().bytes())) {
      throw Error(Code::binary,
                  formatted("{} is no longer a text file",
                            in_quotes(shown_path(locked.repository(), path))),
                  "use 'git commit'");
    }
    if (!after.exists() && (!before.exists() || locked.git().is_left_out(path))) continue;
    if (!locked.repository().config().get_bool("core.filemode").value_or(true)) {
      after.executable = before.executable;
    }
    transitions.push_back({before.exists() ? std::optional(path) : std::nullopt,
                           after.exists() ? std::optional(path) : std::nullopt, before, after,
                           diff_lines(before.lines(), after.lines())});
  }
  return transitions;
}

EntryChanges changes_to_head(GitState& git, const std::vector<Transition>& for_head) {
  EntryChanges changes;
  for (const auto& [path, entry] : entries_after(for_head))
    changes[path] = {git.head_entry(path), entry};
  git.wait_for_blobs();
  return changes;
}

std::string users_lines_note(const Repository& repository, const FileCredit& file) {
  constexpr std::size_t kMostNamed = 20;
  const std::string path = in_quotes(shown_path(repository, file.path));
  std::vector<std::string> ranges;
  for (const LineSpan& span : file.credit.by_others.spans()) {
    if (ranges.size() == kMostNamed) {
      ranges.emplace_back("and more");
      break;
    }
    ranges.push_back(span.size() == 1 ? formatted("{}", span.end)
                                      : formatted("{}-{}", span.begin + 1, span.end));
  }
  if (ranges.empty()) return formatted("{} goes in with changes that no agent made", path);
  return formatted("{} goes in with {} that no agent wrote: {}", path,
                   counted(file.credit.by_others.size(), "line"), join(ranges, ", "));
}

}  // namespace

EditSet ids_of(const OpenEdits& edits) {
  EditSet ids;
  for (const OpenEdit* open : edits) ids.insert(open->edit.id);
  return ids;
}

PathSet paths_of(const OpenEdits& edits) {
  PathSet paths;
  for (const OpenEdit* open : edits) paths.insert(open->paths.begin(), open->paths.end());
  return paths;
}

OpenEdits choose_edits(History& history, const Selector& selector, Reworked reworked,
                       std::vector<std::string>& notes) {
  LockedWorktree& locked = history.chains().locked();
  JournalQuery journal(locked, &history);
  const Selection selection(locked, journal, selector);
  for (const EditId id : selection.named()) {
    const OpenEdit* open = history.find(id);
    if (open != nullptr && open->state != EditState::ignored && !open->hidden) continue;
    const LoggedEdit* logged = journal.find(id);
    const bool is_hidden = open != nullptr ? open->hidden : history.is_put_aside(id);
    throw Error(
        Code::conflict,
        formatted("edit {} is not pending: it is {}", id.abbreviated(),
                  is_hidden ? "put aside while git works"
                            : state_name(logged != nullptr ? logged->state : EditState::ignored)));
  }
  OpenEdits chosen;
  for (const OpenEdit* open : selection.open_in(history)) {
    const std::string id = open->edit.id.abbreviated();
    if (open->state == EditState::ignored) continue;
    if (open->hidden) {
      notes.push_back(formatted("edit {} was left out, since git has put it aside", id));
    } else if (open->state == EditState::pending || reworked == Reworked::taken ||
               selection.names(open->edit.id)) {
      chosen.push_back(open);
    } else {
      notes.push_back(
          formatted("edit {} to {} was left out, since its lines were changed by someone else; "
                    "name it to take it as it now stands",
                    id, in_quotes(shown_path(locked.repository(), *open->paths.begin()))));
    }
  }
  return chosen;
}

std::vector<Transition> carry_into(View view, History& history, const Choice& choice) {
  try {
    return history.add_to(view, choice);
  } catch (const Inseparable& cause) {
    throw Error(Code::conflict,
                formatted("{}, so it cannot go into {} alone", cause.what(),
                          view == View::index ? "the index" : "HEAD"),
                "add or commit what it builds on first, name the other edits, or take the files as "
                "they stand with 'git hashline commit --whole'");
  }
}

CommitPlan plan_edits(History& history, const OpenEdits& edits,
                      const std::optional<Choice::Hunk>& hunk, View goal) {
  LockedWorktree& locked = history.chains().locked();
  GitState& git = locked.git();
  const Choice choice{ids_of(edits), hunk};
  check_index_usable(locked, paths_of(edits));
  CommitPlan plan{.for_index = carry_into(View::index, history, choice)};
  refuse_lost_staged_work(history, plan.for_index);
  if (goal == View::planned) plan.for_head = carry_into(goal, history, choice);
  store_blobs(git, plan.for_index, Keep::yes);
  store_blobs(git, plan.for_head, Keep::yes, plan.for_index);
  history.note_stored(View::index, plan.for_index);
  history.note_stored(View::planned, plan.for_head);
  if (std::ranges::find(edits, EditState::reworked, &OpenEdit::state) != edits.end()) {
    const EntryChanges changes = changes_to_head(git, plan.for_head);
    plan.trailers =
        describe_changes(git, credits_of(history, changes), changes, paths_in(changes)).trailers;
  }
  return plan;
}

CommitPlan plan_whole_files(History& history, const OpenEdits& edits,
                            std::vector<std::string>& notes) {
  LockedWorktree& locked = history.chains().locked();
  GitState& git = locked.git();
  PathSet paths = paths_of(edits);
  for (const RepoPath& path : git.ignored(paths)) paths.erase(path);
  check_index_usable(locked, paths);

  CommitPlan plan{.for_head = whole_files(locked, paths)};
  store_blobs(git, plan.for_head, Keep::yes);
  std::erase_if(plan.for_head, [](const Transition& transition) {
    return transition.before.id == transition.after.id && !transition.changes_mode();
  });
  plan.for_index = plan.for_head;
  const EntryChanges changes = changes_to_head(git, plan.for_head);
  std::vector<FileCredit> credits = credits_of(history, changes);
  for (const FileCredit& file : credits) {
    if (file.credit.has_other_changes) notes.push_back(users_lines_note(locked.repository(), file));
  }
  plan.trailers = describe_changes(git, std::move(credits), changes, paths).trailers;
  return plan;
}

}  // namespace hashline
