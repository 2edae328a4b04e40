#pragma once

#include "hashline/edit/plan.hpp"

namespace hashline {

/// Under `--check` it has no rows.
FileAnswer answer_for(const PlannedFile& file, bool only_check);

/// Notes as seen that `file` was written, and that its answer shows `excerpt`.
void note_written(LockedWorktree& locked, const PlannedFile& file, const Excerpt& excerpt,
                  Writer writer);

}  // namespace hashline
