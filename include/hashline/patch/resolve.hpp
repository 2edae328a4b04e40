#pragma once

#include <span>
#include <vector>

#include "hashline/patch/file_syntax.hpp"
#include "hashline/patch/locator.hpp"
#include "hashline/patch/request.hpp"

namespace hashline {

/// An edit with its lines found in one version.
struct ResolvedEdit {
  /// Its place in the request, counted from 0.
  std::size_t index = 0;
  Edit::Kind kind = Edit::Kind::range;
  /// The lines that the request named; none at the start or end of the file.
  LineSpan named;
  /// The lines that go; for an insertion, the gap.
  LineSpan span;
};

/// The edits in the order they take in the file: insertions at one gap keep the request's order,
/// and stay outside a replacement that they touch. Throws `EditError`.
std::vector<ResolvedEdit> resolve_edits(std::span<const Edit> edits, const Lines& lines,
                                        Locator& locator, FileSyntax& syntax);

std::vector<Splice> splices_for(std::span<const Edit> edits, std::span<const ResolvedEdit> resolved,
                                const Lines& lines);

/// What each resolved edit replaces and writes, whether or not all of it differs.
std::vector<Hunk> hunks_for(std::span<const Edit> edits, std::span<const ResolvedEdit> resolved);

/// The same edits in a later version, to which `map` leads from `base`. Throws `EditError` with
/// `stale` when a line that an edit names or replaces has changed, or its place is in doubt.
std::vector<ResolvedEdit> carry_edits(std::span<const Edit> edits,
                                      std::span<const ResolvedEdit> resolved, const Lines& base,
                                      const LineMap& map, const Lines& later,
                                      FileSyntax& later_syntax);

/// Makes `edit` name `lines` of `version`, in the form of position that it had.
void rename_lines(Edit& edit, LineSpan lines, const Version& version);

/// The splices that give a file `wanted` as its whole text, whose lines differ in `hunks`. A text
/// with no CRLF of its own takes the file's line ends, and the file keeps its BOM: the agent was
/// shown neither.
std::vector<Splice> splices_for_content(const Lines& lines, const Lines& wanted,
                                        std::span<const Hunk> hunks);

/// The splices that turn `before` into `after` to the byte.
std::vector<Splice> splices_by_diff(const Lines& before, const Lines& after);

}  // namespace hashline
