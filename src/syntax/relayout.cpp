#include "hashline/syntax/relayout.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <unordered_map>

#include "hashline/text/strings.hpp"
#include "lexer.hpp"
#include "tokens.hpp"
#include "words.hpp"

// A diff of tokens would match pieces of a new line with pieces of its neighbours. So this aligns
// whole groups: it finds where one could start, and keeps the chain that holds the most tokens.

namespace hashline {
namespace {

using syntax::Token;
using syntax::Tokens;
using Role = Token::Role;

/// Up to this many pairs of lines, every pair is tried as the start of a group.
constexpr std::size_t kMaxPairs = 40'000;
/// Above that, only pairs that start with the same tokens, this many.
constexpr std::size_t kKeyTokens = 8;
/// One token counts for more than all that breaks ties between chains.
constexpr std::size_t kTokenScore = 1U << 20U;
constexpr int kMaxSplits = 4;
/// Bounds the work on repetitive text. What is left over counts as content.
constexpr std::size_t kStepsPerToken = 200;
constexpr std::size_t kFreeSteps = 1'000'000;

/// Reads one side's tokens from the start of `span` on.
class Cursor {
 public:
  Cursor(const Tokens& tokens, LineSpan span)
      : list_(tokens.list),
        begin_(tokens.before_line[span.begin]),
        end_(tokens.before_line[span.end]),
        at_(begin_) {}

  bool done() const { return at_ == end_; }
  const Token& token() const { return list_[at_]; }
  bool is(Role role) const { return !done() && token().role == role; }
  bool is_at_margin() const {
    return !done() && token().kind == Token::Kind::statement && token().text.empty();
  }
  std::size_t taken() const { return at_ - begin_; }
  LineSpan lines() const { return {list_[begin_].line, list_[at_ - 1].line + std::size_t{1}}; }

  void take() { ++at_; }
  /// Passes over a token that the other side lacks.
  void drop() {
    if (is(Role::opens_wrap)) closers_.push_back(token().closer);
    ++at_;
  }
  /// Passes over the closer of a dropped opener.
  bool drop_closer() {
    if (done() || closers_.empty() || closers_.back() != at_) return false;
    closers_.pop_back();
    ++at_;
    return true;
  }

  bool can_end_group() const {
    return taken() > 0 && closers_.empty() && (done() || token().line != list_[at_ - 1].line);
  }
  /// Whether the rest of the next token's line is optional, as a lone comma is.
  bool sees_optional_line() const {
    std::size_t at = at_;
    while (at < end_ && list_[at].line == token().line && list_[at].role == Role::optional) ++at;
    return at > at_ && (at == end_ || list_[at].line != token().line);
  }
  /// How many times the next token comes in a row, up to a few.
  std::size_t repeats() const {
    std::size_t count = 1;
    while (count < 8 && at_ + count < end_ && list_[at_ + count].same_as(token())) ++count;
    return count;
  }

 private:
  const std::vector<Token>& list_;
  std::size_t begin_;
  std::size_t end_;
  std::size_t at_;
  std::vector<std::uint32_t> closers_;
};

struct Candidate {
  LayoutGroup group;
  std::size_t tokens = 0;
};

class Aligner {
 public:
  Aligner(const Tokens& before, const Tokens& after, Hunk window)
      : before_(before),
        after_(after),
        steps_(kFreeSteps +
               kStepsPerToken * (count(before, window.before) + count(after, window.after))) {}

  /// Appends the groups with tokens.
  void align(Hunk window, int splits, std::vector<LayoutGroup>& groups) {
    while (const std::optional<Candidate> first = group_at(window)) {
      groups.push_back(first->group);
      window = rest_after(first->group.lines, window);
    }
    const bool is_small = window.before.size() * window.after.size() <= kMaxPairs;
    const std::vector<LayoutGroup> chain = best_chain(candidates(window, is_small), window);
    const bool refines = !is_small && !chain.empty() && splits < kMaxSplits;
    for (const LayoutGroup& group : chain) {
      if (refines) align(gap_before(group.lines, window), splits + 1, groups);
      groups.push_back(group);
      window = rest_after(group.lines, window);
    }
    if (refines) align(window, splits + 1, groups);
  }

  static Hunk gap_before(Hunk lines, Hunk window) {
    return {{window.before.begin, lines.before.begin}, {window.after.begin, lines.after.begin}};
  }
  static Hunk rest_after(Hunk lines, Hunk window) {
    return {{lines.before.end, window.before.end}, {lines.after.end, window.after.end}};
  }
  static std::size_t count(const Tokens& tokens, LineSpan span) {
    return tokens.before_line[span.end] - tokens.before_line[span.begin];
  }

 private:
  /// The group that starts with the first token on each side of `window`, if there is one.
  std::optional<Candidate> group_at(Hunk window) {
    Cursor old(before_, window.before);
    Cursor now(after_, window.after);
    Candidate found;
    found.group.at_margin = old.is_at_margin() && now.is_at_margin();
    for (; steps_ > 0; --steps_) {
      if (old.drop_closer() || now.drop_closer()) continue;
      const bool same = !old.done() && !now.done() && old.token().same_as(now.token());
      if (old.can_end_group() && now.can_end_group()) {
        if (same || (!old.sees_optional_line() && !now.sees_optional_line())) {
          found.group.lines = {old.lines(), now.lines()};
          return found;
        }
        (old.sees_optional_line() ? old : now).drop();
      } else if (same && !drop_outer_wrap(old, now) && !drop_outer_wrap(now, old)) {
        found.group.reindents |=
            old.token().kind == Token::Kind::statement && old.token().text != now.token().text;
        ++found.tokens;
        old.take();
        now.take();
      } else if (!same && !drop_either(old, now)) {
        break;
      }
    }
    return std::nullopt;
  }

  /// Of `((a + b) * c)` and `(a + b) * c`, the first brackets are not each other's.
  static bool drop_outer_wrap(Cursor& side, const Cursor& other) {
    if (!side.is(Role::opens_wrap) || side.repeats() <= other.repeats()) return false;
    side.drop();
    return true;
  }

  static bool drop_either(Cursor& old, Cursor& now) {
    for (const Role role : {Role::optional, Role::opens_wrap}) {
      // A side that could end the group goes on to its next line only if it must.
      for (Cursor* side : old.can_end_group() ? std::array{&now, &old} : std::array{&old, &now}) {
        if (!side->is(role)) continue;
        side->drop();
        return true;
      }
    }
    return false;
  }

  /// The lines of `span` that have tokens, by a hash of the next `length` required ones.
  static std::unordered_map<std::size_t, std::vector<std::size_t>> starts(const Tokens& tokens,
                                                                          LineSpan span,
                                                                          std::size_t length) {
    std::unordered_map<std::size_t, std::vector<std::size_t>> lines;
    for (std::size_t line = span.begin; line < span.end; ++line) {
      if (count(tokens, {line, line + 1}) == 0) continue;
      std::size_t key = 0;
      Cursor cursor(tokens, {line, span.end});
      for (std::size_t left = length; left > 0 && !cursor.done() && cursor.taken() < 4 * length;
           cursor.take()) {
        const Token& token = cursor.token();
        if (token.role != Role::required || token.kind == Token::Kind::statement) continue;
        key = key * 31 + std::hash<std::string_view>()(token.text);
        --left;
      }
      lines[key].push_back(line);
    }
    return lines;
  }

  std::vector<Candidate> candidates(Hunk window, bool is_small) {
    std::vector<Candidate> found;
    if (window.before.empty() || window.after.empty()) return found;
    const auto add = [&](std::size_t old, std::size_t now) {
      const auto candidate = group_at({{old, window.before.end}, {now, window.after.end}});
      if (candidate) found.push_back(*candidate);
    };
    auto new_starts = starts(after_, window.after, is_small ? 0 : kKeyTokens);
    for (const auto& [key, olds] : starts(before_, window.before, is_small ? 0 : kKeyTokens)) {
      const std::vector<std::size_t>& news = new_starts[key];
      if (is_small) {
        for (const std::size_t old : olds) {
          for (const std::size_t now : news) add(old, now);
        }
        continue;
      }
      // Lines that start alike are paired in order, from each end.
      for (std::size_t index = 0; index < std::min(olds.size(), news.size()); ++index) {
        add(olds[index], news[index]);
        if (olds.size() != news.size())
          add(olds[olds.size() - 1 - index], news[news.size() - 1 - index]);
      }
    }
    return found;
  }

  /// The candidates, in order on both sides, that hold the most tokens. Among equals, such as two
  /// closing braces, one that adjoins the group before it wins, or else one that ends the window.
  std::vector<LayoutGroup> best_chain(std::vector<Candidate> all, Hunk window) const {
    using Place = std::pair<std::size_t, std::size_t>;
    /// A chain's score, and one more than the index of its last candidate.
    using Chain = std::pair<std::size_t, std::size_t>;
    const auto place = [&](std::size_t old, std::size_t now) {
      return Place(before_.before_line[old], after_.before_line[now]);
    };
    std::ranges::sort(all, {}, [](const Candidate& candidate) {
      return Place(candidate.group.lines.before.begin, candidate.group.lines.after.begin);
    });
    std::vector<std::size_t> previous(all.size());
    // Chains by where they end. `passed` has those that end before the current old line, by their
    // new end, and only where a later end has a higher score.
    std::map<Place, Chain> ahead;
    std::map<std::size_t, Chain> passed{{0, {0, 0}}};
    Chain best;
    auto unpassed = Place(0, 0);
    for (std::size_t index = 0; index < all.size(); ++index) {
      const Hunk lines = all[index].group.lines;
      const Place begin = place(lines.before.begin, lines.after.begin);
      for (auto it = ahead.lower_bound(unpassed);
           it != ahead.end() && it->first.first <= begin.first; ++it) {
        if (std::prev(passed.upper_bound(it->first.second))->second >= it->second) continue;
        auto later = std::next(passed.insert_or_assign(it->first.second, it->second).first);
        while (later != passed.end() && later->second <= it->second) later = passed.erase(later);
      }
      unpassed = {begin.first + 1, 0};
      Chain chain = std::prev(passed.upper_bound(begin.second))->second;
      if (const auto adjoining = ahead.find(begin); adjoining != ahead.end()) {
        chain = std::max(chain, {adjoining->second.first + 2, adjoining->second.second});
      }
      previous[index] = chain.second;
      const Place end = place(lines.before.end, lines.after.end);
      const bool ends_window = end == place(window.before.end, window.after.end);
      chain = {chain.first + kTokenScore * all[index].tokens + (ends_window ? 1 : 0), index + 1};
      ahead[end] = std::max(ahead[end], chain);
      best = std::max(best, chain);
    }
    std::vector<LayoutGroup> groups;
    for (std::size_t last = best.second; last > 0; last = previous[last - 1]) {
      groups.push_back(all[last - 1].group);
    }
    std::ranges::reverse(groups);
    return groups;
  }

  const Tokens& before_;
  const Tokens& after_;
  std::size_t steps_;
};

/// Appends a group for each blank line at the two ends of `gap`.
void add_blank_lines(const Tokens& before, const Tokens& after, Hunk gap,
                     std::vector<LayoutGroup>& groups) {
  std::vector<LayoutGroup> last;
  const auto take = [&](bool at_start, std::size_t olds, std::size_t news) {
    const auto edge = [&](LineSpan span, std::size_t size) {
      return at_start ? LineSpan{span.begin, span.begin + size}
                      : LineSpan{span.end - size, span.end};
    };
    while (gap.before.size() >= olds && gap.after.size() >= news) {
      const Hunk lines{edge(gap.before, olds), edge(gap.after, news)};
      if (Aligner::count(before, lines.before) + Aligner::count(after, lines.after) > 0) break;
      (at_start ? groups : last).push_back({.lines = lines, .has_tokens = false});
      gap = at_start ? Aligner::rest_after(lines, gap) : Aligner::gap_before(lines, gap);
    }
  };
  for (const auto& [olds, news] : {std::pair(1, 1), {1, 0}, {0, 1}}) {
    take(true, olds, news);
    take(false, olds, news);
  }
  groups.insert(groups.end(), last.rbegin(), last.rend());
}

}  // namespace

bool is_sorted_import(std::string_view path, std::string_view line) {
  const Language* language = language_for(path);
  const std::string_view name = language != nullptr ? language_name(*language) : "";
  line = trim(line);
  if (name == "Go") {
    // A path, perhaps after a name for it.
    const std::size_t quote = line.find('"');
    const std::string_view alias = trim(line.substr(0, quote));
    return quote != line.npos && line.find('"', quote + 1) == line.size() - 1 &&
           alias != "return" && std::ranges::all_of(alias, syntax::is_name_byte);
  }
  if (name == "Rust") {
    if (line.starts_with("pub ")) line.remove_prefix(4);
    return (line.starts_with("use ") || line.starts_with("mod ")) && line.ends_with(';');
  }
  return syntax::Words("C C++").has(name) && line.starts_with("#include");
}

struct LayoutComparison::Sides {
  Tokens before;
  Tokens after;
};

LayoutComparison::LayoutComparison(std::string_view path, const Lines& before, const Lines& after)
    : sides_(new Sides{syntax::tokenize(path, before), syntax::tokenize(path, after)}) {}

LayoutComparison::~LayoutComparison() = default;

std::vector<LayoutGroup> LayoutComparison::groups(Hunk window) const {
  const auto& [before, after] = *sides_;
  std::vector<LayoutGroup> with_tokens;
  Aligner(before, after, window).align(window, 0, with_tokens);
  std::vector<LayoutGroup> groups;
  for (const LayoutGroup& group : with_tokens) {
    add_blank_lines(before, after, Aligner::gap_before(group.lines, window), groups);
    groups.push_back(group);
    window = Aligner::rest_after(group.lines, window);
  }
  add_blank_lines(before, after, window, groups);
  return groups;
}

}  // namespace hashline
