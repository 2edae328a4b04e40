#include "hashline/patch/near_miss.hpp"

#include <algorithm>
#include <iterator>

#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

// docs/reliability.md has the rates that these thresholds give on real changes.

namespace hashline {
namespace {

constexpr std::size_t kLeastLinesSaved = 10;
constexpr double kLeastSimilarity = 0.45;
constexpr double kLeastLead = 0.25;
constexpr std::size_t kMostLinesCompared = 8;
constexpr std::size_t kMostBytesCompared = 400;

using Bigrams = std::vector<std::string_view>;

Bigrams bigrams_of(std::string_view line) {
  line = trim(line).substr(0, kMostBytesCompared);
  Bigrams pairs;
  for (std::size_t at = 0; at + 1 < line.size(); ++at) pairs.push_back(line.substr(at, 2));
  std::ranges::sort(pairs);
  return pairs;
}

/// How much an old line is like the most similar of an edit's first new lines, from 0 to 1.
class Likeness {
 public:
  explicit Likeness(const LineList& content) {
    for (const std::string_view line :
         content.first(std::min(content.size(), kMostLinesCompared))) {
      new_lines_.push_back(bigrams_of(line));
    }
  }

  double of(std::string_view line) const {
    const Bigrams old_line = bigrams_of(line);
    double best = 0;
    for (const Bigrams& new_line : new_lines_) {
      Bigrams shared;
      std::ranges::set_intersection(old_line, new_line, std::back_inserter(shared));
      if (shared.empty()) continue;
      best = std::max(best, 2.0 * static_cast<double>(shared.size()) /
                                static_cast<double>(old_line.size() + new_line.size()));
    }
    return best;
  }

 private:
  std::vector<Bigrams> new_lines_;
};

/// The digits that may be mistyped: those of a bare anchor, or of a number in quotes, which is what
/// an anchor turns into when its only letter is wrong.
std::optional<Anchor> digits_of(const Position& position) {
  if (position.anchor) return position.number ? std::nullopt : position.anchor;
  const std::string number = position.shown();
  const std::optional<std::uint64_t> value = parse_number(number, 16);
  if (!position.quoted || !value || number.size() < 4 || number.size() > 8) return std::nullopt;
  return Anchor{static_cast<std::uint32_t>(*value), static_cast<std::uint32_t>(number.size())};
}

class Check {
 public:
  Check(const Edit& edit, const ResolvedEdit& resolved, Locator& locator)
      : edit_(edit), resolved_(resolved), locator_(locator), lines_(locator.version().lines()) {}

  void run() {
    const LineSpan named = resolved_.named;
    check_number(edit_.first, named.begin);
    check_number(edit_.last, named.end - 1);
    if (edit_.kind != Edit::Kind::range && edit_.kind != Edit::Kind::block) return;
    if (named.size() == 1) return check_line();
    if (named.size() <= std::max(2 * edit_.lines.size(), kLeastLinesSaved)) return;
    const auto is_far_shorter = [&](std::size_t first, std::size_t last) {
      const std::size_t size = last + 1 - first;
      return first <= last && 2 * size <= named.size() && size + kLeastLinesSaved <= named.size();
    };
    const std::string why = formatted("so that {} would give way to {}",
                                      counted(named.size(), "line"), edit_.lines.size());
    refuse_if(edit_.last, named.end - 1, why,
              [&](std::size_t line) { return is_far_shorter(named.begin, line); });
    refuse_if(edit_.first, named.begin, why,
              [&](std::size_t line) { return is_far_shorter(line, named.end - 1); });
  }

 private:
  void check_number(const Position& position, std::size_t line) {
    if (position.anchor || !digits_of(position) || locator_.can_name(line)) return;
    refuse_if(position, line, "which was not shown", [](std::size_t) { return true; });
  }

  void check_line() {
    const std::size_t named = resolved_.named.begin;
    if (edit_.lines.empty() || !digits_of(edit_.first) || !digits_of(edit_.last)) return;
    const Likeness likeness(edit_.lines);
    const double needed = std::max(kLeastSimilarity, likeness.of(lines_.text(named)) + kLeastLead);
    if (needed > 1) return;
    refuse_if(edit_.first, named, "which is unlike the new text",
              [&](std::size_t line) { return likeness.of(lines_.text(line)) >= needed; });
  }

  template <typename Fits>
  void refuse_if(const Position& position, std::size_t named, std::string_view why, Fits fits) {
    const std::optional<Anchor> digits = digits_of(position);
    if (!digits) return;
    const Anchors& anchors = locator_.version().anchors();
    for (const std::size_t line : anchors.one_digit_from(*digits)) {
      if (line == named || !fits(line) || !starts_as_told(lines_.text(line), position) ||
          !locator_.can_name(line)) {
        continue;
      }
      const auto numbered = [&](std::size_t at) { return Position{at + 1, anchors[at]}.shown(); };
      EditError refusal(
          {Code::near_miss,
           formatted("'{}' names line {}, {}; it is one digit from '{}' on line {}",
                     position.shown(), named + 1, why, anchors[line].shown(), line + 1),
           formatted("say which line you mean, as \"{}\" or \"{}\"", numbered(line),
                     numbered(named))},
          resolved_.index, LineSpan{named, named + 1});
      refusal.rival = line;
      throw EditError(refusal);
    }
  }

  const Edit& edit_;
  const ResolvedEdit& resolved_;
  Locator& locator_;
  const Lines& lines_;
};

}  // namespace

void refuse_near_misses(std::span<const Edit> edits, std::span<const ResolvedEdit> resolved,
                        Locator& locator) {
  for (const ResolvedEdit& edit : resolved) {
    if (edits[edit.index].names_lines()) Check(edits[edit.index], edit, locator).run();
  }
}

}  // namespace hashline
