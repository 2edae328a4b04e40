#pragma once

#include "lexer.hpp"
#include "tags.hpp"

namespace hashline::syntax {

/// The width of the indentation of `line`, with a tab stop at every eighth column.
std::size_t margin_of(const Lines& lines, std::size_t line);

/// A text as its lexer sees it, which owes nothing to its grammar. Positions are byte offsets.
class Layout {
 public:
  Layout(const Lines& lines, Lexed lexed);

  /// The text with blanks for its comments and directives, and quotes for each byte of its strings.
  std::string_view code() const { return code_; }
  /// The byte of `code()` at `position`, or a line end past the last.
  char at(std::size_t position) const { return position < code_.size() ? code_[position] : '\n'; }
  /// Where the next code starts, or the end of the text.
  std::size_t code_from(std::size_t position) const;
  /// Where the last code before `position` ends, or 0.
  std::size_t code_until(std::size_t position) const;
  std::span<const Literal> literals() const { return literals_; }
  const Literal* literal_at(std::size_t position) const;
  /// Where the closer is of the opener at `position`.
  std::optional<std::size_t> closer_of(std::size_t position) const;
  /// The first code of the next line that starts outside the brackets that open from `position` on.
  std::size_t next_outer_line(std::size_t position) const;

  bool has_faults() const { return !faults_.empty(); }
  /// Whether `range` closes what it opens and nothing else, and cuts no string or comment.
  bool is_balanced(ByteRange range) const;

  /// The lines of `#if`, `#else` and the like, in order and not yet paired.
  std::vector<Tag> conditions(const Lines& lines) const;

 private:
  /// One end of a pair.
  struct Mark {
    std::size_t at = 0;
    std::size_t partner = 0;
  };
  std::vector<Mark>::const_iterator mark_from(std::size_t position) const;

  std::string code_;
  std::vector<Literal> literals_;
  std::vector<Mark> marks_;
  /// Where the openers and closers without a partner are, and other faults.
  std::vector<std::size_t> faults_;
};

/// The one of `literals` that holds the byte at `position`.
const Literal* literal_at(std::span<const Literal> literals, std::size_t position);

}  // namespace hashline::syntax
