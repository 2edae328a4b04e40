#pragma once

#include "lexer.hpp"

#include "hashline/syntax/check.hpp"

namespace hashline::syntax {

/// Whether a change to C or C++ adds or removes a use of a macro that could stand for a bracket,
/// such as `END_NAMESPACE`. Only its definition would tell, and that may be in another file.
bool changes_bracket_macros(const TextChange& change, const Lexed& before, const Lexed& after);

}  // namespace hashline::syntax
