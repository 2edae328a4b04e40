#pragma once

#include "hashline/syntax/tree.hpp"

namespace hashline {

/// A version of a file with its parse.
struct Parsed {
  const SyntaxTree& tree;
  const Lines& lines;
};

/// False proves that no edit added an error, with no need to parse the version before.
bool has_errors(const Parsed& version);

}  // namespace hashline
