#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "hashline/git/grep.hpp"
#include "hashline/workspace/page.hpp"
#include "hashline/workspace/results.hpp"
#include "hashline/workspace/workspace.hpp"

namespace hashline {

class MatchedVersions;

enum class GrepReport { rows, paths, counts };

struct GrepOptions {
  GrepReport report = GrepReport::rows;
  /// By default, each worktree's own.
  std::optional<RowFormat> format;
  /// Rows of context.
  std::size_t before = 0;
  std::size_t after = 0;
  std::size_t most_per_file = SIZE_MAX;
  /// The results of earlier pages: hits where rows are reported, and otherwise files.
  std::size_t skip = 0;
  /// The page ends after this many results.
  std::size_t limit = SIZE_MAX;
};

struct FileMatches {
  /// It has a version and rows only where rows are reported.
  Excerpt excerpt;
  /// The lines that match; empty where only paths are reported, and for counts on a page.
  std::vector<std::size_t> lines;
  std::size_t count = 0;
};

/// What a search covered and passed over.
struct Unsearched {
  std::size_t binary = 0;
  std::size_t called_binary = 0;
  std::size_t symlinks = 0;
  /// Files that a sparse checkout leaves out.
  std::size_t absent = 0;
  /// The absolute paths of submodules and nested repositories.
  std::vector<std::string> repositories;
};

struct GrepSummary {
  std::size_t files = 0;
  /// The `skip` that continues, when the page is full.
  std::optional<std::size_t> next;
  /// What could not be searched or shown, and why.
  std::vector<std::string> notes;
  Unsearched unsearched;
};

using FileFilter = std::function<bool(const ListedFile&)>;

/// One page of hits, from one worktree or from several in turn.
///
/// It hands each file's matches to `take` as git finds them, and notes their rows as shown. The
/// rows are those of the version in the excerpt, and git has matched that very text. `take` must
/// not wait for anyone, since the worktree may be locked meanwhile.
class Grep {
 public:
  using Take = std::function<void(const FileMatches&)>;

  Grep(const GrepOptions& options, std::size_t page_size, Take take)
      : options_(options), page_size_(page_size), page_(page_size), take_(std::move(take)) {}

  /// `wanted` narrows the query's pathspecs. Without it, a search that finds nothing throws
  /// `not_found` for a pathspec that names no file.
  void search(Workspace& workspace, SearchQuery query, const FileFilter& wanted = {});

  GrepSummary summary;

 private:
  HitWindow window() const;
  std::optional<Excerpt> report(MatchedVersions& versions, FileHits found, RowFormat format);
  bool fit_rows(FileMatches& matches);

  GrepOptions options_;
  std::size_t page_size_;
  Page page_;
  Take take_;
  /// The results so far, with those that are skipped.
  std::size_t passed_ = 0;
};

}  // namespace hashline
