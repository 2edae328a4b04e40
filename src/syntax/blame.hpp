#pragma once

#include "hashline/syntax/check.hpp"
#include "lexer.hpp"

namespace hashline::syntax {

/// The fault to tell the author of `change` about. A lexer notices a lost closer or quote only far
/// from where it was lost; this finds that place. `after` has faults.
Fault fault_to_blame(const TextChange& change, const Lexed& before, const Lexed& after);

}  // namespace hashline::syntax
