#pragma once

#include <compare>
#include <set>
#include <string>

namespace hashline {

/// A path from the top of the worktree, as git stores it: no `.`, `..` or symlinked folder.
struct RepoPath {
  std::string text;

  /// Whether this is `place` or lies in that folder. An empty `place` is the whole worktree.
  bool is_under(const RepoPath& place) const {
    return place.text.empty() || text == place.text || text.starts_with(place.text + '/');
  }

  bool operator==(const RepoPath&) const = default;
  bool operator<(const RepoPath& other) const { return text < other.text; }
};

using PathSet = std::set<RepoPath>;

}  // namespace hashline
