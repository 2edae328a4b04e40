#pragma once

#include <deque>
#include <functional>

#include "hashline/git/grep.hpp"
#include "hashline/text/version.hpp"

namespace hashline {

/// A search of files whose bytes are not the text that rows show, as with CRLF, a BOM or UTF-16.
/// git matches copies of that text, a few files at a time, in a private temporary folder.
class CopySearch {
 public:
  /// Gives null for a file that is to be passed over.
  using Loader = std::function<VersionPtr(const RepoPath&)>;

  CopySearch(const Repository& repository, const SearchQuery& query, const PathSet& paths,
             Loader load);
  CopySearch(const CopySearch&) = delete;
  CopySearch& operator=(const CopySearch&) = delete;
  ~CopySearch() { remove_copies(); }

  /// As in `HitStream`.
  const RepoPath* peek();
  FileHits pop(const HitWindow& window);

 private:
  void search_some();
  void remove_copies();

  const Repository& repository_;
  const SearchQuery& query_;
  std::deque<RepoPath> waiting_;
  Loader load_;
  std::string folder_;
  /// A copy's name is its index here.
  std::vector<RepoPath> copied_;
  std::optional<HitStream> hits_;
};

}  // namespace hashline
