#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hashline/text/splice.hpp"

// Diffs of buffers, by libgit2. The library is loaded on first use, which takes milliseconds.

namespace hashline {

/// From the first to the last line whose text differs. It needs no library.
Hunk outer_difference(const Lines& before, const Lines& after);

/// Where the lines' text differs. Line ends and a BOM are not compared.
std::vector<Hunk> diff_lines(const Lines& before, const Lines& after);

/// How many lines that diff removes and adds.
std::size_t lines_apart(const Lines& before, const Lines& after);

/// The hunks of a unified diff, without file headers. For excerpts, `skipped` says how many lines
/// of each version precede them.
struct SkippedLines {
  std::size_t before = 0;
  std::size_t after = 0;
};
std::string unified_hunks(std::string_view before, std::string_view after,
                          SkippedLines skipped = {});

}  // namespace hashline
