#include "weave_match.hpp"

#include <algorithm>

#include "hashline/diff/diff.hpp"

namespace hashline {
namespace {

/// For a line that the user added or removed. Taking or leaving an edit's line costs 1.
int cost_by_hand(std::string_view text) {
  return has_word(text) ? 30 : 10;
}

}  // namespace

Matcher::Matcher(const Weave& weave, View prior, const Lines& lines, Filter may_match)
    : weave_(weave),
      prior_(prior),
      may_match_(std::move(may_match)),
      matches_(lines.size(), kUnmatched) {
  for (std::size_t line = 0; line < lines.size(); ++line) texts_.push_back(lines.text(line));
}

void Matcher::match(Hunk range) {
  std::vector<std::size_t> pool;
  for (std::size_t index = range.before.begin; index < range.before.end; ++index) {
    if (may_match_(weave_.lines[index])) pool.push_back(index);
  }
  divide(pool, range.after, 0);
  drop_strays(range);
}

/// Amid changed lines, a bracket or a blank line would pair with any other, and an edit beside it
/// would land in the wrong place. So it has to be next to a line that says more.
void Matcher::drop_strays(Hunk range) {
  const auto is_unbroken = [&](std::size_t from, std::size_t to) {
    return std::ranges::none_of(
        std::span(weave_.lines).subspan(from, to - from),
        [&](const WeaveLine& line) { return line.in(prior_) && !line.has_edit(); });
  };
  for (std::size_t first = range.after.begin, end = 0; first < range.after.end; first = end) {
    end = first + 1;
    if (matches_[first] == kUnmatched) continue;
    while (end < range.after.end && matches_[end] != kUnmatched &&
           is_unbroken(matches_[end - 1] + 1, matches_[end]))
      ++end;
    const auto run = std::span(matches_).subspan(first, end - first);
    const auto says_more = [&](std::size_t index) {
      return has_word(weave_.lines[index].text) || weave_.lines[index].has_edit();
    };
    if (std::ranges::none_of(run, says_more) &&
        !(first == range.after.begin && is_unbroken(range.before.begin, run.front())) &&
        !(end == range.after.end && is_unbroken(run.back() + 1, range.before.end))) {
      std::ranges::fill(run, kUnmatched);
    }
  }
}

/// Weighing is quadratic, so a large range is first cut at lines that leave no doubt.
void Matcher::divide(Pool pool, LineSpan span, int depth) {
  constexpr std::size_t kMostPairs = 40'000;
  constexpr int kDeepest = 8;
  if (pool.empty() || span.empty()) return;
  if (pool.size() * span.size() <= kMostPairs) return weigh(pool, span);
  Texts known;
  for (const std::size_t index : pool) known.push_back(weave_.lines[index].text);
  const auto cuts = unique_pairs(known, std::span(texts_).subspan(span.begin, span.size()));
  if (cuts.empty() || depth == kDeepest) return diff(pool, span);
  std::size_t from = 0;
  std::size_t first = span.begin;
  for (const auto& [index, offset] : cuts) {
    divide(pool.subspan(from, index - from), {first, span.begin + offset}, depth + 1);
    matches_[span.begin + offset] = pool[index];
    from = index + 1;
    first = span.begin + offset + 1;
  }
  divide(pool.subspan(from), {first, span.end}, depth + 1);
}

/// For long runs of repeated lines: a plain diff, whose hunks are weighed where they are small.
void Matcher::diff(Pool pool, LineSpan span) {
  std::vector<std::size_t> held;
  std::string before;
  std::string after;
  for (std::size_t index = 0; index < pool.size(); ++index) {
    if (!weave_.lines[pool[index]].in(prior_)) continue;
    held.push_back(index);
    before.append(" ").append(weave_.lines[pool[index]].text) += " \n";
  }
  for (std::size_t line = span.begin; line < span.end; ++line) {
    after.append(" ").append(texts_[line]) += " \n";
  }
  std::vector<Hunk> hunks = diff_lines(Lines(before), Lines(after));
  hunks.push_back({{held.size(), held.size()}, {span.size(), span.size()}});
  Hunk last;
  for (const Hunk& hunk : hunks) {
    for (std::size_t step = 0; step < hunk.before.begin - last.before.end; ++step) {
      matches_[span.begin + last.after.end + step] = pool[held[last.before.end + step]];
    }
    const std::size_t from = hunk.before.begin == 0 ? 0 : held[hunk.before.begin - 1] + 1;
    const std::size_t to = hunk.before.end == held.size() ? pool.size() : held[hunk.before.end];
    if (to > from && !hunk.after.empty() && (to - from) * hunk.after.size() < 40'000) {
      weigh(pool.subspan(from, to - from),
            {span.begin + hunk.after.begin, span.begin + hunk.after.end});
    }
    last = hunk;
  }
}

/// `flips` says that the line is held where `prior` lacks it, or the reverse.
int Matcher::cost_of(Pool pool, std::size_t index, bool flips, bool last_flipped) const {
  const WeaveLine& line = weave_.lines[pool[index]];
  const bool plain = !line.has_edit() && line.in(prior_);
  int cost = !flips ? 0 : plain ? cost_by_hand(line.text) : 1;
  // An old version has none of the edits. Where it has one of two equal lines, that is the one
  // which an edit removed, so that the edit fits.
  if (flips && prior_ == View::scratch && line.in(prior_) && !plain)
    cost = cost_by_hand(line.text) + 3;
  // Alone, a bracket or a blank line that comes or goes is more likely the user's than an edit's.
  if (flips && !last_flipped && prior_ == View::worktree && line.has_edit() && !has_word(line.text))
    cost += 10;
  if (index == 0 || flips == last_flipped) return cost;
  const WeaveLine& above = weave_.lines[pool[index - 1]];
  const bool same_run = above.added_by == line.added_by && above.removed_by == line.removed_by &&
                        above.in(prior_) == line.in(prior_);
  // A lone bracket that the user types or deletes is not one out of an edit's run of lines.
  if (same_run) cost += plain || prior_ == View::scratch ? 2 : 12;
  return cost;
}

void Matcher::weigh(Pool pool, LineSpan span) {
  enum Move { pair, skip, type };
  // The least cost of the rest, from a place in the pool and one in the version.
  std::vector<int> table((pool.size() + 1) * (span.size() + 1) * 2);
  const auto rest = [&](std::size_t index, std::size_t offset, bool flipped) -> int& {
    return table[(index * (span.size() + 1) + offset) * 2 + (flipped ? 1 : 0)];
  };
  struct Row {
    std::array<int, 2> pair;
    std::array<int, 2> skip;
    bool held;
    bool amid_edit;
  };
  std::vector<Row> rows(pool.size() + 1);
  for (std::size_t index = 0; index < pool.size(); ++index) {
    const WeaveLine& line = weave_.lines[pool[index]];
    const bool held = line.in(prior_);
    rows[index] = {
        {cost_of(pool, index, !held, false), cost_of(pool, index, !held, true)},
        {cost_of(pool, index, held, false), cost_of(pool, index, held, true)},
        held,
        index > 0 && line.added_by != 0 && weave_.lines[pool[index - 1]].added_by == line.added_by};
  }
  std::vector<int> typing;
  for (std::size_t line = span.begin; line < span.end; ++line) {
    typing.push_back(cost_by_hand(texts_[line]));
  }
  const auto costs = [&](std::size_t index, std::size_t offset, bool flipped) {
    std::array<int, 3> by_move{INT32_MAX, INT32_MAX, INT32_MAX};
    const Row& row = rows[index];
    if (offset < span.size()) {
      by_move[type] = typing[offset] + (row.amid_edit ? 1 : 0) + rest(index, offset + 1, flipped);
    }
    if (index == pool.size()) return by_move;
    by_move[skip] = row.skip[flipped ? 1 : 0] + rest(index + 1, offset, row.held);
    if (offset < span.size() && weave_.lines[pool[index]].text == texts_[span.begin + offset]) {
      by_move[pair] = row.pair[flipped ? 1 : 0] + rest(index + 1, offset + 1, !row.held);
    }
    return by_move;
  };
  for (std::size_t index = pool.size() + 1; index-- > 0;) {
    for (std::size_t offset = span.size() + (index < pool.size() ? 1 : 0); offset-- > 0;) {
      for (const bool flipped : {false, true}) {
        rest(index, offset, flipped) = std::ranges::min(costs(index, offset, flipped));
      }
    }
  }

  // For each line of the pool, its place in the version, with ties settled in this order.
  const auto walk = [&](std::array<Move, 3> order) {
    Matches places(pool.size(), kUnmatched);
    bool flipped = false;
    for (std::size_t index = 0, offset = 0; index < pool.size() && offset < span.size();) {
      const std::array<int, 3> by_move = costs(index, offset, flipped);
      const Move move = std::ranges::min(order, {}, [&](Move one) { return by_move.at(one); });
      if (move == pair) places[index] = offset;
      if (move != type) flipped = rows[index++].held == (move == skip);
      if (move != skip) ++offset;
    }
    return places;
  };
  const Matches early = walk({pair, skip, type});
  const Matches late = walk({type, skip, pair});
  for (std::size_t index = 0; index < pool.size(); ++index) {
    if (early[index] == kUnmatched) continue;
    matches_[span.begin + early[index]] = pool[index];
    const WeaveLine& line = weave_.lines[pool[index]];
    if (line.added_by == 0 || late[index] == early[index] || late[index] == kUnmatched) continue;
    // A copy right beside the edit makes no difference. One that is set off by other lines does.
    const auto size = static_cast<std::size_t>(std::ranges::count(
        pool, line.added_by, [&](std::size_t at) { return weave_.lines[at].added_by; }));
    if (has_word(line.text) && late[index] > early[index] + size) {
      ambiguous_.push_back(line.added_by);
    }
  }
}

}  // namespace hashline
