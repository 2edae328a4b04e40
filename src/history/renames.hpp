#pragma once

#include "hashline/record/weave.hpp"
#include "hashline/workspace/workspace.hpp"

namespace hashline {

/// As for git, a renamed file is a new one that has at least half of the old one's lines.
inline constexpr double kLeastLikeness = 0.5;
class RenameFinder {
 public:
  /// Files that HEAD has gained since `old_head` count as new too.
  RenameFinder(LockedWorktree& locked, std::optional<ObjectId> old_head)
      : locked_(locked), old_head_(std::move(old_head)) {}

  /// Where the weave's file has gone, among the paths that `is_free`.
  std::optional<RepoPath> find(const Weave& weave,
                               const std::function<bool(const RepoPath&)>& is_free = {});

 private:
  const PathSet& new_paths();

  LockedWorktree& locked_;
  std::optional<ObjectId> old_head_;
  std::optional<PathSet> new_paths_;
};

}  // namespace hashline
