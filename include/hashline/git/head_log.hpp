#pragma once

#include "hashline/git/index.hpp"

// How HEAD has moved, and what is stashed.

namespace hashline {

/// A place in HEAD's history.
struct HeadMark {
  /// Nothing on an unborn branch.
  std::optional<ObjectId> commit;
  /// Where HEAD's reflog ended, and a hash of its last bytes. 0 where it is in no file.
  std::uint64_t log_size = 0;
  std::uint64_t log_hash = 0;

  bool operator==(const HeadMark&) const = default;
};

struct HeadMove {
  enum class Kind { commit, reset, other };

  std::optional<ObjectId> from;
  ObjectId to;
  Kind kind = Kind::other;
  /// For a commit, once `add_changes` has run.
  EntryChanges changes;
};

struct HeadMoves {
  /// Oldest first.
  std::vector<HeadMove> moves;
  HeadMark end;
};

/// The moves since `mark`; none without one. They come from the reflog's file, so that it takes no
/// process to find that there are none. Without that file they are what the commits' parents say.
/// Giving `head` saves asking git for it.
HeadMoves head_moves_since(const Repository& repository, const std::optional<HeadMark>& mark,
                           const std::optional<ObjectId>& head = {});

/// Fills in the changes of the commits. One whose objects are gone becomes a move of another kind.
void add_changes(const Repository& repository, std::vector<HeadMove>& moves);

struct DroppedCommits {
  std::set<ObjectId> commits;
  /// When the oldest was made, in seconds since 1970.
  std::uint64_t since = UINT64_MAX;
};
/// The commits that a reset took off the branch.
DroppedCommits dropped_by(const Repository& repository, const HeadMove& reset);

/// Newest first.
std::vector<ObjectId> stashes(const Repository& repository);

/// Whether git may have put uncommitted work aside: in a commit's hook, a rebase or a merge.
bool work_may_be_hidden(const Repository& repository);

}  // namespace hashline
