#pragma once

#include "hashline/ops/plan.hpp"

namespace hashline {

// What answers and refusals show, and what the agent is then known to have seen.

/// Notes in the turn's memory that the agent is shown `excerpt`, with rows clipped at
/// `longest_row`, and keeps its version at hand unless git ignores the file. The workspace waits
/// for that once the answer is out.
void note_shown(Turn& turn, const Excerpt& excerpt, Shown::Occasion occasion,
                std::size_t longest_row);

/// Adds the lines of `span` with two of context, or three where both are blank, and without the
/// middle when they are many.
void add_rows_around(LineSpan span, const Lines& lines, LineSet& rows);

/// Under `--check` it has no rows.
FileAnswer answer_for(const PlannedFile& file, bool only_check);

/// Notes in the turn's memory that `file` was written, and that its answer shows `excerpt`.
void note_written(Turn& turn, const PlannedFile& file, const Excerpt& excerpt, Writer writer);

}  // namespace hashline
