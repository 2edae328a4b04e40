#pragma once

#include <optional>
#include <string>
#include <variant>

#include "hashline/syntax/tree.hpp"

namespace hashline {

struct Block {
  /// What a replacement covers, and what `read --block` shows.
  LineSpan replaced;
  /// What a deletion covers: also the doc comment, decorators and attributes above.
  LineSpan deleted;
};

struct NoBlock {
  /// A lower-case clause that completes "no block at line N: ".
  std::string reason;
  /// The lines to name as a range instead, where they are beyond doubt.
  std::optional<LineSpan> range;
};

/// The outermost construct that opens on `line`.
std::variant<Block, NoBlock> find_block(const SyntaxTree& tree, const Lines& lines,
                                        std::size_t line);

}  // namespace hashline
