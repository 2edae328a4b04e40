#pragma once

#include <vector>

#include "hashline/git/index.hpp"
#include "hashline/history/journal_query.hpp"
#include "hashline/record/trailer.hpp"

// Trailers that say what is true of a change between two trees.

namespace hashline {

/// The trailer for a file that recorded edits alone took from one entry to the other.
Trailer exact_trailer(GitState& git, const Transition& transition, const EntryChange& entries);

struct Description {
  std::vector<Trailer> trailers;
  /// What the recorded edits alone make of the tree before, where they can stand alone.
  std::vector<Transition> recorded;
  /// Edits to these files whose splices do not give their recorded result.
  std::set<std::pair<EditId, RepoPath>> unsound;
};

/// A trailer for each of `changes` that holds recorded edits, and for each path in `claimed` even
/// where it holds none.
Description describe_changes(LockedWorktree& locked, JournalQuery& journal,
                             const EntryChanges& changes, const PathSet& claimed = {});

}  // namespace hashline
