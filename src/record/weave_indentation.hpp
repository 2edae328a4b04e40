#pragma once

#include "weave_follow.hpp"

namespace hashline {

/// A reindented edit does not fit among lines that are indented the old way. So the new layout
/// of the whole outermost block goes with the edit, or else the edit is reworked.
/// `margins` are the statements that start such blocks.
void follow_indentation(const Weave& weave, const Lines& lines, const Matches& matches,
                        std::vector<Hunk> margins, Following& found);

}  // namespace hashline
