#pragma once

#include "command.hpp"
#include "hashline/history/selector.hpp"

namespace hashline::cli {

/// `options`, then those that select edits.
std::vector<Option> with_selectors(std::vector<Option> options);

/// Operands before `--` name edits, and those after it paths.
Selector selector_of(Context& context);

}  // namespace hashline::cli
