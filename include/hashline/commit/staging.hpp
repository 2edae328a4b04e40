#pragma once

#include <optional>
#include <vector>

#include "hashline/git/index.hpp"
#include "hashline/git/objects.hpp"
#include "hashline/record/tree.hpp"
#include "hashline/store/index_swap.hpp"
#include "hashline/workspace/workspace.hpp"

namespace hashline {

/// Throws `conflict` at an unmerged path and `busy` at a held index, before any work is done.
void check_index_usable(LockedWorktree& locked, const PathSet& paths);

/// Makes the blobs that `transitions` end with, and gives each side after its ID.
void store_blobs(GitState& git, std::vector<Transition>& transitions, Keep keep,
                 const std::vector<Transition>& stored_already = {});

/// The entries that stored `transitions` come to.
EntryUpdates entries_after(const std::vector<Transition>& transitions);

/// A copy of the index with some entries changed, ready for a transaction to swap in.
class StagedIndex {
 public:
  StagedIndex(LockedWorktree& locked, EntryUpdates updates);

  const IndexSwap& swap() const { return swap_; }
  const EntryUpdates& updates() const { return updates_; }
  /// The updates that lead back.
  const EntryUpdates& previous() const { return previous_; }

 private:
  EntryUpdates updates_;
  EntryUpdates previous_;
  IndexCopy copy_;
  IndexSwap swap_;
};

/// Runs `attempt` again while it throws `IndexChanged`, a bounded number of times.
void retry_on_index_change(const std::function<void()>& attempt);

/// Makes those of `updates` whose entry is still what `expected` says.
void amend_index(Workspace& workspace, const EntryUpdates& expected, const EntryUpdates& updates);

}  // namespace hashline
