#pragma once

#include <string>
#include <vector>

#include "hashline/syntax/tree.hpp"

namespace hashline {

struct Definition {
  std::string name;
  /// The block that the definition's first line names.
  LineSpan lines;
  /// How many definitions enclose this one.
  std::size_t depth = 0;
  /// False where its extent is doubtful. Then `lines` is only its first line.
  bool is_measured = true;
};

/// A file's definitions in file order, at most one to a line.
std::vector<Definition> outline(const SyntaxTree& tree, const Lines& lines);

}  // namespace hashline
