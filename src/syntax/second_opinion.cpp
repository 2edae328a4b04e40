#include "second_opinion.hpp"

#include <algorithm>

#include "hashline/syntax/tree.hpp"
#include "lexers/scanner.hpp"
#include "node.hpp"

namespace hashline::syntax {
namespace {

/// Each try costs a parse or two.
constexpr std::size_t kMaxTries = 2;
constexpr std::size_t kMaxSiblingDistance = 40;

/// The lines of a lexed text, as members of lists.
class Members {
 public:
  Members(const Lines& lines, const Lexed& lexed) : lines_(lines), lexed_(lexed) {}

  /// Where a comma would go between `line` and the line above, if they look like two members.
  std::optional<std::size_t> gap_above(std::size_t line) const {
    if (line == 0 || line >= lines_.size() || indent(line) != indent(line - 1)) return std::nullopt;
    const std::string_view text = lines_.bytes();
    const std::size_t end = code_end(line - 1);
    if (indent(line) == text.npos || end == 0) return std::nullopt;
    const std::string_view next = lines_.text(line).substr(indent(line));
    const bool ends = is_word_byte(text[end - 1]) || Bytes("\"'`)]}").has(text[end - 1]);
    const bool starts = is_word_byte(next.front()) || Bytes("\"'`[{").has(next.front());
    const bool continues = Words("for if else and or not in").has(next.substr(0, next.find(' '))) ||
                           Bytes("@#").has(lines_.text(line - 1)[indent(line)]);
    const bool looks_right = ends && starts && !continues && has_sibling_with_comma(line);
    return looks_right ? std::optional(end) : std::nullopt;
  }

 private:
  std::size_t indent(std::size_t line) const { return lines_.text(line).find_first_not_of(" \t"); }

  /// Where the code on `line` ends. Zero if it has none, or ends inside a string.
  std::size_t code_end(std::size_t line) const {
    const std::size_t begin = lines_.offset(line);
    std::size_t end = begin + lines_.text(line).size();
    const auto literal = std::ranges::lower_bound(lexed_.literals, end, {}, &Literal::end);
    if (literal != lexed_.literals.end() && literal->begin < end) {
      if (literal->kind != Literal::Kind::string) end = literal->begin;
      if (literal->kind == Literal::Kind::string && literal->end > end) return 0;
    }
    while (end > begin && kSpaces.has(lines_.bytes()[end - 1])) --end;
    return end > begin ? end : 0;
  }

  bool has_sibling_with_comma(std::size_t line) const {
    const std::size_t margin = indent(line);
    const auto ends_member = [&](std::size_t other) {
      const std::size_t end = code_end(other);
      return indent(other) == margin && end > 0 && lines_.bytes()[end - 1] == ',' &&
             other + 1 < lines_.size() && indent(other + 1) <= margin;
    };
    const std::size_t first = line - std::min(line, kMaxSiblingDistance);
    const std::size_t last = std::min(lines_.size(), line + kMaxSiblingDistance);
    for (std::size_t above = line; above > first && indent(above - 1) >= margin; --above) {
      if (ends_member(above - 1)) return true;
    }
    for (std::size_t below = line; below < last && indent(below) >= margin; ++below) {
      if (ends_member(below)) return true;
    }
    return false;
  }

  const Lines& lines_;
  const Lexed& lexed_;
};

}  // namespace

std::optional<bool> grammar_reads(const Language& language, const Lines& lines) {
  const std::optional<SyntaxTree> tree = SyntaxTree::parse(language, lines);
  if (!tree) return std::nullopt;
  return !Node(ts_tree_root_node(tree->raw())).has_error();
}

std::optional<SyntaxError> missing_comma(const Language& language, const TextChange& change,
                                         const Lexed& after) {
  // In C a macro may bring its own comma.
  if (Words("C C++ Bash CSS YAML JSON").has(language_name(language))) return std::nullopt;
  const Members members(change.after, after);
  std::size_t tries = 0;
  for (const Splice& splice : change.splices) {
    for (const std::size_t line : {splice.hunk.after.begin, splice.hunk.after.end}) {
      const std::optional<std::size_t> gap = members.gap_above(line);
      if (!gap) continue;
      if (++tries > kMaxTries || grammar_reads(language, change.after) != false)
        return std::nullopt;
      const std::string mended = std::string(change.after.bytes()).insert(*gap, ",");
      if (grammar_reads(language, Lines(mended)) == true) {
        return SyntaxError{line - 1, "a comma seems to be missing at the end of this line"};
      }
    }
  }
  return std::nullopt;
}

}  // namespace hashline::syntax
