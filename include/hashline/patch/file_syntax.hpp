#pragma once

#include <optional>

#include "hashline/syntax/block.hpp"
#include "hashline/text/text.hpp"

namespace hashline {

/// The parse of some version of a file, from which that of another costs only what differs.
struct KnownParse {
  SyntaxTree tree;
  TextPtr text;
};

/// The syntax of one version of a file, parsed only when a question needs it.
class FileSyntax {
 public:
  /// `language` is null for a file that no grammar covers. `known` is in that language.
  FileSyntax(const Language* language, TextPtr text, std::optional<KnownParse> known = {});

  /// Null when there is no grammar, or the text is too costly to parse.
  const SyntaxTree* tree();
  /// The parse, if a question has needed it.
  std::optional<KnownParse> parsed() const;

  std::variant<Block, NoBlock> block_at(std::size_t line);

 private:
  std::optional<SyntaxTree> parse(const Lines& lines) const;

  const Language* language_;
  TextPtr text_;
  std::optional<SyntaxTree> tree_;
  std::optional<KnownParse> known_;
  bool tried_ = false;
};

}  // namespace hashline
