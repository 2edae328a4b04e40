#pragma once

#include "hashline/git/grep.hpp"
#include "hashline/read/grep.hpp"

namespace hashline {

/// How each file of a search is to be matched. git alone would pass over UTF-16, and would take a
/// CR or a BOM for part of a line.
struct Survey {
  /// Those that `search_tracked` gets right, in path order.
  std::vector<RepoPath> tracked;
  PathSet by_name;
  /// Those whose bytes are not the text that their rows show, as far as the patterns can tell.
  PathSet as_copies;
  /// The size of the largest.
  std::size_t largest = 0;
  Unsearched unsearched;
};

/// Looks at the start of each file, or at all of it where the patterns call for that.
Survey survey_files(const Repository& repository, const SearchQuery& query,
                    std::vector<ListedFile> files);

}  // namespace hashline
