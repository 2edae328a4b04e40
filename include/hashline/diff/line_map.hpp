#pragma once

#include <optional>
#include <span>
#include <vector>

#include "hashline/text/line_set.hpp"
#include "hashline/text/splice.hpp"

namespace hashline {

/// Which lines of one version are, beyond doubt, which lines of another. Order is kept.
class LineMap {
 public:
  struct Run {
    std::size_t from = 0;
    std::size_t to = 0;
    std::size_t size = 0;
  };

  /// A map of no line, between versions of these many lines.
  LineMap(std::size_t from_size, std::size_t to_size) : from_size_(from_size), to_size_(to_size) {}
  /// Every line outside `hunks`.
  static LineMap around(std::span<const Hunk> hunks, std::size_t from_size);

  /// Adds lines that follow all those mapped so far.
  void append(Run run);

  std::optional<std::size_t> line(std::size_t from) const;
  /// Where all of `from`, which is not empty, stands with nothing in between.
  std::optional<LineSpan> span(LineSpan from) const;
  /// Where those of `from` stand that are mapped.
  LineSet lines(const LineSet& from) const;

  /// The unmapped stretch of both versions that touches the gap before line `gap`. Both sides are
  /// empty where the lines around the gap are still neighbours.
  Hunk stretch_at(std::size_t gap) const;
  /// What stands where `from` stood, changed or not.
  LineSpan region(LineSpan from) const;

  const std::vector<Run>& runs() const { return runs_; }
  /// The unmapped stretches.
  std::vector<Hunk> hunks() const;
  LineMap inverse() const;
  /// This map, then `next`.
  LineMap then(const LineMap& next) const;
  /// This map with `more`, which must fit between its runs.
  LineMap with(std::vector<Run> more) const;

 private:
  std::size_t from_size_;
  std::size_t to_size_;
  std::vector<Run> runs_;
};

}  // namespace hashline
