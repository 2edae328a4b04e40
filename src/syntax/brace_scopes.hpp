#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "language_row.hpp"

namespace hashline::syntax {

/// The lists of statements or members in a text, as a lexer sees them. Offsets count from its
/// start.
struct BraceScopes {
  /// The whole text, or what stands between two braces or two lines of an `#if`.
  struct Scope {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t parent = 0;
    /// Its first token, or the closing one.
    std::optional<std::size_t> first_code;
  };
  /// The end of a `;`, `}` or directive that stands directly in a scope, with more code after it.
  struct Stop {
    std::size_t offset = 0;
    std::size_t next_code = 0;
    std::size_t scope = 0;
  };

  /// By their start, so the whole text is the first.
  std::vector<Scope> scopes;
  /// In order.
  std::vector<Stop> stops;
};

/// Nothing when a bracket, comment or literal is left open, or only a parser could tell one.
std::optional<BraceScopes> brace_scopes(Lexis lexis, std::string_view text);

}  // namespace hashline::syntax
