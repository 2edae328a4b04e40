#pragma once

#include "c_statements.hpp"
#include "hashline/text/text.hpp"
#include "language_row.hpp"

namespace hashline::syntax {

/// What is known of a text without its grammar: the second witness of each block.
struct Survey {
  Survey(const Language& language, const Lines& original);

  /// The lines with their template tags masked. `original` is what the survey was made of.
  const Lines& lines(const Lines& original) const { return masked ? masked->lines() : original; }

  /// The text with its template tags masked, if it has any.
  TextPtr masked;
  /// The text for the grammar to read, if that is not the original: also without bare macros.
  TextPtr simplified;
  /// In order and paired.
  std::vector<Tag> template_tags;
  std::vector<Tag> conditions;
  /// Nothing where the language has no lexer, or the lexer cannot tell.
  std::optional<Layout> layout;
  /// Empty for other languages than C and C++.
  CStatements statements;
};

}  // namespace hashline::syntax
