#include "rules.hpp"

#include <algorithm>

#include "indentation.hpp"

namespace hashline::syntax {
namespace {

/// The grammar cannot join an `else` to its `if` across a line for the preprocessor.
bool follows_directive(const Source& source, std::size_t start) {
  return source.language.quirk == Quirk::kMacros &&
         source.at(source.text_start(source.last_line(source.code_until(start)))) == '#';
}

/// Where a keyword cannot stand, tree-sitter reads it as a name, so one `end` too many is no error.
bool starts_with_stray_keyword(const Source& source, std::size_t line) {
  const std::size_t start = source.text_start(line);
  const std::string_view word = source.at(start) == '}' ? "}" : source.word_at(start);
  if (!source.language.reserved.has(word) || follows_directive(source, start)) return false;
  const std::vector<Node> path = source.path_at(start);
  const Node& token = path.back();
  if (path.size() < 2 || source.text(token) != word) return false;
  if (token.kind() == "word") return parent_in(path).kind() == "command_name";
  return Words("identifier type_identifier").has(token.kind()) &&
         source.at(source.code_until(start) - 1) != '.';
}

}  // namespace

bool has_rules(const Language& language) {
  return language.quirk == Quirk::kIndentation || !language.reserved.empty();
}

std::vector<std::size_t> rule_breaches(const Source& source, std::span<const ByteRange> ranges) {
  std::vector<std::size_t> lines;
  if (!has_rules(source.language)) return lines;
  if (source.language.quirk == Quirk::kIndentation) lines = indentation_faults(source, ranges);
  std::size_t line = 0;
  for (const ByteRange& range : ranges) {
    const std::size_t end = std::min(source.lines.line_at(range.end) + 1, source.lines.size());
    for (line = std::max(line, source.lines.line_at(range.begin)); line < end; ++line) {
      try {
        if (starts_with_stray_keyword(source, line)) lines.push_back(line);
      } catch (const NestedTooDeeply&) {
        // Each further line in there would cost the whole depth, and say no more.
        return lines;
      }
    }
  }
  return lines;
}

}  // namespace hashline::syntax
