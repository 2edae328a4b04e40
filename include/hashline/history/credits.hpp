#pragma once

#include "hashline/history/history.hpp"
#include "hashline/record/weave_credit.hpp"

// Which recorded edits a change between two of git's trees holds.

namespace hashline {

struct FileCredit {
  RepoPath path;
  Credit credit;
  /// What the edits alone make of the tree before.
  std::optional<Transition> by_edits;
};

/// One for each file in which `changes`, which start from HEAD, hold open edits.
std::vector<FileCredit> credits_of(History& history, const EntryChanges& changes);

/// Likewise for the changes of HEAD itself, and the edits committed since a time.
std::vector<FileCredit> credits_of_commit(LockedWorktree& locked, const EntryChanges& changes,
                                          std::uint64_t since);

}  // namespace hashline
