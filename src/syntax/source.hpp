#pragma once

#include <exception>
#include <vector>

#include "hashline/syntax/tree.hpp"
#include "language_row.hpp"
#include "node.hpp"
#include "survey.hpp"

namespace hashline::syntax {

/// Each look-up descends from the root, so a bound on depth keeps many look-ups linear.
inline constexpr std::size_t kMaxDepth = 1000;

struct NestedTooDeeply : std::exception {};

/// A text with its parse, and the ways to move between the two. Positions are byte offsets; "code"
/// is what is neither whitespace nor comment. Template tags are masked. Whatever looks at nodes may
/// throw `NestedTooDeeply`.
class Source {
 public:
  Source(const SyntaxTree& tree, const Lines& text_lines)
      : language(tree.language()),
        survey(tree.survey()),
        lines(survey.lines(text_lines)),
        unmasked(text_lines.bytes()),
        root(ts_tree_root_node(tree.raw())),
        unbalanced(survey.layout && survey.layout->has_faults()) {}

  const Language& language;
  const Survey& survey;
  const Lines& lines;
  const std::string_view unmasked;
  const Node root;
  /// Whether the lexer found a fault.
  const bool unbalanced;

  std::size_t size() const { return lines.bytes().size(); }
  /// The byte at `position`, or a line end past the last.
  char at(std::size_t position) const { return position < size() ? lines.bytes()[position] : '\n'; }
  std::string_view text(const Node& node) const;
  /// The word that starts at `position`.
  std::string_view word_at(std::size_t position) const {
    return word_from(lines.bytes(), position);
  }
  /// The first position from `position` on that holds none of `bytes`, or the end of the text.
  std::size_t skip(std::size_t position, std::string_view bytes) const;
  /// Where the line's text starts, after its indentation.
  std::size_t text_start(std::size_t line) const { return skip(lines.offset(line), kBlanks); }
  /// The width of the indentation of the line that holds `position`.
  std::size_t margin_at(std::size_t position) const {
    return margin_of(lines, lines.line_at(position));
  }
  /// `end`, less the whitespace before it.
  std::size_t trim(std::size_t end) const;
  /// The line of the last byte before `end` that is not whitespace. It may be a tag's.
  std::size_t last_line(std::size_t end) const;

  /// The nodes that hold the byte at `position`, outermost first.
  std::vector<Node> path_at(std::size_t position) const;
  std::optional<ByteRange> comment_at(std::size_t position) const;
  /// Where the next code starts, or the end of the text.
  std::size_t code_from(std::size_t position) const;
  /// Where the last code before `position` ends, or the start of the text.
  std::size_t code_until(std::size_t position) const;

  /// The first code from `position` on that is not an attribute.
  std::size_t after_attributes(std::size_t position) const;
  /// The start of the attributes that stand before `position`, which it is if there are none.
  std::size_t before_attributes(std::size_t position) const;
};

}  // namespace hashline::syntax
