#pragma once

#include <optional>
#include <string>
#include <string_view>

// Users' text must not pass for a header, a second line or a terminal's escape sequence.

namespace hashline {

/// Whether `c` is an ASCII control character other than a tab or LF.
constexpr bool is_control(char c) {
  return (static_cast<unsigned char>(c) < ' ' && c != '\t' && c != '\n') || c == '\x7F';
}

/// The length of the character that `text` starts with, or 0 when that is a control character, a
/// line separator, a direction override or not UTF-8.
std::size_t printable_length(std::string_view text);

/// `text` on one line, with C escapes for all that is not printable.
std::string one_line(std::string_view text);

/// `text` with C escapes for all that is not printable, except line ends and tabs.
std::string for_terminal(std::string_view text);

/// The subject of a message: on one line, in single quotes, shortened when very long.
std::string in_quotes(std::string_view text);

/// A path as it is or, where it needs escapes, in double quotes as git prints it.
std::string quote_path(std::string_view path);

/// The reverse of `quote_path`; nothing when the quoting is broken.
std::optional<std::string> unquote_path(std::string_view shown);

}  // namespace hashline
