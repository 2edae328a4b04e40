#pragma once

#include <cstddef>
#include <span>

#include "hashline/workspace/results.hpp"

// A client cuts an answer that is too long, and the agent never sees the rest. So operations choose
// the rows that fit before they note any as shown.

namespace hashline {

/// Where rows are clipped, in bytes. Answers and refusals show them only to be recognised.
inline constexpr std::size_t kLongestRowInPassing = 400;
inline constexpr std::size_t kLongestRowOnPage = 2000;
inline constexpr std::size_t kLongestSignature = 120;
inline constexpr std::size_t kDeepestIndent = 16;

/// The room left in one answer, by estimates that are never below what the renderers print.
class Page {
 public:
  /// `SIZE_MAX` for no limit. Some of `size` is set aside for closing notes.
  explicit Page(std::size_t size);

  /// Takes room for one line of output. Once that has failed, the page is full.
  bool take(std::size_t bytes);
  /// Takes room for the header and the leading rows, and moves the others to `left_out`.
  void fit(Excerpt& excerpt, std::size_t longest_row);

 private:
  std::size_t room_;
};

/// Where a page of `size` bytes clips a line that is read alone, which may fill most of it.
std::size_t longest_row_alone(std::size_t size);
/// Where it clips `rows`.
std::size_t longest_row_on_page(std::size_t size, const LineSet& rows);

/// These give half of a page to rows. The rest is for what else the answer says.
void fit_answers(std::span<FileAnswer> answers, std::size_t page_size);
void fit_problems(std::span<Problem> problems, std::size_t page_size);

}  // namespace hashline
