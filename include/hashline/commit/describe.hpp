#pragma once

#include <vector>

#include "hashline/git/index.hpp"
#include "hashline/history/credits.hpp"
#include "hashline/record/trailer.hpp"

// Trailers that say what is true of a change between two trees.

namespace hashline {

/// The trailer for a file that recorded edits alone took from one entry to the other.
Trailer exact_trailer(GitState& git, const Transition& transition, const EntryChange& entries);

struct Description {
  std::vector<Trailer> trailers;
  /// What the recorded edits alone make of the tree before, where they can stand alone.
  std::vector<Transition> recorded;
};

/// A trailer for each of `changes` that holds recorded edits, and for each path in `claimed` even
/// where it holds none.
Description describe_changes(GitState& git, std::vector<FileCredit> credits,
                             const EntryChanges& changes, const PathSet& claimed = {});

/// Likewise for open edits, where `changes` start from HEAD.
Description describe_changes(LockedWorktree& locked, const EntryChanges& changes,
                             const PathSet& claimed = {});

}  // namespace hashline
