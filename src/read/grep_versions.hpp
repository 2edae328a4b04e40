#pragma once

#include <deque>
#include <optional>

#include "grep_read_ahead.hpp"
#include "grep_search.hpp"

namespace hashline {

/// Finds the version of each file that a search has matched. git reads a file at one moment and
/// this program at another, so git's lines are held against ours.
class MatchedVersions {
 public:
  /// `all_shown_as` is given where every file's version will be asked for, so they are read ahead.
  MatchedVersions(const Repository& repository, Search& search,
                  std::optional<RowFormat> all_shown_as);

  /// The search's next file. `window` must be the same for all files of the index, and for all that
  /// are read ahead.
  std::optional<FileHits> next(const HitWindow& window);
  /// Throws `outside_worktree` for a tracked file whose folder has become a symlink.
  ConfinedPath confined(const RepoPath& path);
  /// The version of the last file that holds `hits`, which are renewed if the file has changed.
  /// Null, with no hits, when it is gone. Throws a refusal for a file that cannot be shown.
  VersionPtr matched(const ConfinedPath& file, std::vector<Hit>& hits);

 private:
  bool behind_symlink(const RepoPath& path);
  std::optional<FoundFile> next_to_read();

  const Repository& repository_;
  Search& search_;
  HitWindow window_;
  /// Only in a search of the index, whose files are all found first and looked up at once.
  std::deque<FileHits> found_in_index_;
  PathSet plain_folders_;
  std::optional<ReadAhead> ahead_;
  /// Of the last file, until it is asked for.
  VersionPtr read_ahead_;
};

}  // namespace hashline
