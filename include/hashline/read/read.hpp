#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hashline/syntax/outline.hpp"
#include "hashline/workspace/results.hpp"
#include "hashline/workspace/workspace.hpp"

namespace hashline {

struct ReadOptions {
  Place place = Place::worktree;
  RowFormat format = RowFormat::hash;
  /// `block` goes with neither of the others. The end of `lines` may lie past the file's.
  std::optional<LineSpan> lines;
  std::optional<Position> block;
  bool outline = false;
  /// Whether to ask git how each file relates to the index.
  bool with_status = false;
};

enum class FileStatus { clean, modified, untracked };

struct FileView {
  Excerpt excerpt;
  /// For an outline, whose rows are the definitions' first lines.
  std::optional<std::vector<Definition>> outline;
  std::optional<FileStatus> status;
  std::optional<ObjectId> index_id;
  /// For a block: the decorators above its rows, which deleting it would take along.
  LineSpan decorators;
  /// Where its rows must be clipped to fit the page.
  std::size_t longest_row = SIZE_MAX;
  /// The record of the file as it was before this read.
  SeenLines shown_before;
};

/// One file that cannot be read does not keep the others from being shown.
struct ReadResult {
  std::vector<FileView> files;
  std::vector<Problem> problems;
};

ReadResult read_files(Workspace& workspace, const std::vector<std::string>& paths,
                      const ReadOptions& options);

/// Takes back that `result` was shown, but for the rows in its first `taken` bytes.
void note_cut_short(Workspace& workspace, const ReadResult& result, std::size_t taken);

/// Reads `A-B`, `A-` or `A`, counted from 1.
std::optional<LineSpan> parse_line_range(std::string_view text);

}  // namespace hashline
