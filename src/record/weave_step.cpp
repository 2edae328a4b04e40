// Adding an edit to a weave. Its hunks are known, so nothing here is guessed.

#include <algorithm>

#include "hashline/record/weave.hpp"
#include "hashline/text/error.hpp"
#include "hashline/text/strings.hpp"
#include "weave_lines.hpp"

namespace hashline {
namespace {

class StepMaker {
 public:
  StepMaker(Weave& weave, View view, bool whole_file)
      : weave_(weave), view_(view), whole_file_(whole_file), first_(weave.changes.size()) {}

  void make_hunks(std::span<const Hunk> hunks, std::string_view added) {
    for (const Hunk& hunk : hunks) {
      while (passed_ < hunk.before.begin) pass_line();
      const bool crlf_above = next_ > 0 && weave_.lines[next_ - 1].crlf_in(view_);
      if (hunk.before.empty() && follows_users_line()) pass_lines_that_are_gone();
      const std::size_t gap = next_;
      std::vector<std::size_t> removed;
      while (passed_ < hunk.before.end) removed.push_back(pass_line());
      std::vector<WeaveLine> inserted;
      while (inserted.size() < hunk.after.size()) {
        const std::size_t left = added.size();
        std::string_view text = take_until(added, '\n');
        const bool has_end = text.size() < left;
        const bool crlf = has_end            ? text.ends_with('\r')
                          : inserted.empty() ? crlf_above
                                             : inserted.back().crlf_in(view_);
        if (has_end && crlf) text.remove_suffix(1);
        inserted.push_back(new_line(weave_, view_, text, crlf));
      }
      replace_around_retyped(gap, removed, inserted);
    }
    insert_lines(weave_, insertions_);
  }

  void make_shape(const Shape& shape) {
    for (const WeaveLine::Kind kind : kMarkKinds) {
      const std::optional<std::string_view> wanted = shape.mark(kind);
      const std::span<WeaveLine> marks = weave_.mark_lines();
      const auto old = std::ranges::find_if(
          marks, [&](const WeaveLine& mark) { return mark.kind == kind && mark.in(view_); });
      if (wanted == (old == marks.end() ? std::nullopt : std::optional(old->text))) continue;
      const ChangeNumber change = next_change(kind > WeaveLine::Kind::executable);
      if (old != marks.end()) remove(*old, change);
      if (wanted) add_mark(weave_, view_, kind, *wanted).added_by = change;
    }
  }

 private:
  std::size_t pass_line() {
    pass_lines_that_are_gone();
    if (next_ == weave_.text_size())
      throw Error(Code::fatal, "a recorded edit does not fit its file");
    ++passed_;
    return next_++;
  }

  /// New lines then go beside the line below them, which HEAD is more likely to have.
  bool follows_users_line() const {
    return next_ > 0 && weave_.key(View::head) != 0 && weave_.lines[next_ - 1].added_by == 0 &&
           !weave_.lines[next_ - 1].in(View::head);
  }

  void pass_lines_that_are_gone() {
    while (next_ < weave_.text_size() && !weave_.lines[next_].in(view_)) ++next_;
  }

  ChangeNumber next_change(bool joins_last = false) {
    const std::size_t made = weave_.changes.size() - first_;
    if (made == 0 || !(whole_file_ || joins_last)) {
      weave_.changes.push_back(
          {weave_.parts.size() - 1, weave_.step, static_cast<std::uint32_t>(made)});
    }
    return static_cast<ChangeNumber>(weave_.changes.size() - 1);
  }

  void remove(WeaveLine& line, ChangeNumber change) const {
    line.removed_by = change;
    set_held(weave_, line, view_, false);
  }

  bool is_retyped(std::size_t old, const WeaveLine& line) const {
    return weave_.lines[old].text == line.text &&
           weave_.lines[old].crlf_in(view_) == line.crlf_in(view_);
  }

  void replace(std::size_t gap, std::span<const std::size_t> removed,
               std::span<const WeaveLine> inserted) {
    while (!removed.empty() && !inserted.empty() && is_retyped(removed.front(), inserted.front())) {
      gap = removed.front() + 1;
      removed = removed.subspan(1);
      inserted = inserted.subspan(1);
    }
    while (!removed.empty() && !inserted.empty() && is_retyped(removed.back(), inserted.back())) {
      removed = removed.first(removed.size() - 1);
      inserted = inserted.first(inserted.size() - 1);
    }
    if (removed.empty() && inserted.empty()) return;
    const ChangeNumber change = next_change();
    for (const std::size_t old : removed) remove(weave_.lines[old], change);
    for (WeaveLine line : inserted) {
      line.added_by = change;
      insertions_.emplace_back(removed.empty() ? gap : removed.back() + 1, line);
    }
  }

  void replace_around_retyped(std::size_t gap, std::span<const std::size_t> removed,
                              std::span<const WeaveLine> inserted) {
    Texts old_texts;
    Texts new_texts;
    if (!removed.empty() && !inserted.empty()) {
      for (const std::size_t old : removed) old_texts.push_back(weave_.lines[old].text);
      for (const WeaveLine& line : inserted) new_texts.push_back(line.text);
    }
    std::size_t old_done = 0;
    std::size_t new_done = 0;
    for (const auto& [old, line] : unique_pairs(old_texts, new_texts)) {
      if (!is_retyped(removed[old], inserted[line])) continue;
      replace(gap, removed.subspan(old_done, old - old_done),
              inserted.subspan(new_done, line - new_done));
      gap = removed[old] + 1;
      old_done = old + 1;
      new_done = line + 1;
    }
    replace(gap, removed.subspan(old_done), inserted.subspan(new_done));
  }

  Weave& weave_;
  View view_;
  /// Creating or deleting a file is one change.
  bool whole_file_;
  std::size_t first_;
  std::size_t next_ = 0;
  std::size_t passed_ = 0;
  Insertions insertions_;
};

}  // namespace

Step Step::of(Part part, const Transition& transition) {
  const FileState& after = transition.after;
  Step step{std::move(part),
            transition.hunks,
            {},
            Shape::of(transition.path(), after),
            (transition.to ? after : transition.before).encoding,
            version_key(transition.path(), after)};
  for (const Hunk& hunk : step.hunks) step.added += after.lines().raw(hunk.after);
  return step;
}

void add_step(Weave& weave, Step step) {
  const View view = view_of(step.part.edit.place);
  StepMaker maker(weave, view, !step.shape.path || !path_in(weave, view));
  ++weave.step;
  weave.parts.push_back(std::move(step.part));
  maker.make_hunks(step.hunks, weave.keep(std::move(step.added)));
  maker.make_shape(step.shape);
  if (!step.shape.path &&
      std::ranges::any_of(weave.lines, [&](const WeaveLine& line) { return line.in(view); })) {
    throw Error(Code::fatal, "a recorded edit does not fit its file");
  }
  if (view == View::worktree) weave.encoding = step.encoding;
  weave.key(view) = step.key;
}

}  // namespace hashline
