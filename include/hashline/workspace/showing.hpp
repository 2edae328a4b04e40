#pragma once

#include "hashline/workspace/results.hpp"
#include "hashline/workspace/workspace.hpp"

namespace hashline {

// What answers and refusals show, and what the agent is then known to have seen.

/// Notes that the agent is shown `excerpt`, with rows clipped at
/// `longest_row`, and keeps its version at hand unless git ignores the file. That is stored once
/// the answer is out.
void note_shown(LockedWorktree& locked, const Excerpt& excerpt, SeenLines::Occasion occasion,
                std::size_t longest_row);

/// Adds the lines of `span` with two of context, or three where both are blank, and without the
/// middle when they are many.
void add_rows_around(LineSpan span, const Lines& lines, LineSet& rows);

}  // namespace hashline
