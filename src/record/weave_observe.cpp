#include "hashline/record/weave_observe.hpp"

#include <algorithm>

#include "hashline/text/hash.hpp"
#include "weave_follow.hpp"

namespace hashline {
namespace {

using Kind = WeaveLine::Kind;

bool was_there(const WeaveLine& line, std::uint32_t step) {
  return line.born <= step && step < line.died;
}

/// The lines that `holds`, if they are those of `lines`.
std::optional<Matches> exactly(const Weave& weave, const Lines& lines,
                               const Matcher::Filter& holds) {
  Matches matches;
  for (std::size_t index = 0; index < weave.text_size(); ++index) {
    if (!holds(weave.lines[index])) continue;
    if (matches.size() == lines.size() || weave.lines[index].text != lines.text(matches.size())) {
      return std::nullopt;
    }
    matches.push_back(index);
  }
  return matches.size() == lines.size() ? std::optional(std::move(matches)) : std::nullopt;
}

/// The steps, newest first, after which the working tree's lines had this sum of hashes.
std::vector<std::uint32_t> steps_with_sum(const Weave& weave, std::uint64_t wanted) {
  std::map<std::uint32_t, std::uint64_t> gains{{0, 0}, {weave.step, 0}};
  for (const WeaveLine& line : std::span(weave.lines).first(weave.text_size())) {
    if (line.born >= line.died) continue;
    const std::uint64_t hash = hash_bytes(line.text);
    (line.born == 0 ? gains.begin()->second : gains[line.born]) += hash;
    if (line.died != WeaveLine::kNever) gains[line.died] -= hash;
  }
  std::vector<std::uint32_t> steps;
  std::uint64_t sum = 0;
  for (const auto& [step, gain] : gains) {
    if ((sum += gain) == wanted) steps.insert(steps.begin(), step);
  }
  return steps;
}

/// Two versions may have come to the same line of the user's by different ways. It becomes one
/// line, so that an edit to it fits both.
void merge_twins(Weave& weave) {
  constexpr std::size_t kFarthest = 64;
  const auto views_of = [](const WeaveLine& line) {
    return line.views & ~WeaveLine::bit(View::scratch);
  };
  std::vector<WeaveLine>& lines = weave.lines;
  std::size_t kept = 0;
  for (const WeaveLine line : lines) {
    const bool may_merge = line.kind == Kind::text && !line.has_edit() && views_of(line) != 0;
    std::size_t first = kept;
    while (may_merge && first > 0 && kept - first < kFarthest &&
           (views_of(lines[first - 1]) & views_of(line)) == 0)
      --first;
    const auto is_twin = [&](const WeaveLine& other) {
      return !other.has_edit() && views_of(other) != 0 && other.text == line.text;
    };
    // A bracket or a blank line has to follow the same line in both.
    const auto candidates = std::span(lines).subspan(
        first, has_word(line.text) ? kept - first : std::min<std::size_t>(kept - first, 1));
    const auto twin = std::ranges::find_if(candidates, is_twin);
    if (twin == candidates.end()) {
      lines[kept++] = line;
      continue;
    }
    twin->crlf = static_cast<std::uint8_t>((twin->crlf & ~line.views) | (line.crlf & line.views));
    twin->views |= line.views;
    if (line.born < line.died) {
      twin->born = twin->born < twin->died ? std::min(twin->born, line.born) : line.born;
      twin->died = std::max(twin->died, line.died);
    }
  }
  lines.resize(kept);
}

class Observer {
 public:
  enum class Age { older_than_edits, unknown, passed_through };

  Observer(Weave& weave, View view, const RepoPath& path, const FileState& file, Age age)
      : weave_(weave), view_(view), path_(path), file_(file), lines_(file.lines()), age_(age) {}

  void run(const Lines* later = nullptr) {
    const bool known = view_ == View::worktree || weave_.key(view_) != 0;
    if (age_ == Age::older_than_edits) observe_start(weave_, View::scratch);
    prior_ = age_ == Age::older_than_edits ? View::scratch
             : age_ == Age::passed_through ? View::worktree
             : known                       ? view_
             : weave_.key(View::head) != 0 ? View::head
                                           : View::worktree;
    const bool unchanged = known && matches_view(view_);
    if (!unchanged && view_ == View::worktree) ++weave_.step;
    if (!unchanged && !matches_whole_version()) match_lines(later);
    finish();
  }

  /// Where the working tree has had this text, uses its newest such version.
  bool matches_step() {
    std::uint64_t sum = 0;
    for (std::size_t at = 0; at < lines_.size(); ++at) sum += hash_bytes(lines_.text(at));
    for (const std::uint32_t step : steps_with_sum(weave_, sum)) {
      auto matches =
          exactly(weave_, lines_, [&](const WeaveLine& line) { return was_there(line, step); });
      if (!matches || has_other_line_ends(*matches, step)) continue;
      matches_ = *std::move(matches);
      step_ = step;
      return true;
    }
    return false;
  }

  void finish() {
    hold_lines();
    hold_marks();
    if (view_ != View::worktree) return;
    if (file_.exists()) weave_.encoding = file_.encoding;
  }

 private:
  /// An edit that changed only line ends is in this version if it has the new ones.
  bool has_other_line_ends(const Matches& matches, std::uint32_t step) const {
    for (std::size_t at = 0; at < matches.size(); ++at) {
      const WeaveLine& line = weave_.lines[matches[at]];
      if (line.added_by == 0 || line.crlf_in(View::worktree) == ends_with_crlf(lines_, at))
        continue;
      for (std::size_t index = matches[at]; index-- > 0 && weave_.lines[index].has_edit();) {
        const WeaveLine& old = weave_.lines[index];
        if (old.removed_by == line.added_by && old.died <= step && old.text == line.text &&
            old.crlf_in(View::worktree) == ends_with_crlf(lines_, at)) {
          return true;
        }
      }
    }
    return false;
  }

  bool matches_view(View view) {
    auto matches = exactly(weave_, lines_, [&](const WeaveLine& line) { return line.in(view); });
    if (!matches || has_other_line_ends(*matches, weave_.step)) return false;
    matches_ = *std::move(matches);
    prior_ = view;
    return true;
  }

  /// Most versions are copies that git made, and need no diff.
  bool matches_whole_version() {
    if (age_ == Age::older_than_edits) {
      auto matches =
          exactly(weave_, lines_, [](const WeaveLine& line) { return was_there(line, 0); });
      if (!matches) return false;
      matches_ = *std::move(matches);
      return true;
    }
    const auto matches_known = [this](View view) {
      return view != view_ && weave_.key(view) != 0 && matches_view(view);
    };
    if (view_ == View::worktree) {
      // An earlier layout that comes back is followed like any other.
      const bool has_old_layout = std::ranges::any_of(weave_.lines, [](const WeaveLine& line) {
        return line.in(View::index) && line.added_by != 0 && line.added_by == line.removed_by;
      });
      return matches_known(View::head) || (!has_old_layout && matches_known(View::index));
    }
    return matches_known(View::worktree) || matches_known(View::index) ||
           matches_known(View::head) || matches_step();
  }

  bool may_match(const WeaveLine& line) const {
    if (age_ == Age::older_than_edits) return line.added_by == 0;
    return view_ != View::worktree || line.in(view_) || line.added_by == 0 ||
           line.added_by != line.removed_by;
  }

  void match_lines(const Lines* later) {
    Matcher matcher(weave_, prior_, lines_,
                    [this](const WeaveLine& line) { return may_match(line); });
    const Hunk whole{{0, weave_.text_size()}, lines_.all()};
    matcher.match(whole);
    if (age_ == Age::passed_through && file_.exists()) {
      following_ = follow_edits(weave_, path_, lines_, matcher, later);
    } else {
      following_.gaps = gaps_in(weave_, prior_, matcher.matches(), whole);
    }
    matches_ = std::move(matcher.matches());
    std::ranges::copy(matcher.ambiguous(), std::back_inserter(following_.doubted));
    for (const ChangeNumber change : following_.doubted) {
      if (view_ == View::worktree) part_of(change).in_doubt = true;
    }
  }

  Part& part_of(ChangeNumber change) { return weave_.parts[weave_.changes[change].part]; }

  /// A new line goes next to the one that it replaces, so that edits stay on their side of it.
  void place_new_lines(const Gap& gap, Insertions& insertions) {
    const auto [span, now] = gap.lines;
    std::vector<std::size_t> places;
    for (std::size_t index = span.begin; index < span.end; ++index) {
      const WeaveLine& old = weave_.lines[index];
      if (age_ != Age::older_than_edits && old.in(prior_)) places.push_back(index + 1);
      if (age_ == Age::older_than_edits && old.added_by == 0) places.push_back(index);
    }
    for (std::size_t at = now.begin; at < now.end; ++at) {
      WeaveLine line = new_line(weave_, view_, lines_.text(at), ends_with_crlf(lines_, at));
      if (const auto writer = following_.writers.find(at); writer != following_.writers.end()) {
        line.added_by = writer->second.change;
        line.reworked = writer->second.reworks;
        part_of(line.added_by).restated = true;
      }
      // An edit's old lines stand right above its new ones, and nothing may come between them.
      insertions.emplace_back(places.empty() ? (age_ == Age::passed_through ? span.begin : span.end)
                              : places.size() == now.size()   ? places[at - now.begin]
                              : age_ == Age::older_than_edits ? places.front()
                                                              : places.back(),
                              line);
    }
  }

  void hold_lines() {
    Insertions insertions;
    for (const Gap& gap : following_.gaps) place_new_lines(gap, insertions);
    if (!insertions.empty()) weave_.storage.push_back(file_.text);
    for (const auto& [index, change] : following_.removers) {
      weave_.lines[index].removed_by = change;
      part_of(change).restated = true;
    }
    std::size_t at = 0;
    bool converted = false;
    for (std::size_t index = 0; index < weave_.text_size(); ++index) {
      while (at < matches_.size() && (matches_[at] == kUnmatched || matches_[at] < index)) ++at;
      WeaveLine& line = weave_.lines[index];
      const bool held = at < matches_.size() && matches_[at] == index;
      if (held && line.in(view_)) converted = line.crlf_in(view_) != ends_with_crlf(lines_, at);
      // Lines that an undo may bring back follow a conversion of the file's line ends.
      line.set_crlf(view_, held ? ends_with_crlf(lines_, at) : line.crlf_in(view_) != converted);
      set_held(weave_, line, view_, held);
    }
    insert_lines(weave_, insertions);
    if (!insertions.empty()) merge_twins(weave_);
  }

  /// How well a mark fits, where the file has had the same one more than once.
  int fitness(const WeaveLine& mark) const {
    if (step_ && was_there(mark, *step_)) return 3;
    return mark.in(prior_) ? 2 : mark.in(View::worktree) ? 1 : 0;
  }

  void hold_marks() {
    const Shape shape = Shape::of(path_, file_);
    for (const Kind kind : kMarkKinds) {
      const std::optional<std::string_view> wanted = shape.mark(kind);
      WeaveLine* chosen = nullptr;
      WeaveLine* dropped = nullptr;
      for (WeaveLine& mark : weave_.mark_lines()) {
        if (mark.kind != kind) continue;
        if (mark.in(view_)) dropped = &mark;
        if (mark.text != wanted || (age_ == Age::older_than_edits && mark.added_by != 0)) continue;
        if (chosen == nullptr || fitness(mark) > fitness(*chosen)) chosen = &mark;
      }
      for (WeaveLine& mark : weave_.mark_lines()) {
        if (mark.kind == kind) set_held(weave_, mark, view_, &mark == chosen);
      }
      if (!wanted || chosen != nullptr) continue;
      // A file that an edit made or moved is still the edit's under a new name.
      const ChangeNumber maker =
          dropped != nullptr && view_ == View::worktree ? dropped->added_by : 0;
      if (maker != 0) dropped->removed_by = maker;
      add_mark(weave_, view_, kind, *wanted).added_by = maker;
    }
  }

  Weave& weave_;
  View view_;
  const RepoPath& path_;
  const FileState& file_;
  const Lines& lines_;
  Age age_;
  View prior_ = view_;
  Matches matches_;
  Following following_;
  std::optional<std::uint32_t> step_;
};

void observe_as(Observer::Age age, Weave& weave, View view, const RepoPath& path,
                const FileState& file, const Lines* later = nullptr) {
  Observer(weave, view, path, file, age).run(later);
  weave.key(view) = version_key(path, file);
}

}  // namespace

void observe(Weave& weave, View view, const RepoPath& path, const FileState& file) {
  observe_as(view == View::worktree ? Observer::Age::passed_through : Observer::Age::unknown, weave,
             view, path, file);
}

void observe_commit(Weave& weave, View view, const RepoPath& path, const FileState& file,
                    const Lines& now) {
  observe_as(Observer::Age::passed_through, weave, view, path, file, &now);
}

void observe_older(Weave& weave, View view, const RepoPath& path, const FileState& file) {
  weave.key(view) = 0;
  observe_as(Observer::Age::older_than_edits, weave, view, path, file);
}

void observe_start(Weave& weave, View view) {
  for (WeaveLine& line : weave.lines) line.set(view, was_there(line, 0));
}

void catch_up(Weave& weave, View view) {
  std::uint64_t sum = 0;
  for (const WeaveLine& line : std::span(weave.lines).first(weave.text_size())) {
    if (line.in(view)) sum += hash_bytes(line.text);
  }
  const std::vector<std::uint32_t> steps = steps_with_sum(weave, sum);
  const std::optional<RepoPath> path = path_in(weave, view);
  if (!path || steps.empty() || steps.front() == 0) return;
  const FileState file = state_in(weave, view);
  Observer observer(weave, view, *path, file, Observer::Age::unknown);
  if (observer.matches_step()) observer.finish();
}

}  // namespace hashline
