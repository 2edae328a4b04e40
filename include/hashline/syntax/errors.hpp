#pragma once

#include <optional>
#include <span>

#include "hashline/syntax/tree.hpp"

namespace hashline {

/// A version of a file with its parse.
struct Parsed {
  const SyntaxTree& tree;
  const Lines& lines;
};

/// False proves that no edit added an error, with no need to parse the version before.
bool has_errors(const Parsed& version);

/// True proves that `splices` add no error that a parse can find, without a parse of either whole
/// version; false proves nothing. It is false at once for a language whose statements only its
/// parser can delimit.
bool provably_adds_no_error(const Language& language, const Lines& before, const Lines& after,
                            std::span<const Splice> splices);

/// The line in `after` of the first syntax error that `splices` added. Grammars are imperfect, so
/// errors that `before` had already do not count.
std::optional<std::size_t> first_added_error(const Parsed& before, const Parsed& after,
                                             std::span<const Splice> splices);

}  // namespace hashline
