#pragma once

#include "hashline/syntax/check.hpp"
#include "lexer.hpp"

// Questions to a grammar, asked only about what a lexer has found.

namespace hashline::syntax {

/// Whether the grammar finds no error. Nothing when the text is too costly to parse.
std::optional<bool> grammar_reads(const Language& language, const Lines& lines);

/// Finds a list member at the edge of a splice that lacks its comma, as when another was added
/// after the last. It counts only if the grammar reads the file with that comma, and not without.
std::optional<SyntaxError> missing_comma(const Language& language, const TextChange& change,
                                         const Lexed& after);

}  // namespace hashline::syntax
