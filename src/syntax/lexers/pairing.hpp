#pragma once

#include <span>

#include "scanner.hpp"

namespace hashline::syntax {

/// Adds the pairs that `marks` form to `lexed`, and a fault for each mark that is left over.
void pair_up(std::span<const Mark> marks, Lexed& lexed);

}  // namespace hashline::syntax
