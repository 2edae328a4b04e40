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
void refuse_lost_staged_work(Turn& turn, const std::vector<Transition>& for_index) {
  for (const Transition& transition : for_index) {
    if (!transition.drops_other_changes || !turn.git().staged().contains(*transition.from)) {
      continue;
    }
    throw Error(Code::conflict,
                formatted("{} has staged changes, which its deletion would take along",
                          in_quotes(shown_path(turn.repository(), *transition.from))),
                "commit them first, or use 'git rm'");
  }
}

/// From `base` to the working tree, at each of `paths`.
std::vector<Transition> whole_files(Turn& turn, const PathSet& paths, const Tree& base) {
  const Tree worktree = worktree_tree(turn);
  std::vector<Transition> transitions;
  for (const RepoPath& path : paths) {
    const FileState before = base(path);
    FileState after = worktree(path);
    if (has_nul(after.lines().bytes())) {
      throw Error(
          Code::binary,
          formatted("{} is no longer a text file", in_quotes(shown_path(turn.repository(), path))),
          "use 'git commit'");
    }
    if (!before.exists() && !after.exists()) continue;
    if (!turn.repository().config().get_bool("core.filemode").value_or(true)) {
      after.executable = before.executable;
    }
    transitions.push_back({before.exists() ? std::optional(path) : std::nullopt,
                           after.exists() ? std::optional(path) : std::nullopt, before, after,
                           diff_lines(before.lines(), after.lines())});
  }
  return transitions;
}

/// What one command adds to the index and to HEAD.
struct Shipment {
  std::vector<Transition> for_index;
  std::vector<Transition> for_head;
  std::optional<std::vector<Trailer>> trailers;
};

Shipment ship_whole(Turn& turn, Selection& selection) {
  GitState& git = turn.git();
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
  check_index_usable(turn, paths);
  Shipment shipment{.for_head = whole_files(turn, paths, git.head_tree())};
  store_blobs(git, shipment.for_head, Keep::yes);
  std::erase_if(shipment.for_head, [](const Transition& transition) {
    return transition.before.id == transition.after.id;
  });
  shipment.for_index = shipment.for_head;
  EntryChanges changes;
  for (const auto& [path, entry] : entries_after(shipment.for_head)) {
    changes[path] = {git.head_entry(path), entry};
  }
  git.wait_for_blobs();
  shipment.trailers = describe_changes(turn, selection.ledger(), changes, paths).trailers;
  return shipment;
}

enum class Goal { index, commit };

Shipment ship_edits(Turn& turn, Selection& selection, Goal goal, Delivery& delivery) {
  selection.refuse_named_but_not_pending();
  check_index_usable(turn, selection.ledger().scope_of(selection.chosen()).paths);
  Shipment shipment{.for_index = selection.pending().onto_index(selection.ids())};
  refuse_lost_staged_work(turn, shipment.for_index);
  if (goal == Goal::commit) shipment.for_head = selection.pending().onto_head(selection.ids());
  store_blobs(turn.git(), shipment.for_index, Keep::yes);
  store_blobs(turn.git(), shipment.for_head, Keep::yes, shipment.for_index);
  for (const RepoPath& path : selection.reworked_paths()) {
    delivery.notes.push_back(
        formatted("{} was changed where it had been edited, so that edit was left out; 'git "
                  "hashline commit --whole' takes the file as it stands",
                  in_quotes(shown_path(turn.repository(), path))));
  }
  return shipment;
}

Error nothing_to(std::string_view action, const Delivery& delivery) {
  return {Code::not_found, formatted("there is no pending edit to {}", action),
          join(delivery.notes, "\n")};
}

Delivery deliver(Workspace& workspace, const std::vector<std::string>& ids, Goal goal,
                 Grouping grouping, const std::string& message) {
  Delivery delivery;
  std::optional<Committer> committer;
  retry_on_index_change([&] {
    delivery = {};
    committer.reset();
    Turn turn(workspace);
    if (goal == Goal::commit) check_can_commit(turn);
    Selection selection(turn, ids);
    Shipment shipment = grouping == Grouping::whole ? ship_whole(turn, selection)
                                                    : ship_edits(turn, selection, goal, delivery);
    const bool commits = goal == Goal::commit && !shipment.for_head.empty();
    if (goal == Goal::commit && !commits) {
      if (shipment.for_index.empty()) throw nothing_to("commit", delivery);
      delivery.notes.emplace_back("the edits cancel out, so there was nothing to commit");
    }

    std::optional<StagedIndex> staged;
    if (!shipment.for_index.empty()) staged.emplace(turn, entries_after(shipment.for_index));
    for (const Transition& transition : shipment.for_index) {
      delivery.staged.push_back(shown_path(turn.repository(), transition.path()));
    }
    if (commits) {
      committer.emplace(turn, std::move(shipment.for_head), staged ? &*staged : nullptr,
                        message.empty() ? selection.message() : message,
                        std::move(shipment.trailers));
    }
    if (staged) {
      commit_transaction(workspace.repository(), workspace.state(), {.index = staged->swap()});
    }
    if (committer) committer->detach(turn);
  });
  if (committer) committer->run(workspace, delivery);
  return delivery;
}

/// The IDs to commit one by one, once it is known that all of them can be.
std::vector<std::vector<std::string>> checked_order(Workspace& workspace,
                                                    const std::vector<std::string>& ids,
                                                    Delivery& delivery) {
  Turn turn(workspace);
  check_can_commit(turn);
  Selection selection(turn, ids);
  const Shipment shipment = ship_edits(turn, selection, Goal::commit, delivery);
  if (shipment.for_head.empty() && shipment.for_index.empty()) throw nothing_to("commit", delivery);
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

Delivery stage_edits(Workspace& workspace, const std::vector<std::string>& ids) {
  return deliver(workspace, ids, Goal::index, Grouping::together, "");
}

Delivery commit_edits(Workspace& workspace, const std::vector<std::string>& ids, Grouping grouping,
                      const std::string& message) {
  const Lock lock = lock_for_commit(workspace);
  if (grouping != Grouping::each) return deliver(workspace, ids, Goal::commit, grouping, message);

  Delivery all;
  for (const std::vector<std::string>& group : checked_order(workspace, ids, all)) {
    try {
      Delivery one = deliver(workspace, group, Goal::commit, Grouping::together, message);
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
