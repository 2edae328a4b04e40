#include "logical_lines.hpp"

#include <algorithm>
#include <cctype>

#include "hashline/text/strings.hpp"
#include "literals.hpp"
#include "words.hpp"

namespace hashline::syntax {
namespace {

// Each function that passes over a piece of text gives where the piece ends, or `kUnsure`.

bool is_formatted_string(std::string_view text, std::size_t quote) {
  std::size_t start = quote;
  while (start > 0 && std::isalpha(static_cast<unsigned char>(text[start - 1])) != 0) --start;
  return Words("f fr rf t tr rt").has(to_lower(text.substr(start, quote - start)));
}

/// `at` is just after the field's `{`.
std::size_t pass_field(std::string_view text, std::size_t at, char outer_quote) {
  long open = 1;
  for (; at < text.size() && open > 0; ++at) {
    const char byte = text[at];
    const bool starts_comment = byte == '#' && (open > 1 || text[at - 1] != ':');
    if (byte == outer_quote || byte == '\n' || byte == '\\' || starts_comment) return kUnsure;
    if (byte == '(' || byte == '[' || byte == '{') ++open;
    if (byte == ')' || byte == ']' || byte == '}') --open;
    if (byte == '"' || byte == '\'') {
      at = text.find_first_of("\"'{}\\\n", at + 1);
      if (at == kUnsure || text[at] != byte || text.substr(at + 1).starts_with(byte)) {
        return kUnsure;
      }
    }
  }
  return open == 0 ? at : kUnsure;
}

/// `at` is a backslash.
std::size_t pass_escape(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at + 1);
  return at + (rest.starts_with("\r\n") ? 3 : rest.starts_with('{') ? 1 : 2);
}

std::size_t pass_string(std::string_view text, std::size_t at) {
  const char quote = text[at];
  const bool has_fields = is_formatted_string(text, at);
  const bool is_long = at + 2 < text.size() && text[at + 1] == quote && text[at + 2] == quote;
  const std::string_view delimiter = text.substr(at, is_long ? 3 : 1);
  static constexpr Bytes kSpecial = "\"'\n\\{";
  for (at += delimiter.size(); (at = kSpecial.next_in(text, at)) < text.size();) {
    const char byte = text[at];
    if (byte == quote && text.substr(at).starts_with(delimiter)) return at + delimiter.size();
    if (byte == '\n' && !is_long) break;
    if (byte == '\\') {
      at = pass_escape(text, at);
    } else if (byte == '{' && has_fields) {
      at = text.substr(at).starts_with("{{") ? at + 2 : pass_field(text, at + 1, quote);
    } else {
      ++at;
    }
  }
  return kUnsure;
}

std::size_t pass_logical_line(std::string_view text, std::size_t at) {
  static constexpr Bytes kSpecial = "\"'#\\\n()[]{}";
  long open = 0;
  while ((at = kSpecial.next_in(text, at)) < text.size() && open >= 0) {
    const char byte = text[at];
    if (byte == '"' || byte == '\'') {
      at = pass_string(text, at);
    } else if (byte == '#') {
      at = std::min(text.find('\n', at), text.size());
    } else if (byte == '\\') {
      at = pass_escape(text, at);
      if (at >= text.size()) return kUnsure;
    } else {
      ++at;
      if (byte == '\n' && open == 0) break;
      if (byte == '(' || byte == '[' || byte == '{') ++open;
      if (byte == ')' || byte == ']' || byte == '}') --open;
    }
  }
  return open == 0 ? at : kUnsure;
}

}  // namespace

std::optional<std::vector<LogicalLine>> logical_lines(const Lines& lines, LineSpan span) {
  const std::string_view text = lines.bytes().substr(0, lines.offset(span.end));
  std::vector<LogicalLine> found;
  std::size_t done = 0;
  for (std::size_t line = span.begin; line < span.end; ++line) {
    if (lines.offset(line) < done) continue;
    const std::string_view shown = lines.text(line);
    const std::size_t spaces = shown.find_first_not_of(' ');
    const bool is_plain = spaces != shown.npos && shown[spaces] > ' ';
    const std::size_t code = is_plain ? spaces : shown.find_first_not_of(" \t\f\r", spaces);
    if (code == shown.npos || shown[code] == '#') continue;
    if (spaces != code || shown[code] == '\\') return std::nullopt;
    found.push_back({line, code});
    done = pass_logical_line(text, lines.offset(line) + code);
    if (done == kUnsure) return std::nullopt;
  }
  return found;
}

}  // namespace hashline::syntax
