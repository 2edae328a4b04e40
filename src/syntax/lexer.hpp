#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hashline/syntax/language.hpp"

// Where a text's strings, comments and brackets are, found without its grammar. A lexer knows only
// how a language quotes and nests, which new syntax and macros seldom change. Positions are byte
// offsets.

namespace hashline::syntax {

/// Text in which brackets and indentation mean nothing.
struct Literal {
  enum class Kind {
    comment,
    /// Also a here-document, a regular expression, and the text around PHP's or JSX's tags.
    string,
    /// A line for the preprocessor of C or C#, with its continuations.
    directive,
  };

  Kind kind = Kind::string;
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Where an opener and its closer start: brackets, JSX tags, or words such as `do` and `done`.
struct Pair {
  std::size_t open = 0;
  std::size_t close = 0;
};

struct Fault {
  enum class Kind {
    /// An opener without a closer.
    unclosed,
    /// A closer without an opener.
    stray,
    /// A string or comment without an end.
    unended,
    /// A breach of the language's other rules, such as Python's indentation.
    rule,
    /// Looks wrong, but may be valid.
    suspect,
  };

  Kind kind = Kind::rule;
  std::size_t at = 0;
  /// For `unclosed` and `stray`, the token. For the others, the cause.
  std::string text;
};

struct Lexed {
  /// In order and apart. A string includes the code that is interpolated in it.
  std::vector<Literal> literals;
  /// In the order of their closers.
  std::vector<Pair> pairs;
  /// The likeliest cause comes first. Where there are any, literals and pairs may be wrong.
  std::vector<Fault> faults;
  /// Whether macros or `#if` move brackets about, so that the faults prove nothing.
  bool preprocessed = false;
  /// The first line of each `#define` whose brackets do not balance.
  std::vector<std::string_view> lopsided_macros;
};

/// Nothing where a lexer cannot tell: in HTML and Markdown, in a file with template tags such as
/// `{% if a %}` among its code, and where strings are nested too deeply.
std::optional<Lexed> lex(const Language& language, std::string_view text);

}  // namespace hashline::syntax
