#pragma once

#include <string_view>

// C and C++ end a statement with `;` or `}`, unless it is a macro: that may be a statement by
// itself, a return type, an attribute or the head of a loop. Only the layout tells which.

namespace hashline::syntax {

/// What a pair of braces holds.
struct Scope {
  /// Statements, as opposed to declarations.
  bool is_function = false;
  /// What stands before the opening brace.
  std::string_view header;
};

/// A line end outside brackets, before a statement has had its `;` or its body.
struct LineBreak {
  enum class Meaning {
    /// The statement goes on.
    kContinues,
    /// It is a macro that heads the next statement, like `for_each(item, list)`.
    kHeads,
    /// It is a macro that stands alone.
    kEnds,
    /// The next line is complete without it, but it may be that line's attribute.
    kMayDecorate,
    kUnclear,
  };

  /// The code of the statement so far, and all code from the next line's on.
  std::string_view before;
  std::string_view after;
  /// Whether a blank line, a comment or a directive lies between the two.
  bool has_gap = false;
  /// Whether a blank line comes first there.
  bool has_blank = false;
  /// Whether the next line is indented more than the statement's first.
  bool is_deeper = false;
  /// Whether the statement so far is one word, with or without arguments, that is no keyword.
  bool follows_macro = false;

  Meaning meaning(const Scope& scope) const;
};

/// Whether `word` is written as macros are, without small letters.
bool is_capitals(std::string_view word);
bool is_c_keyword(std::string_view word);

}  // namespace hashline::syntax
