#include "hashline/patch/near_miss.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

// docs/reliability.md has the rates that these thresholds give on real changes.

namespace hashline {
namespace {

constexpr std::size_t kLeastLinesSaved = 20;
constexpr double kLeastLead = 0.3;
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

double count_shared(const Bigrams& left, const Bigrams& right) {
  Bigrams shared;
  std::ranges::set_intersection(left, right, std::back_inserter(shared));
  return static_cast<double>(shared.size());
}

/// Nothing for a blank line.
std::optional<std::string_view> indentation_of(std::string_view line) {
  const std::size_t end = line.find_first_not_of(" \t");
  return end == line.npos ? std::nullopt : std::optional(line.substr(0, end));
}

/// How well an old line fits as the one that an edit's new lines replace.
class Fit {
 public:
  static constexpr double kForIndentation = 0.3;
  static constexpr double kBest = 1 + kForIndentation;

  explicit Fit(const LineList& content)
      : indentations_{indentation_of(content.front()), indentation_of(content.back())} {
    for (const std::string_view line :
         content.first(std::min(content.size(), kMostLinesCompared))) {
      std::ranges::copy(new_lines_.emplace_back(bigrams_of(line)), std::back_inserter(all_));
    }
    std::ranges::sort(all_);
  }

  /// The mean of its similarity to the most similar new line, and of how much of it the new lines
  /// hold, which is high for a line that was wrapped.
  double of(std::string_view line) const {
    constexpr std::size_t kShortLine = 8;
    const Bigrams old_line = bigrams_of(line);
    double similarity = 0;
    for (const Bigrams& new_line : new_lines_) {
      const std::size_t both = std::max<std::size_t>(old_line.size() + new_line.size(), 1);
      similarity =
          std::max(similarity, 2 * count_shared(old_line, new_line) / static_cast<double>(both));
    }
    const double kept =
        count_shared(old_line, all_) / static_cast<double>(std::max(old_line.size(), kShortLine));
    const bool lines_up = std::ranges::count(indentations_, indentation_of(line)) > 0;
    return (similarity + kept) / 2 + (lines_up ? kForIndentation : 0);
  }

  /// Whether few lines of the file fit this well. Where many do, one of them is a digit away from
  /// any anchor.
  bool is_rare(double fit, const Lines& lines) const {
    constexpr std::size_t kSample = 300;
    const std::size_t sample = std::min(kSample, lines.size());
    std::size_t as_good = 0;
    for (std::size_t at = 0; at < sample; ++at) {
      as_good += of(lines.text(at * lines.size() / sample)) >= fit ? 1 : 0;
    }
    return as_good <= 1 + sample / 50;
  }

 private:
  std::array<std::optional<std::string_view>, 2> indentations_;
  std::vector<Bigrams> new_lines_;
  Bigrams all_;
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
  /// `replaced` are the lines that all edits of the request replace.
  Check(const Edit& edit, const ResolvedEdit& resolved, const LineSet& replaced, Locator& locator)
      : edit_(edit),
        resolved_(resolved),
        replaced_(replaced),
        locator_(locator),
        lines_(locator.version().lines()) {}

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
    const Fit fit(edit_.lines);
    const double needed = fit.of(lines_.text(named)) + kLeastLead;
    if (needed > Fit::kBest) return;
    refuse_if(edit_.first, named, "which is unlike the new text", [&](std::size_t line) {
      // A line that another edit replaces is not the one that this edit means.
      if (replaced_.contains(line) && !resolved_.span.contains(line)) return false;
      const double rival = fit.of(lines_.text(line));
      return rival >= needed && fit.is_rare(rival, lines_);
    });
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
          resolved_.index, LineSpan{line, line + 1});
      // Showing a line that was not shown would let the same request through.
      if (locator_.can_name(named)) refusal.also_near = named;
      throw EditError(refusal);
    }
  }

  const Edit& edit_;
  const ResolvedEdit& resolved_;
  const LineSet& replaced_;
  Locator& locator_;
  const Lines& lines_;
};

}  // namespace

void refuse_near_misses(std::span<const Edit> edits, std::span<const ResolvedEdit> resolved,
                        Locator& locator) {
  LineSet replaced;
  for (const ResolvedEdit& edit : resolved) replaced.add(edit.span);
  for (const ResolvedEdit& edit : resolved) {
    if (edits[edit.index].names_lines()) Check(edits[edit.index], edit, replaced, locator).run();
  }
}

}  // namespace hashline
