#include "weave_indentation.hpp"

#include <algorithm>

#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

class IndentationFollower {
 public:
  IndentationFollower(const Weave& weave, const Lines& lines, const Matches& matches,
                      Following& found)
      : weave_(weave), lines_(lines), matches_(matches), found_(found) {}

  void follow_in(Hunk block, std::span<const Gap> gaps) {
    ChangeNumber change = 0;
    std::vector<Hunk> carried;
    bool others_move = false;
    for (const Gap& gap : gaps) {
      const ChangeNumber own = change_in(weave_, gap.lines.before);
      if (gap.reindents) change = std::max(change, own);
      if (own != 0 || !gap.only_layout || gap.lines.after.empty() || has_users(gap.lines.before))
        continue;
      carried.push_back(gap.lines);
      others_move = others_move || gap.reindents;
    }
    if (change == 0 || !others_move) return;
    if (!is_alone_in(change, block, gaps) || !encloses(change, block.after, carried)) {
      for (const Gap& gap : gaps) {
        for (std::size_t at = gap.lines.after.begin; gap.reindents && at < gap.lines.after.end;
             ++at) {
          if (found_.writers.contains(at)) found_.writers[at].reworks = true;
        }
      }
      return;
    }
    for (const auto& [span, now] : carried) {
      for (std::size_t index = span.begin; index < span.end; ++index) {
        if (line(index).in(View::worktree)) found_.removers[index] = change;
      }
      for (std::size_t at = now.begin; at < now.end; ++at) found_.writers[at] = {change, false};
    }
  }

 private:
  const WeaveLine& line(std::size_t index) const { return weave_.lines[index]; }

  bool has_users(LineSpan span) const {
    return std::ranges::any_of(
        std::span(weave_.lines).subspan(span.begin, span.size()),
        [&](const WeaveLine& old) { return old.in(View::worktree) && is_users(weave_, old); });
  }

  /// Whether no other edit is in `block`, and the user has changed none of its committed lines.
  bool is_alone_in(ChangeNumber change, Hunk block, std::span<const Gap> gaps) const {
    const auto is_foreign = [&](ChangeNumber other) {
      return other != 0 && weave_.changes[other].part != weave_.changes[change].part;
    };
    for (std::size_t index = block.before.begin; index < block.before.end; ++index) {
      const WeaveLine& old = line(index);
      if (is_foreign(old.added_by) || is_foreign(old.removed_by)) return false;
      if (old.in(View::head) && !old.in(View::worktree) && old.removed_by == 0 &&
          has_word(old.text))
        return false;
    }
    const auto is_shared = [&](const WeaveLine& old) {
      return old.in(View::worktree) && !is_users(weave_, old) && !trim(old.text).empty();
    };
    return std::ranges::none_of(gaps, [&](const Gap& gap) {
      const LineSpan span = gap.lines.before;
      return (!gap.only_layout || has_users(span)) &&
             std::ranges::any_of(std::span(weave_.lines).subspan(span.begin, span.size()),
                                 is_shared);
    });
  }

  /// Whether the indented code in `block` lies between lines that are the change's or `carried`.
  /// An undo then either restores all of its indentation, or is refused.
  bool encloses(ChangeNumber change, LineSpan block, std::span<const Hunk> carried) const {
    LineSpan own{carried.front().after.begin, carried.back().after.end};
    LineSpan code = own;
    for (std::size_t at = block.begin; at < block.end; ++at) {
      const auto widen = [at](LineSpan& span) {
        span = {std::min(span.begin, at), std::max(span.end, at + 1)};
      };
      const std::size_t index = matches_[at];
      const auto writer = found_.writers.find(at);
      if (index != kUnmatched ? line(index).added_by == change
                              : writer != found_.writers.end() && writer->second.change == change)
        widen(own);
      const std::string_view text = trim(lines_.text(at));
      if (index == kUnmatched && !text.starts_with('#') && !lines_.text(at).starts_with(text))
        widen(code);
    }
    return own.begin <= code.begin && code.end <= own.end;
  }

  const Weave& weave_;
  const Lines& lines_;
  const Matches& matches_;
  Following& found_;
};

}  // namespace

void follow_indentation(const Weave& weave, const Lines& lines, const Matches& matches,
                        std::vector<Hunk> margins, Following& found) {
  margins.push_back({{weave.text_size(), 0}, {lines.size(), 0}});
  IndentationFollower follower(weave, lines, matches, found);
  Hunk block;
  auto first = found.gaps.begin();
  for (const Hunk& next : margins) {
    block.before.end = next.before.begin;
    block.after.end = next.after.begin;
    const auto last = std::find_if(first, found.gaps.end(), [&](const Gap& gap) {
      return gap.lines.before.end > block.before.end || gap.lines.after.end > block.after.end;
    });
    follower.follow_in(block, {first, last});
    first = last;
    block = next;
  }
}

}  // namespace hashline
