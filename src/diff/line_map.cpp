#include "hashline/diff/line_map.hpp"

#include <algorithm>

namespace hashline {

LineMap LineMap::around(std::span<const Hunk> hunks, std::size_t from_size) {
  LineMap map(from_size, 0);
  Hunk last;
  for (const Hunk& hunk : hunks) {
    map.append({last.before.end, last.after.end, hunk.before.begin - last.before.end});
    last = hunk;
  }
  map.append({last.before.end, last.after.end, from_size - last.before.end});
  map.to_size_ = last.after.end + from_size - last.before.end;
  return map;
}

void LineMap::append(Run run) {
  if (run.size == 0) return;
  if (!runs_.empty()) {
    Run& last = runs_.back();
    if (last.from + last.size == run.from && last.to + last.size == run.to) {
      last.size += run.size;
      return;
    }
  }
  runs_.push_back(run);
}

std::optional<std::size_t> LineMap::line(std::size_t from) const {
  const auto mapped = span({from, from + 1});
  return mapped ? std::optional(mapped->begin) : std::nullopt;
}

std::optional<LineSpan> LineMap::span(LineSpan from) const {
  const auto next = std::ranges::upper_bound(runs_, from.begin, {}, &Run::from);
  if (next == runs_.begin()) return std::nullopt;
  const Run& run = *std::prev(next);
  if (from.end > run.from + run.size) return std::nullopt;
  const std::size_t begin = run.to + from.begin - run.from;
  return LineSpan{begin, begin + from.size()};
}

LineSet LineMap::lines(const LineSet& from) const {
  LineSet mapped;
  for (const Run& run : runs_) mapped.add({run.from, run.from + run.size});
  LineSet to;
  auto run = runs_.begin();
  const LineSet both = mapped.intersection(from);
  for (const LineSpan& span : both.spans()) {
    for (std::size_t begin = span.begin; begin < span.end;) {
      while (run->from + run->size <= begin) ++run;
      const std::size_t end = std::min(span.end, run->from + run->size);
      to.add({run->to + begin - run->from, run->to + end - run->from});
      begin = end;
    }
  }
  return to;
}

Hunk LineMap::stretch_at(std::size_t gap) const {
  const auto next = std::ranges::lower_bound(runs_, gap, {}, &Run::from);
  const Run above = next == runs_.begin() ? Run{} : *std::prev(next);
  if (gap < above.from + above.size) {
    const std::size_t to = above.to + gap - above.from;
    return {{gap, gap}, {to, to}};
  }
  const Run below = next == runs_.end() ? Run{from_size_, to_size_, 0} : *next;
  return {{above.from + above.size, below.from}, {above.to + above.size, below.to}};
}

LineSpan LineMap::region(LineSpan from) const {
  if (from.empty()) return stretch_at(from.begin).after;
  const auto last = line(from.end - 1);
  return {line(from.begin).value_or(stretch_at(from.begin).after.begin),
          last ? *last + 1 : stretch_at(from.end).after.end};
}

std::vector<Hunk> LineMap::hunks() const {
  std::vector<Hunk> hunks;
  Run last;
  const auto add_before = [&](const Run& run) {
    const Hunk hunk{{last.from + last.size, run.from}, {last.to + last.size, run.to}};
    if (!hunk.before.empty() || !hunk.after.empty()) hunks.push_back(hunk);
    last = run;
  };
  std::ranges::for_each(runs_, add_before);
  add_before({from_size_, to_size_, 0});
  return hunks;
}

LineMap LineMap::inverse() const {
  LineMap back(to_size_, from_size_);
  for (const Run& run : runs_) back.append({run.to, run.from, run.size});
  return back;
}

LineMap LineMap::then(const LineMap& next) const {
  LineMap both(from_size_, next.to_size_);
  auto first = runs_.begin();
  auto second = next.runs_.begin();
  while (first != runs_.end() && second != next.runs_.end()) {
    const std::size_t begin = std::max(first->to, second->from);
    const std::size_t end = std::min(first->to + first->size, second->from + second->size);
    if (begin < end) {
      both.append(
          {first->from + begin - first->to, second->to + begin - second->from, end - begin});
    }
    ++(first->to + first->size == end ? first : second);
  }
  return both;
}

LineMap LineMap::with(std::vector<Run> more) const {
  more.insert(more.end(), runs_.begin(), runs_.end());
  std::ranges::sort(more, {}, &Run::from);
  LineMap all(from_size_, to_size_);
  for (const Run& run : more) all.append(run);
  return all;
}

}  // namespace hashline
