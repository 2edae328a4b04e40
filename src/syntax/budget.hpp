#pragma once

#include <memory>

#include "hashline/text/lines.hpp"
#include "language_row.hpp"

namespace hashline::syntax {

bool is_small_enough(const Language& language, const Lines& lines);

/// Parses `lines` and one more line end, which several grammars need after the last line. `edited`,
/// if not null, is an earlier parse to reuse. Null past the limits on size, time, memory or
/// nesting.
std::shared_ptr<TSTree> parse_within_budget(const Language& language, const Lines& lines,
                                            const TSTree* edited);

}  // namespace hashline::syntax
