#pragma once

#include "construct.hpp"

namespace hashline::syntax {

/// Whether the lexer or the layout speaks against the extent that the grammar gives `construct`.
bool is_doubtful(const Source& source, const Construct& construct);

/// Where the last of several neighbours starts that the grammar has made into `construct`, as it
/// does with a bare word and the definition below. It is the construct's head if there is just one.
std::size_t start_after_glue(const Source& source, const Construct& construct);

}  // namespace hashline::syntax
