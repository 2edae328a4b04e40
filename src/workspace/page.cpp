#include "hashline/workspace/page.hpp"

#include <algorithm>

#include "hashline/text/quote.hpp"

namespace hashline {
namespace {

constexpr std::size_t kClosingNotes = 500;
/// Clients limit lines too: the default page has fewer than 2,000.
constexpr std::size_t kLeastLineCost = 13;
constexpr std::size_t kHeaderMarks = 16;
constexpr std::size_t kClipMark = 40;
/// A line such as "@@ replaced lines 1-2 with lines 1-3", or a warning without its message.
constexpr std::size_t kRemark = 72;

std::size_t row_cost(const Excerpt& excerpt, std::size_t line, std::size_t longest_row) {
  const std::size_t marks = excerpt.format == RowFormat::hash ? 12 : 20;
  const std::size_t size = excerpt.version->lines().text(line).size();
  return marks + (size > longest_row ? longest_row + kClipMark : size);
}

/// Keeps the leading rows that `fits` accepts.
template <typename Fits>
void keep_while(Excerpt& excerpt, Fits fits) {
  LineSet kept;
  for (const LineSpan& span : excerpt.rows.spans()) {
    std::size_t end = span.begin;
    while (end < span.end && fits(end, end == span.begin)) ++end;
    kept.add({span.begin, end});
    if (end == span.end) continue;
    excerpt.left_out = {end, excerpt.rows.spans().back().end};
    break;
  }
  excerpt.rows = std::move(kept);
}

std::size_t header_cost(const Excerpt& excerpt) {
  return quote_path(excerpt.file.shown).size() + kHeaderMarks;
}

}  // namespace

Page::Page(std::size_t size)
    : room_(size == SIZE_MAX ? size : size - std::min(size, kClosingNotes)) {}

bool Page::take(std::size_t bytes) {
  if (room_ == SIZE_MAX) return true;
  bytes = std::max(bytes, kLeastLineCost);
  const bool fits = bytes <= room_;
  room_ = fits ? room_ - bytes : 0;
  return fits;
}

void Page::fit(Excerpt& excerpt, std::size_t longest_row) {
  if (room_ == SIZE_MAX) return;
  take(header_cost(excerpt));
  keep_while(excerpt, [&](std::size_t line, bool after_gap) {
    return take(row_cost(excerpt, line, longest_row) + (after_gap ? kLeastLineCost : 0));
  });
}

std::size_t longest_row_alone(std::size_t size) {
  return size == SIZE_MAX ? size : size / 4 * 3;
}

std::size_t longest_row_on_page(std::size_t size, const LineSet& rows) {
  return size == SIZE_MAX || rows.size() == 1 ? longest_row_alone(size) : kLongestRowOnPage;
}

void fit_answers(std::span<FileAnswer> answers, std::size_t page_size) {
  if (page_size == SIZE_MAX) return;
  Page page(page_size / 2);
  for (FileAnswer& answer : answers) {
    Excerpt& excerpt = answer.excerpt;
    page.take(header_cost(excerpt) + quote_path(answer.other_path).size() + kRemark);
    auto hunk = answer.hunks.begin();
    keep_while(excerpt, [&](std::size_t line, bool after_gap) {
      std::size_t cost = row_cost(excerpt, line, kLongestRowInPassing);
      for (; hunk != answer.hunks.end() && hunk->after.begin <= line + 1; ++hunk) cost += kRemark;
      return page.take(cost + (after_gap ? kLeastLineCost : 0));
    });
    page.take(static_cast<std::size_t>(answer.hunks.end() - hunk) * kRemark);
    for (const Warning& warning : answer.warnings) page.take(warning.message.size() + kRemark);
  }
}

void fit_problems(std::span<Problem> problems, std::size_t page_size) {
  if (page_size == SIZE_MAX) return;
  Page page(page_size / 2);
  for (Problem& problem : problems) {
    page.take(quote_path(problem.path).size() + one_line(problem.error.what()).size() +
              problem.error.hint().size() + 4 * kRemark);
    if (problem.excerpt) page.fit(*problem.excerpt, kLongestRowInPassing);
  }
}

}  // namespace hashline
