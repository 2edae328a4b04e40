#pragma once

#include <vector>

#include "hashline/text/lines.hpp"

namespace hashline {

/// A set of lines, as sorted spans that neither touch nor overlap.
class LineSet {
 public:
  LineSet() = default;
  explicit LineSet(LineSpan span) { add(span); }

  /// Cheapest in file order.
  void add(LineSpan span);
  void add(const LineSet& other);
  bool contains(std::size_t line) const { return covers({line, line + 1}); }
  bool covers(LineSpan span) const;
  LineSet intersection(const LineSet& other) const;
  LineSet without(const LineSet& other) const;
  /// How many lines it holds.
  std::size_t size() const;
  /// From its first to its last line. It must not be empty.
  LineSpan extent() const { return {spans_.front().begin, spans_.back().end}; }

  bool empty() const { return spans_.empty(); }
  const std::vector<LineSpan>& spans() const { return spans_; }

 private:
  std::vector<LineSpan> spans_;
};

}  // namespace hashline
