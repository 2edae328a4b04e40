#pragma once

#include "grep_copies.hpp"
#include "grep_survey.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {

/// A search of the index, or of the tracked and the unignored files in the working tree. Files come
/// in path order while git still searches.
///
/// `git grep --untracked` would miss tracked files that an ignore rule matches, so tracked files
/// are searched through the index's list, and the others by name.
class Search {
 public:
  /// `wanted` narrows the pathspecs, where it is given. git then starts only once the files are
  /// known, and is kept from holding many hits in memory. `notes` gets what could not be searched.
  Search(const Repository& repository, SearchQuery query, const FileFilter& wanted,
         std::vector<std::string>& notes);

  const SearchQuery& query() const { return query_; }
  const Unsearched& unsearched() const { return survey_.unsearched; }

  /// Nothing at the end.
  std::optional<FileHits> next(const HitWindow& window);
  /// Searches one file anew.
  std::vector<Hit> again(const RepoPath& path, const HitWindow& window);
  /// What git has said about files that it could not read.
  std::string complaints() const;

  /// Says that these files will be loaded, so that those of the index are looked up at once.
  void expect(const PathSet& paths);
  /// The file as it is now, in the place that is searched. Null when it is gone.
  VersionPtr load(const ConfinedPath& file);

 private:
  void survey(const FileFilter& wanted);
  CopySearch::Loader copy_loader();

  const Repository& repository_;
  SearchQuery query_;
  std::vector<std::string>& notes_;
  AttributeReader attributes_;
  std::optional<GitState> index_;
  Survey survey_;
  std::optional<HitStream> tracked_;
  std::optional<HitStream> named_;
  std::optional<CopySearch> copies_;
};

}  // namespace hashline
