#include "hashline/commit/commit.hpp"

#include <algorithm>

#include "commit_plan.hpp"
#include "hashline/commit/committer.hpp"
#include "hashline/commit/subject.hpp"
#include "hashline/store/transaction.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {
namespace {

enum class Prompt { kept_private, offered };

/// The edits' message if they all have the same. Otherwise a made subject, over their messages.
std::string message_for(const OpenEdits& edits, std::span<const Transition> changes,
                        Prompt prompt) {
  std::vector<std::string> messages;
  std::set<std::string_view> known;
  for (const OpenEdit* open : edits) {
    if (known.insert(trim(open->edit.message)).second)
      messages.emplace_back(trim(open->edit.message));
  }
  if (messages.size() == 1 && !messages.front().empty()) return messages.front();
  std::erase(messages, "");
  const Origin& origin = edits.front()->edit.origin;
  const bool has_prompt = prompt == Prompt::offered && !origin.prompt.empty() &&
                          std::ranges::all_of(edits, [&](const OpenEdit* open) {
                            return turn_key(open->edit.origin) == turn_key(origin);
                          });
  messages.insert(messages.begin(), has_prompt ? origin.prompt : summarize(changes));
  return join(messages, "\n\n");
}

Error nothing_to_commit(const std::vector<std::string>& notes) {
  return {Code::not_found, "there is no pending edit to commit", join(notes, "\n")};
}

/// What one run of `stage_or_commit` is to do.
struct Job {
  Selector selector;
  /// In place of the selector, edits that were chosen earlier, with the states that they had.
  std::optional<ByEdit<EditState>> chosen;
  /// The files of those.
  std::optional<PathSet> paths;
  View goal = View::planned;
  Grouping grouping = Grouping::together;
  std::string message;
};

Reworked reworked_under(Grouping grouping) {
  return grouping == Grouping::whole ? Reworked::taken : Reworked::left_out;
}

/// Those that an earlier commit has closed are passed over.
OpenEdits still_open(const History& history, const ByEdit<EditState>& chosen) {
  OpenEdits edits;
  for (const OpenEdit& open : history.open_edits()) {
    const auto earlier = chosen.find(open.edit.id);
    if (earlier == chosen.end()) continue;
    if (open.hidden || (open.state != EditState::pending && open.state != earlier->second)) {
      throw Error(Code::conflict, formatted("the lines of edit {} were changed meanwhile",
                                            open.edit.id.abbreviated()));
    }
    edits.push_back(&open);
  }
  return edits;
}

/// Stages what is planned, and leaves a committer to run. Returns the edits that add nothing to
/// HEAD.
EditSet stage_job(LockedWorktree& locked, const Job& job, CommitResult& result,
                  std::optional<Committer>& committer) {
  const bool commits = job.goal == View::planned;
  if (commits) check_can_commit(locked);
  History history(locked, {job.paths, true});
  const OpenEdits edits =
      job.chosen ? still_open(history, *job.chosen)
                 : choose_edits(history, job.selector, reworked_under(job.grouping), result.notes);
  CommitPlan plan = job.grouping == Grouping::whole
                        ? plan_whole_files(history, edits, result.notes)
                        : plan_edits(history, edits, job.selector.hunk, job.goal);
  EditSet passed_over;
  bool destroys = false;
  for (const OpenEdit* open : edits) {
    destroys = destroys || open->destroys;
    if (commits && !open->adds_to_head) passed_over.insert(open->edit.id);
  }
  if (commits && plan.for_head.empty()) {
    if (plan.for_index.empty() && passed_over.empty()) throw nothing_to_commit(result.notes);
    result.notes.emplace_back(
        !destroys ? "the edits cancel out, so there was nothing to commit"
                  : "the edits only removed uncommitted work, so there was nothing to commit");
  }

  std::optional<StagedIndex> staged;
  if (!plan.for_index.empty()) staged.emplace(locked, entries_after(plan.for_index));
  for (const Transition& transition : plan.for_index) {
    result.staged.push_back(shown_path(locked.repository(), transition.path()));
  }
  if (!plan.for_head.empty()) {
    std::string message =
        job.message.empty() ? message_for(edits, plan.for_head, Prompt::kept_private) : job.message;
    committer.emplace(locked, std::move(plan.for_head), staged ? &*staged : nullptr,
                      std::move(message), std::move(plan.trailers));
  }
  Transaction transaction;
  if (staged) transaction.index = staged->swap();
  history.chains().add_to(transaction);
  commit_transaction(locked.repository(), locked.workspace().state(), transaction);
  history.chains().note_saved();
  if (committer) committer->detach(locked);
  return passed_over;
}

CommitResult stage_or_commit(Workspace& workspace, const Job& job) {
  CommitResult result;
  std::optional<Committer> committer;
  EditSet passed_over;
  retry_on_index_change([&] {
    result = {};
    committer.reset();
    LockedWorktree locked(workspace);
    passed_over = stage_job(locked, job, result, committer);
  });
  if (committer) committer->run(workspace, result);
  if (!passed_over.empty() && !result.failure) {
    LockedWorktree locked(workspace);
    History(locked, {job.paths, true}).pass_over(passed_over);
  }
  return result;
}

/// In the order of their first edits. An edit that adds nothing to HEAD goes along with another.
std::vector<OpenEdits> grouped(const OpenEdits& edits, Grouping grouping) {
  if (grouping == Grouping::together || grouping == Grouping::whole) return {edits};
  std::vector<OpenEdits> groups;
  std::map<TurnKey, std::size_t> turns;
  OpenEdits waiting;
  for (const OpenEdit* open : edits) {
    waiting.push_back(open);
    if (!open->adds_to_head) continue;
    const std::size_t place =
        grouping == Grouping::each
            ? groups.size()
            : turns.try_emplace(turn_key(open->edit.origin), groups.size()).first->second;
    if (place == groups.size()) groups.emplace_back();
    std::ranges::move(std::exchange(waiting, {}), std::back_inserter(groups[place]));
  }
  if (groups.empty()) return {waiting};
  std::ranges::move(waiting, std::back_inserter(groups.back()));
  return groups;
}

/// One job for each commit, once it is known that all of them can be made.
std::vector<Job> checked_jobs(Workspace& workspace, const Selector& selector,
                              const CommitOptions& options, std::vector<std::string>& notes) {
  LockedWorktree locked(workspace);
  check_can_commit(locked);
  History history(locked, {.writes = true});
  const OpenEdits edits = choose_edits(history, selector, reworked_under(options.grouping), notes);
  if (edits.empty()) throw nothing_to_commit(notes);
  check_index_usable(locked, paths_of(edits));
  const bool is_whole = options.grouping == Grouping::whole;
  std::vector<Job> jobs;
  for (const OpenEdits& group : grouped(edits, options.grouping)) {
    Job& job = jobs.emplace_back(Job{.paths = paths_of(group), .message = options.message});
    if (is_whole) job.grouping = Grouping::whole;
    job.chosen.emplace();
    for (const OpenEdit* open : group) job.chosen->emplace(open->edit.id, open->state);
    const Choice choice{ids_of(group)};
    if (!is_whole) carry_into(View::index, history, choice);
    const std::vector<Transition> changes =
        is_whole ? history.effect_of(choice) : carry_into(View::planned, history, choice);
    if (options.edit_message && job.message.empty()) {
      job.message = message_for(group, changes, Prompt::offered);
    }
  }
  return jobs;
}

}  // namespace

CommitResult stage_edits(Workspace& workspace, const Selector& selector) {
  return stage_or_commit(workspace, {.selector = selector, .goal = View::index});
}

CommitResult commit_edits(Workspace& workspace, const Selector& selector,
                          const CommitOptions& options) {
  const Lock lock = lock_for_commit(workspace);
  const bool is_one = options.grouping == Grouping::together || options.grouping == Grouping::whole;
  if (is_one && !options.edit_message) {
    return stage_or_commit(
        workspace,
        {.selector = selector, .grouping = options.grouping, .message = options.message});
  }
  CommitResult all;
  for (Job& job : checked_jobs(workspace, selector, options, all.notes)) {
    try {
      if (options.edit_message) job.message = options.edit_message(job.message);
      CommitResult one = stage_or_commit(workspace, job);
      std::ranges::move(one.commits, std::back_inserter(all.commits));
      std::ranges::move(one.notes, std::back_inserter(all.notes));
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
