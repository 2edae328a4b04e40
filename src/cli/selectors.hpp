#pragma once

#include "command.hpp"
#include "hashline/history/selector.hpp"

namespace hashline::cli {

/// `options`, then those that select edits.
std::vector<Option> with_selectors(std::vector<Option> options);

/// Whether a path may stand before `--`. A word that could be an ID is then one, unless a file has
/// that name.
enum class BarePaths { refused, taken };

/// Operands before `--` name edits, and those after it paths.
Selector selector_of(Context& context, BarePaths bare_paths = BarePaths::refused);

}  // namespace hashline::cli
