#pragma once

#include <deque>
#include <optional>

#include "grep_search.hpp"

namespace hashline {

/// Finds the version of each file that a search has matched. git reads a file at one moment and
/// this program at another, so git's lines are held against ours.
class MatchedVersions {
 public:
  MatchedVersions(const Repository& repository, Search& search)
      : repository_(repository), search_(search) {}

  /// The search's next file. `window` must be the same for all files of the index.
  std::optional<FileHits> next(const HitWindow& window);
  /// Throws `outside_worktree` for a tracked file whose folder has become a symlink.
  ConfinedPath confined(const RepoPath& path);
  /// The version of the last file that holds `hits`, which are renewed if the file has changed.
  /// Null, with no hits, when it is gone. Throws a refusal for a file that cannot be shown.
  VersionPtr matched(const ConfinedPath& file, std::vector<Hit>& hits);

 private:
  bool behind_symlink(const RepoPath& path);

  const Repository& repository_;
  Search& search_;
  HitWindow window_;
  /// Only in a search of the index, whose files are all found first and looked up at once.
  std::deque<FileHits> found_in_index_;
  PathSet plain_folders_;
};

}  // namespace hashline
