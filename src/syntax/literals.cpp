#include "literals.hpp"

#include <algorithm>
#include <string>

namespace hashline::syntax {
namespace {

enum class Extent { kOneLine, kManyLines };

std::size_t past(std::string_view text, std::string_view closer, std::size_t from) {
  const std::size_t found = text.find(closer, from);
  return found == text.npos ? kUnsure : found + closer.size();
}

/// Like `past`, but a backslash hides the byte after it.
std::size_t past_escaped(std::string_view text, std::string_view closer, std::size_t at,
                         Extent extent) {
  for (; at < text.size(); ++at) {
    if (text[at] == closer.front() && text.substr(at).starts_with(closer)) {
      return at + closer.size();
    }
    if (text[at] == '\n' && extent == Extent::kOneLine) break;
    if (text[at] == '\\') at += text.substr(at + 1).starts_with("\r\n") ? 2 : 1;
  }
  return kUnsure;
}

std::size_t line_end_from(std::string_view text, std::size_t at) {
  return std::min(text.find('\n', at), text.size());
}

bool is_continued(std::string_view text, std::size_t line_end) {
  const std::string_view line = text.substr(0, line_end);
  return line.ends_with('\\') || line.ends_with("\\\r");
}

std::size_t pass_rust_quoted(std::string_view text, std::size_t at) {
  if (text[at] == '\'') {
    // A lifetime has no second quote, and a character that is not escaped is one code point.
    if (text.substr(at + 1).starts_with('\\'))
      return past_escaped(text, "'", at + 1, Extent::kOneLine);
    std::size_t end = at + 2;
    while (end < text.size() && (text[end] & 0xC0) == 0x80) ++end;
    return end < text.size() && text[end] == '\'' ? end + 1 : at + 1;
  }
  const std::size_t hashes = text.substr(0, at).find_last_not_of('#') + 1;
  if (!Words("r br cr").has(word_until(text, hashes))) {
    return past_escaped(text, "\"", at + 1, Extent::kManyLines);
  }
  return past(text, '"' + std::string(at - hashes, '#'), at + 1);
}

std::size_t pass_raw_cpp_string(std::string_view text, std::size_t at) {
  constexpr std::size_t kLongestDelimiter = 16;
  const std::size_t length = text.substr(at + 1, kLongestDelimiter + 1).find('(');
  if (length == text.npos) return kUnsure;
  return past(text, ')' + std::string(text.substr(at + 1, length)) + '"', at + length + 2);
}

}  // namespace

std::string_view word_from(std::string_view text, std::size_t begin) {
  std::size_t end = begin;
  while (end < text.size() && is_name_byte(text[end])) ++end;
  return text.substr(begin, end - begin);
}

std::string_view word_until(std::string_view text, std::size_t end) {
  std::size_t begin = end;
  while (begin > 0 && is_name_byte(text[begin - 1])) --begin;
  return text.substr(begin, end - begin);
}

std::size_t pass_comment(Lexis lexis, std::string_view text, std::size_t at) {
  if (text[at + 1] == '/') {
    const std::size_t end = line_end_from(text, at);
    return lexis == Lexis::kC && is_continued(text, end) ? kUnsure : end;
  }
  const std::size_t end = past(text, "*/", at + 2);
  const bool nests =
      lexis == Lexis::kRust && text.substr(0, end).find("/*", at + 2) != std::string_view::npos;
  return nests ? kUnsure : end;
}

std::size_t pass_quoted(Lexis lexis, std::string_view text, std::size_t at) {
  if (lexis == Lexis::kRust) return pass_rust_quoted(text, at);
  if (text[at] == '`') return past(text, "`", at + 1);
  if (lexis == Lexis::kJava && text.substr(at).starts_with(R"(""")")) {
    return past_escaped(text, R"(""")", at + 3, Extent::kManyLines);
  }
  if (const std::string_view prefix = lexis == Lexis::kC ? word_until(text, at) : "";
      !prefix.empty()) {
    if (text[at] == '"' && Words("R LR uR UR u8R").has(prefix))
      return pass_raw_cpp_string(text, at);
    // The quote may separate digits.
    if (text[at] == '\'' && !Words("L u U u8").has(prefix)) return kUnsure;
  }
  return past_escaped(text, text.substr(at, 1), at + 1, Extent::kOneLine);
}

std::size_t pass_regular_expression(std::string_view text, std::size_t at) {
  bool in_class = false;
  for (++at; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == '/' && !in_class) return at + 1;
    if (text[at] == '[' || text[at] == ']') in_class = text[at] == '[';
    if (text[at] == '\\') ++at;
  }
  return kUnsure;
}

std::size_t pass_template_text(std::string_view text, std::size_t at) {
  for (++at; at < text.size(); ++at) {
    if (text[at] == '`') return at + 1;
    if (text[at] == '$' && text.substr(at).starts_with("${")) return at + 2;
    if (text[at] == '\\') ++at;
  }
  return kUnsure;
}

std::size_t pass_directive(std::string_view text, std::size_t at) {
  std::size_t end = line_end_from(text, at);
  while (end < text.size() && is_continued(text, end)) end = line_end_from(text, end + 1);
  // A comment or a raw string could lead on past the line.
  const std::string_view directive = text.substr(at, end - at);
  const std::size_t comment = directive.rfind("/*");
  const bool ends_here =
      comment == directive.npos || directive.find("*/", comment + 2) != directive.npos;
  return ends_here && directive.find("R\"") == directive.npos ? end : kUnsure;
}

}  // namespace hashline::syntax
