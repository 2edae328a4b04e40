#pragma once

#include <span>

#include "hashline/text/splice.hpp"

namespace hashline {

/// Throws `control_character` when the splices, which give `after`, bring in a control character
/// that no line of `before` holds. In JSON, `\b`, `\f` and `\r` are mostly a backslash that was not
/// doubled.
void refuse_new_controls(const Lines& before, const Lines& after, std::span<const Splice> splices);

/// Whether most lines end with CR alone, as on old Macs. To git such a file is one line.
bool has_cr_line_ends(const Lines& lines);

}  // namespace hashline
