#pragma once

#include <optional>
#include <span>
#include <string>

#include "hashline/text/splice.hpp"
#include "language_row.hpp"

// A stand-in is a short text that parses without error only if `splices`, of which there is at
// least one, add no error to the whole file. Nothing means that none could be made.

namespace hashline::syntax {

std::optional<std::string> stand_in_by_indentation(const Lines& before, const Lines& after,
                                                   std::span<const Splice> splices);

std::optional<std::string> stand_in_by_braces(Lexis lexis, const Lines& before, const Lines& after,
                                              std::span<const Splice> splices);

}  // namespace hashline::syntax
