#pragma once

#include <string_view>

#include "language_row.hpp"

// Passing over the text in which brackets do not count. Each function takes the offset of the
// piece's first byte, and gives where the piece ends, or `kUnsure`.

namespace hashline::syntax {

inline constexpr std::size_t kUnsure = std::string_view::npos;

inline bool is_name_byte(char byte) {
  const auto value = static_cast<unsigned char>(byte);
  return static_cast<unsigned>((value | 0x20) - 'a') < 26 ||
         static_cast<unsigned>(value - '0') < 10 || value == '_' || value == '$' || value >= 0x80;
}

/// The word that starts at `begin`, or that ends at `end`. It may be empty.
std::string_view word_from(std::string_view text, std::size_t begin);
std::string_view word_until(std::string_view text, std::size_t end);

/// At `//` or `/*`.
std::size_t pass_comment(Lexis lexis, std::string_view text, std::size_t at);
/// At `"` or `'`, or in Go at a backtick.
std::size_t pass_quoted(Lexis lexis, std::string_view text, std::size_t at);
std::size_t pass_regular_expression(std::string_view text, std::size_t at);
/// At a template's backtick, or at the `}` of one of its fields. It ends with a backtick or `${`.
std::size_t pass_template_text(std::string_view text, std::size_t at);
/// At the `#` of a line for the C preprocessor. It ends before the line end.
std::size_t pass_directive(std::string_view text, std::size_t at);

}  // namespace hashline::syntax
