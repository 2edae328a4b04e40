#include "hashline/text/line_set.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>

namespace hashline {

void LineSet::add(LineSpan span) {
  if (span.begin >= span.end) return;
  if (spans_.empty() || spans_.back().end < span.begin) return spans_.push_back(span);
  const auto first = std::ranges::lower_bound(spans_, span.begin, {}, &LineSpan::end);
  const auto last = std::ranges::upper_bound(spans_, span.end, {}, &LineSpan::begin);
  if (first != last) {
    span = {std::min(span.begin, first->begin), std::max(span.end, std::prev(last)->end)};
  }
  spans_.insert(spans_.erase(first, last), span);
}

void LineSet::add(const LineSet& other) {
  // In file order, so that many spans cost no more each than a few.
  std::vector<LineSpan> all;
  std::ranges::merge(spans_, other.spans_, std::back_inserter(all), {}, &LineSpan::begin,
                     &LineSpan::begin);
  spans_.clear();
  for (const LineSpan& span : all) add(span);
}

bool LineSet::covers(LineSpan span) const {
  const auto holder = std::ranges::lower_bound(spans_, span.end, {}, &LineSpan::end);
  return span.empty() || (holder != spans_.end() && holder->begin <= span.begin);
}

LineSet LineSet::intersection(const LineSet& other) const {
  LineSet both;
  auto mine = spans_.begin();
  auto theirs = other.spans_.begin();
  while (mine != spans_.end() && theirs != other.spans_.end()) {
    both.add({std::max(mine->begin, theirs->begin), std::min(mine->end, theirs->end)});
    ++(mine->end < theirs->end ? mine : theirs);
  }
  return both;
}

LineSet LineSet::without(const LineSet& other) const {
  LineSet outside;
  std::size_t begin = 0;
  for (const LineSpan& span : other.spans_) {
    outside.add({begin, span.begin});
    begin = span.end;
  }
  outside.add({begin, SIZE_MAX});
  return intersection(outside);
}

std::size_t LineSet::size() const {
  std::size_t count = 0;
  for (const LineSpan& span : spans_) count += span.size();
  return count;
}

}  // namespace hashline
