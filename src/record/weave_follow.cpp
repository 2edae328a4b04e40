#include "weave_follow.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "hashline/syntax/relayout.hpp"
#include "hashline/text/strings.hpp"
#include "weave_imports.hpp"
#include "weave_indentation.hpp"

namespace hashline {
namespace {

constexpr View kPrior = View::worktree;

class Follower {
 public:
  Follower(const Weave& weave, const RepoPath& path, const Lines& lines, Matcher& matcher,
           const Lines* later)
      : weave_(weave), path_(path), lines_(lines), matcher_(matcher), later_(later) {}

  Following run() && {
    const Matches& matches = matcher_.matches();
    Texts old_texts;
    Texts new_texts;
    for (std::size_t index = 0; index < weave_.text_size(); ++index) {
      if (!line(index).in(kPrior)) continue;
      held_.push_back(index);
      old_texts.push_back(trim(line(index).text));
    }
    for (std::size_t at = 0; at < lines_.size(); ++at) new_texts.push_back(trim(lines_.text(at)));
    const Hunk whole{{0, weave_.text_size()}, lines_.all()};
    const std::vector<Gap> gaps = gaps_in(weave_, kPrior, matches, whole);
    note_survivors(gaps);
    if (survivors_.empty()) return {gaps};

    // A diff may pair the wrong brackets in reformatted text, so only unique lines bound a window.
    // Their indentation does not count, since one line may be given that of its twin.
    Hunk window;
    const auto end_window = [&](std::size_t index, std::size_t at) {
      window.before.end = index;
      window.after.end = at;
      follow_in(window);
      window = {{index + 1, 0}, {at + 1, 0}};
    };
    for (const auto& [old, at] : unique_pairs(old_texts, new_texts)) {
      if (matches[at] == held_[old]) end_window(held_[old], at);
    }
    end_window(weave_.text_size(), lines_.size());
    follow_across_windows(whole);
    follow_sorted_imports(weave_, path_, lines_, found_);
    return std::move(found_);
  }

 private:
  const WeaveLine& line(std::size_t index) const { return weave_.lines[index]; }

  /// An edit of which nothing is left, and in whose place nothing is new, was discarded.
  void note_survivors(std::span<const Gap> gaps) {
    const auto survives = [this](ChangeNumber change) {
      if (change != 0) survivors_.insert(weave_.changes[change].part);
    };
    std::vector<bool> matched(weave_.text_size());
    for (const std::size_t index : matcher_.matches()) {
      if (index != kUnmatched) matched[index] = true;
    }
    for (std::size_t index = 0; index < matched.size(); ++index) {
      survives(matched[index] ? line(index).added_by : line(index).removed_by);
    }
    // A diff may pair the edit's first line with a twin below it, and put the rest after that.
    for (std::size_t number = 0; number < gaps.size(); ++number) {
      const auto [span, now] = gaps[number].lines;
      std::unordered_set<std::string_view> nearby;
      for (const std::size_t other : {number - 1, number + 1}) {
        if (!now.empty() || other >= gaps.size()) continue;
        const LineSpan added = gaps[other].lines.after;
        for (std::size_t at = added.begin; at < added.end; ++at)
          nearby.merge(words_in(lines_.text(at)));
      }
      for (const WeaveLine& old : std::span(weave_.lines).subspan(span.begin, span.size())) {
        const auto is_nearby = [&](std::string_view word) { return nearby.contains(word); };
        if (!now.empty() || (old.in(kPrior) && has_word(old.text) &&
                             std::ranges::all_of(words_in(old.text), is_nearby))) {
          survives(old.added_by);
        }
      }
    }
  }

  bool is_near_edit(LineSpan span) const {
    const auto survives = [this](ChangeNumber change) {
      return change != 0 && survivors_.contains(weave_.changes[change].part);
    };
    for (std::size_t index = std::max<std::size_t>(span.begin, 1) - 1;
         index <= span.end && index < weave_.text_size(); ++index) {
      if (survives(line(index).added_by) || survives(line(index).removed_by)) return true;
    }
    return false;
  }

  /// How many lines come or go that are not blank, other than by a change of layout.
  std::size_t content_in(std::span<const Gap> gaps) const {
    std::size_t count = 0;
    for (const Gap& gap : gaps) {
      if (gap.only_layout) continue;
      for (std::size_t index = gap.lines.before.begin; index < gap.lines.before.end; ++index) {
        count += line(index).in(kPrior) && !trim(line(index).text).empty() ? 1 : 0;
      }
      for (std::size_t at = gap.lines.after.begin; at < gap.lines.after.end; ++at) {
        count += trim(lines_.text(at)).empty() ? 0 : 1;
      }
    }
    return count;
  }

  /// Indentation has to fit throughout a block, and the quotes of a long string change together.
  /// Both may span windows.
  void follow_across_windows(Hunk whole) {
    const bool reindents = std::ranges::any_of(found_.gaps, &Gap::reindents);
    const auto reworks = [](const auto& entry) { return entry.second.reworks; };
    if (!reindents && std::ranges::none_of(found_.writers, reworks)) return;
    Following by_windows = std::exchange(found_, {});
    const Matches matches = matcher_.matches();
    margins_.clear();
    follow_in(whole);
    if (reindents || content_in(found_.gaps) < content_in(by_windows.gaps)) {
      follow_indentation(weave_, lines_, matcher_.matches(), margins_, found_);
    } else {
      found_ = std::move(by_windows);
      matcher_.matches() = matches;
    }
  }

  void follow_in(Hunk window) {
    std::vector<Gap> gaps = gaps_in(weave_, kPrior, matcher_.matches(), window);
    if (!gaps.empty() && is_near_edit(window.before)) {
      const auto matched =
          std::span(matcher_.matches()).subspan(window.after.begin, window.after.size());
      const Matches by_lines(matched.begin(), matched.end());
      for (Gap& gap : gaps) {
        gap.has_tokens = content_in({&gap, 1}) > 0;
        gap.only_layout = !gap.has_tokens;
      }
      std::optional<std::vector<Gap>> by_tokens = match_by_tokens(window);
      // Among repeated brackets, tokens may find a layout that explains no more than the lines do.
      if (by_tokens && content_in(*by_tokens) < content_in(gaps)) {
        gaps = *std::move(by_tokens);
      } else {
        std::ranges::copy(by_lines, matched.begin());
      }
      credit(gaps);
      doubt_deletions(window.before, gaps);
    }
    found_.gaps.insert(found_.gaps.end(), gaps.begin(), gaps.end());
  }

  void doubt_deletions(LineSpan window, std::span<const Gap> gaps) {
    std::unordered_set<std::string_view> typed;
    for (const Gap& gap : gaps) {
      for (std::size_t at = gap.lines.after.begin; !gap.only_layout && at < gap.lines.after.end;
           ++at) {
        typed.merge(words_in(lines_.text(at)));
      }
    }
    std::map<ChangeNumber, bool> is_back;
    const auto is_typed = [&](std::string_view word) { return typed.contains(word); };
    for (const WeaveLine& old :
         std::span(weave_.lines).subspan(window.begin, typed.empty() ? 0 : window.size())) {
      if (old.in(kPrior)) {
        is_back[old.added_by] = false;
      } else if (old.removed_by != 0 && old.added_by == 0 && has_word(old.text)) {
        is_back.try_emplace(old.removed_by, true).first->second &=
            std::ranges::all_of(words_in(old.text), is_typed);
      }
    }
    for (const auto& [change, back] : is_back) {
      if (back) found_.doubted.push_back(change);
    }
  }

  /// Nothing where no layout has changed.
  std::optional<std::vector<Gap>> match_by_tokens(Hunk window) {
    if (!comparison_) {
      before_ = state_in(weave_, kPrior);
      comparison_.emplace(path_.text, before_.lines(), lines_);
    }
    const auto held_before = [this](std::size_t index) {
      return static_cast<std::size_t>(std::ranges::lower_bound(held_, index) - held_.begin());
    };
    const std::vector<LayoutGroup> groups = comparison_->groups(
        {{held_before(window.before.begin), held_before(window.before.end)}, window.after});
    const auto is_same = [this](const LayoutGroup& group) {
      const auto [old, now] = group.lines;
      return old.size() == 1 && now.size() == 1 &&
             line(held_[old.begin]).text == lines_.text(now.begin);
    };
    if (std::ranges::all_of(groups, is_same)) return std::nullopt;

    Matches& matches = matcher_.matches();
    std::ranges::fill(std::span(matches).subspan(window.after.begin, window.after.size()),
                      kUnmatched);
    std::vector<Gap> gaps;
    Hunk rest = window;
    const auto match_rest_until = [&](std::size_t index, std::size_t at) {
      const Hunk range{{rest.before.begin, index}, {rest.after.begin, at}};
      matcher_.match(range);
      std::ranges::copy(gaps_in(weave_, kPrior, matches, range), std::back_inserter(gaps));
    };
    for (const LayoutGroup& group : groups) {
      const auto [old, now] = group.lines;
      const std::size_t above = old.begin == 0 ? 0 : held_[old.begin - 1] + 1;
      const std::size_t gap = std::max(above, rest.before.begin);
      const LineSpan span =
          old.empty() ? LineSpan{gap, gap} : LineSpan{held_[old.begin], held_[old.end - 1] + 1};
      match_rest_until(span.begin, now.begin);
      if (group.at_margin) margins_.push_back({span, now});
      if (is_same(group)) {
        matches[now.begin] = span.begin;
      } else {
        gaps.push_back({{span, now}, true, group.has_tokens, group.reindents});
      }
      rest.before.begin = span.end;
      rest.after.begin = now.end;
    }
    match_rest_until(window.before.end, window.after.end);
    return gaps;
  }

  /// Blank lines that come or go beside an edit are its own, unless they set off the user's.
  ChangeNumber change_beside(std::span<const Gap> gaps, std::size_t number) const {
    const auto [span, now] = gaps[number].lines;
    const auto is_blank = [&](std::size_t at) { return trim(lines_.text(at)).empty(); };
    LineSpan blanks = now;
    while (blanks.begin > 0 && is_blank(blanks.begin - 1)) --blanks.begin;
    while (blanks.end < lines_.size() && is_blank(blanks.end)) ++blanks.end;
    for (const int direction : {-1, 1}) {
      for (std::size_t other = number + direction; other < gaps.size(); other += direction) {
        const LineSpan lines = gaps[other].lines.after;
        if (lines.end < blanks.begin || lines.begin > blanks.end) break;
        if (!gaps[other].only_layout) return 0;
      }
    }
    ChangeNumber change = 0;
    for (const int direction : {-1, 1}) {
      for (std::size_t index = direction < 0 ? span.begin - 1 : span.end;
           index < weave_.text_size(); index += direction) {
        change = std::max(change, change_in(weave_, {index, index + 1}));
        if (line(index).in(kPrior) &&
            line(index).text.find_first_not_of(" \t") != std::string::npos)
          break;
      }
    }
    return change;
  }

  void credit(std::span<const Gap> gaps) {
    for (std::size_t number = 0; number < gaps.size(); ++number) {
      const Gap& gap = gaps[number];
      const auto [span, now] = gap.lines;
      if (!gap.only_layout) {
        credit_rework(gap.lines);
        continue;
      }
      ChangeNumber change = change_in(weave_, span);
      if (change == 0 && !gap.has_tokens) change = change_beside(gaps, number);
      if (change == 0) continue;
      bool reworks = false;
      for (std::size_t index = span.begin; index < span.end; ++index) {
        if (!line(index).in(kPrior)) continue;
        reworks = reworks || (gap.has_tokens && is_users(weave_, line(index)));
        if (gap.has_tokens || !is_users(weave_, line(index))) found_.removers[index] = change;
      }
      for (std::size_t at = now.begin; at < now.end; ++at) found_.writers[at] = {change, reworks};
    }
  }

  bool survives_later(std::string_view text) {
    for (std::size_t at = later_texts_.empty() ? 0 : SIZE_MAX;
         later_ != nullptr && at < later_->size(); ++at) {
      later_texts_.insert(later_->text(at));
    }
    return has_word(text) && later_texts_.contains(text);
  }

  /// A new line reworks the old one that it is most like, or else the one in whose place it stands.
  void credit_rework(Hunk gap) {
    constexpr std::size_t kMostPairs = 250'000;
    std::vector<std::size_t> lost;
    for (std::size_t index = gap.before.begin; index < gap.before.end; ++index) {
      if (line(index).in(kPrior)) lost.push_back(index);
    }
    if (lost.size() * gap.after.size() > kMostPairs) return;
    std::vector<std::unordered_set<std::string_view>> old_words;
    old_words.reserve(lost.size());
    for (const std::size_t index : lost) old_words.push_back(words_in(line(index).text));
    std::vector<bool> paired(lost.size());
    std::vector<std::size_t> unlike;
    const auto pair = [&](std::size_t old, std::size_t at) {
      paired[old] = true;
      const ChangeNumber change = line(lost[old]).added_by;
      if (change == 0 || survives_later(line(lost[old]).text)) return;
      found_.removers[lost[old]] = change;
      found_.writers[at] = {change, !wrote(change, lines_.text(at), gap.before)};
    };
    std::vector<std::pair<std::size_t, std::size_t>> best(lost.size());
    for (std::size_t at = gap.after.begin; at < gap.after.end; ++at) {
      const auto words = words_in(lines_.text(at));
      std::size_t nearest = 0;
      std::size_t most = 0;
      for (std::size_t old = 0; old < lost.size(); ++old) {
        const auto shared = static_cast<std::size_t>(std::ranges::count_if(
            words, [&](std::string_view word) { return old_words[old].contains(word); }));
        if (shared > most) std::tie(nearest, most) = std::pair(old, shared);
      }
      // A piece of a line that was broken up has no word of its own. Of other lines, one is taken.
      if (most > 0 && most == words.size()) {
        pair(nearest, at);
      } else if (most > 0 && 2 * most >= words.size() && most > best[nearest].first) {
        best[nearest] = {most, at};
      } else {
        unlike.push_back(at);
      }
    }
    auto next = unlike.begin();
    for (std::size_t old = 0; old < lost.size(); ++old) {
      if (best[old].first > 0) pair(old, best[old].second);
      if (!paired[old] && next != unlike.end()) pair(old, *next++);
    }
  }

  /// Whether the user has only gone back to a line of the change's own.
  bool wrote(ChangeNumber change, std::string_view text, LineSpan span) const {
    return std::ranges::any_of(std::span(weave_.lines).subspan(span.begin, span.size()),
                               [&](const WeaveLine& old) {
                                 return old.added_by == change && !old.reworked && old.text == text;
                               });
  }

  const Weave& weave_;
  const RepoPath& path_;
  const Lines& lines_;
  Matcher& matcher_;
  const Lines* later_;
  /// The indexes of the working tree's lines.
  std::vector<std::size_t> held_;
  /// The statements that are not indented, where indentation has meaning.
  std::vector<Hunk> margins_;
  std::unordered_set<std::size_t> survivors_;
  std::unordered_set<std::string_view> later_texts_;
  FileState before_;
  std::optional<LayoutComparison> comparison_;
  Following found_;
};

}  // namespace

std::vector<Gap> gaps_in(const Weave& weave, View prior, const Matches& matches, Hunk range) {
  std::vector<Gap> gaps;
  Hunk gap = range;
  for (std::size_t at = range.after.begin; at <= range.after.end; ++at) {
    if (at < range.after.end && matches[at] == kUnmatched) continue;
    gap.before.end = at < range.after.end ? matches[at] : range.before.end;
    gap.after.end = at;
    if (!gap.after.empty() ||
        std::ranges::any_of(std::span(weave.lines).subspan(gap.before.begin, gap.before.size()),
                            [&](const WeaveLine& line) { return line.in(prior); })) {
      gaps.push_back({gap});
    }
    gap = {{gap.before.end + 1, 0}, {at + 1, 0}};
  }
  return gaps;
}

ChangeNumber change_in(const Weave& weave, LineSpan span) {
  ChangeNumber writer = 0;
  ChangeNumber remover = 0;
  for (const WeaveLine& old : std::span(weave.lines).subspan(span.begin, span.size())) {
    if (old.in(kPrior)) writer = std::max(writer, old.added_by);
    if (!old.in(kPrior)) remover = std::max(remover, old.removed_by);
  }
  return writer != 0 ? writer : remover;
}

bool is_users(const Weave& weave, const WeaveLine& line) {
  return line.reworked ||
         (line.added_by == 0 && weave.key(View::head) != 0 && !line.in(View::head));
}

Following follow_edits(const Weave& weave, const RepoPath& path, const Lines& lines,
                       Matcher& matcher, const Lines* later) {
  return Follower(weave, path, lines, matcher, later).run();
}

}  // namespace hashline
