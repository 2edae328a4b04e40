#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "hashline/text/lines.hpp"

// A file as tokens, spelt so that a formatter does not change them. No token spans lines.

namespace hashline::syntax {

struct Token {
  enum class Kind : std::uint8_t {
    code,
    /// One word of a comment.
    comment,
    /// One line of a string, without its quotes.
    string,
    /// The same with them, where their style has meaning.
    verbatim,
    /// Opens or closes a docstring, or a string of several lines.
    quote,
    /// Starts a statement, or ends a directive, where line breaks have meaning.
    statement,
  };
  /// Whether a formatter may add or drop it.
  enum class Role : std::uint8_t {
    required,
    /// Such as a trailing comma.
    optional,
    /// Optional, but only together with its closer.
    opens_wrap,
  };

  /// For a statement, its indentation if that has meaning.
  std::string_view text;
  std::uint32_t line = 0;
  /// For `opens_wrap`, the index of its closer.
  std::uint32_t closer = 0;
  /// For a statement, how deeply it is nested.
  std::uint16_t depth = 0;
  Kind kind = Kind::code;
  Role role = Role::required;

  bool same_as(const Token& other) const {
    return kind == other.kind &&
           (kind == Kind::statement ? depth == other.depth : text == other.text);
  }
};

struct Tokens {
  std::vector<Token> list;
  /// For each line, and for the end of the file, how many tokens come before it.
  std::vector<std::uint32_t> before_line;
  /// The texts that differ from the file's.
  std::deque<std::string> respelt;
};

/// The tokens refer to the bytes of `lines`.
Tokens tokenize(std::string_view path, const Lines& lines);

/// Finds the commas, semicolons and brackets that `language` does not need.
void mark_optional_tokens(std::string_view language, std::vector<Token>& tokens);

}  // namespace hashline::syntax
