#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "hashline/syntax/block.hpp"
#include "hashline/text/format.hpp"

namespace hashline {

/// A text with its lines and its parse.
struct Sample {
  Sample(std::string_view path, std::string contents)
      : text(std::move(contents)),
        lines(text),
        tree(SyntaxTree::parse(*language_for(path), lines).value()) {}
  Sample(const Sample&) = delete;

  /// The block at `line`, all counted from 1: "2-4", "2-4 from 1" if a deletion starts earlier,
  /// "no", or "no, use 2-4".
  std::string block(std::size_t line) const {
    const auto found = find_block(tree, lines, line - 1);
    if (const NoBlock* refusal = std::get_if<NoBlock>(&found)) {
      if (!refusal->range) return "no";
      return formatted("no, use {}-{}", refusal->range->begin + 1, refusal->range->end);
    }
    const auto [replaced, deleted] = std::get<Block>(found);
    EXPECT_EQ(replaced.end, deleted.end);
    const std::string span = formatted("{}-{}", replaced.begin + 1, replaced.end);
    return replaced == deleted ? span : formatted("{} from {}", span, deleted.begin + 1);
  }

  const std::string text;
  const Lines lines;
  const SyntaxTree tree;
};

inline std::string repeated(std::string_view piece, std::size_t times) {
  std::string text;
  for (std::size_t count = 0; count < times; ++count) text += piece;
  return text;
}

/// Checks `marked`, a text in which a line may end with "  @@ " and what `Sample::block` must say
/// of it. It is tried with LF, with CRLF, with a BOM and without its final newline.
inline void expect_blocks(std::string_view path, std::string_view marked) {
  constexpr std::string_view kMark = "  @@ ";
  const Lines rows(marked.substr(marked.starts_with('\n') ? 1 : 0));
  ASSERT_NE(marked.find(kMark), std::string_view::npos) << path;
  for (const auto& [bom, end, open] : {std::tuple{std::string_view(), "\n", false},
                                       {"", "\r\n", false},
                                       {kUtf8Bom, "\n", false},
                                       {"", "\n", true}}) {
    std::string text(bom);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      text.append(rows.text(row).substr(0, rows.text(row).find(kMark)));
      if (!open || row + 1 < rows.size()) text.append(end);
    }
    const Sample sample(path, text);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const std::size_t mark = rows.text(row).find(kMark);
      if (mark == std::string_view::npos) continue;
      EXPECT_EQ(sample.block(row + 1), rows.text(row).substr(mark + kMark.size()))
          << path << ":" << row + 1 << " in " << testing::PrintToString(text.substr(0, 30));
    }
    if (testing::Test::HasFailure()) return;
  }
}

}  // namespace hashline
