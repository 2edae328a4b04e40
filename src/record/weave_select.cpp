// Putting a weave's edits into a view, and taking them out.

#include "hashline/record/weave_select.hpp"

#include <algorithm>
#include <set>

#include "hashline/text/format.hpp"
#include "hashline/text/quote.hpp"
#include "weave_lines.hpp"
#include "weave_tally.hpp"

namespace hashline {
namespace {

using Kind = WeaveLine::Kind;

constexpr const char* kOverlaps = "overlaps other changes";
constexpr const char* kNeedsFile = "needs that file to be added, or moved there, first";

Inseparable inseparable(const Weave& weave, ChangeNumber change, const char* problem) {
  return {weave.part_of(change).edit.id, paths_of(weave).front(), problem};
}

/// Where a change's lines are, and what it does.
struct Extent {
  std::optional<LineSpan> added;
  std::optional<LineSpan> removed;
  bool adds_path = false;
  bool removes_path = false;
  /// Whether the view holds a line that it removes.
  bool finds_lines = false;
};

std::vector<Extent> extents_in(const Weave& weave, View view) {
  std::vector<Extent> extents(weave.changes.size());
  for (std::size_t index = 0; index < weave.lines.size(); ++index) {
    const WeaveLine& line = weave.lines[index];
    if (!line.has_edit() || line.is_detail()) continue;
    const auto widen = [&](std::optional<LineSpan>& span) {
      if (line.kind == Kind::text) span = LineSpan{span ? span->begin : index, index + 1};
    };
    widen(extents[line.added_by].added);
    extents[line.added_by].adds_path |= line.kind == Kind::path;
    if (line.removed_by == line.added_by) continue;
    Extent& remover = extents[line.removed_by];
    widen(remover.removed);
    remover.removes_path |= line.kind == Kind::path;
    remover.finds_lines |= line.in(view);
  }
  return extents;
}

/// The nearest line on each side of `span` that is `wanted`; null past an end of the file.
template <typename Wanted>
std::array<const WeaveLine*, 2> neighbours(const Weave& weave, LineSpan span, Wanted wanted) {
  const auto text = std::span(weave.lines).first(weave.text_size());
  const auto above =
      std::find_if(text.rend() - static_cast<std::ptrdiff_t>(span.begin), text.rend(), wanted);
  const auto below =
      std::find_if(text.begin() + static_cast<std::ptrdiff_t>(span.end), text.end(), wanted);
  return {above == text.rend() ? nullptr : &*above, below == text.end() ? nullptr : &*below};
}

/// Leaves at most one path in `view`, and nothing else where there is none. Returns whether text
/// had to go for that.
bool drop_lines_without_file(Weave& weave, View view, ChangeNumber blamed) {
  const auto paths = std::ranges::count_if(weave.mark_lines(), [&](const WeaveLine& mark) {
    return mark.kind == Kind::path && mark.in(view);
  });
  if (paths > 1) throw inseparable(weave, blamed, "makes a file that is there already");
  bool drops = false;
  for (WeaveLine& line : std::span(weave.lines).first(paths == 0 ? weave.lines.size() : 0)) {
    drops = drops || (line.kind == Kind::text && line.in(view));
    set_held(weave, line, view, false);
  }
  return drops;
}

/// A new line keeps its line end, unless the view has other ones than the working tree there.
void adapt_line_ends(Weave& weave, View view) {
  const auto text = std::span(weave.lines).first(weave.text_size());
  const auto was_held = [](const WeaveLine& line) { return line.in(View::scratch); };
  const WeaveLine* model = nullptr;
  if (const auto first = std::ranges::find_if(text, was_held); first != text.end()) model = &*first;
  for (WeaveLine& line : text) {
    if (was_held(line)) {
      if (line.born < line.died) model = &line;
    } else if (line.in(view)) {
      const bool converted =
          model != nullptr && model->crlf_in(view) != model->crlf_in(View::worktree);
      line.set_crlf(view, converted ? model->crlf_in(view) : line.crlf_in(View::worktree));
    }
  }
}

class Applier {
 public:
  Applier(Weave& weave, View view, const Changes& changes)
      : weave_(weave),
        view_(view),
        changes_(changes),
        sources_(sources_of(weave)),
        held_(tally(weave, view)),
        extents_(extents_in(weave, view)) {}

  bool run() {
    const bool had_file = path_in(weave_, view_).has_value();
    copy_view(weave_, view_, View::scratch);
    for (WeaveLine& line : weave_.lines) {
      if (changes_[line.removed_by] || changes_[line.added_by]) line.set(view_, holds(line));
    }
    const bool has_file = path_in(weave_, view_).has_value();
    ChangeNumber last = 0;
    bool deletes = false;
    for (ChangeNumber change = 1; change < changes_.size(); ++change) {
      if (!changes_[change]) continue;
      last = extents_[change].adds_path || last == 0 ? change : last;
      deletes = deletes || extents_[change].removes_path;
    }
    for (ChangeNumber change = 1; change < changes_.size(); ++change) {
      if (!changes_[change] || !extents_[change].added) continue;
      if (!has_file && !deletes) throw inseparable(weave_, change, kNeedsFile);
      if (has_file && lies_amid_others(change)) throw inseparable(weave_, change, kOverlaps);
    }
    // A new file goes in with the mode that it has by now.
    for (WeaveLine& mark : weave_.mark_lines()) {
      if (has_file && !had_file && !mark.has_edit() && mark.is_detail()) {
        mark.set(view_, mark.in(View::worktree));
      }
    }
    adapt_line_ends(weave_, view_);
    return drop_lines_without_file(weave_, view_, last) || drops_;
  }

 private:
  View source_of(ChangeNumber change) const { return sources_[weave_.changes[change].part]; }

  bool holds(const WeaveLine& line) {
    if (changes_[line.removed_by]) {
      if (line.in(source_of(line.removed_by)))
        return line.in(view_) || line.in(View::head) || changes_[line.added_by];
      if (!line.in(view_) && !changes_[line.added_by] && !line.is_detail()) check_missing(line);
      return false;
    }
    if (line.removed_by == 0 || line.in(source_of(line.added_by)))
      return line.in(source_of(line.added_by));
    // A later edit removes it. The view may have that one already.
    const Tally& later = held_.by_change[line.removed_by];
    const bool is_past =
        later.held > 0 || (later.missing == 0 && held_.by_change[line.added_by].held > 0);
    return line.in(view_) || !is_past;
  }

  /// The view lacks a line that a change removes.
  void check_missing(const WeaveLine& line) {
    const ChangeNumber change = line.removed_by;
    const Extent& extent = extents_[change];
    if (held_.by_change[change].held > 0 || !checked_.insert({change, line.added_by}).second)
      return;
    const bool only_removes = !extent.added && !extent.adds_path;
    if (only_removes && line.added_by != 0) {
      const Tally& writer = held_.by_part[weave_.changes[line.added_by].part];
      if (writer.held > 0 && writer.missing == 0) return;
    }
    if (!only_removes || line.added_by != 0 ||
        (!extent.removes_path && (extent.finds_lines || stood_for_others(change)))) {
      const bool lacks_file = line.kind == Kind::path || !path_in(weave_, View::scratch);
      throw inseparable(weave_, change, lacks_file ? kNeedsFile : kOverlaps);
    }
    drops_ = true;
  }

  /// Whether the lines that a change deletes were the user's version of lines in the view.
  bool stood_for_others(ChangeNumber change) const {
    const LineSpan span = extents_[change].removed.value_or(LineSpan{});
    const auto is_shared = [&](const WeaveLine& line) {
      return line.in(source_of(change)) && line.in(View::scratch) && has_word(line.text);
    };
    const auto [above, below] = neighbours(weave_, span, is_shared);
    const WeaveLine* first = weave_.lines.data();
    std::unordered_set<std::string_view> deleted;
    for (const WeaveLine& line : std::span(first + span.begin, span.size())) {
      if (line.removed_by == change && has_word(line.text)) deleted.merge(words_in(line.text));
    }
    return std::any_of(
        above != nullptr ? above : first, below != nullptr ? below : first + weave_.text_size(),
        [&](const WeaveLine& line) {
          if (!line.in(View::scratch) || line.has_edit() || line.in(source_of(change)))
            return false;
          const auto words = words_in(line.text);
          return 2 * std::ranges::count_if(
                         words, [&](std::string_view word) { return deleted.contains(word); }) >
                 std::ssize(words);
        });
  }

  /// Whether an insertion was made between two lines that the view lacks.
  bool lies_amid_others(ChangeNumber change) const {
    const Extent& extent = extents_[change];
    if (extent.removed || extent.adds_path || held_.by_change[change].held > 0) return false;
    const std::uint32_t step = weave_.changes[change].step;
    // A bracket or a blank line says too little about the place.
    const auto was_neighbour = [&](const WeaveLine& line) {
      return line.born < step && (line.died > step || line.in(source_of(change))) &&
             has_word(line.text);
    };
    const auto is_unknown = [&](const WeaveLine* line) {
      return line != nullptr && !line->in(view_) && !line->in(View::scratch) &&
             !changes_[line->added_by];
    };
    const auto unknown =
        std::ranges::count_if(neighbours(weave_, *extent.added, was_neighbour), is_unknown);
    // Beside one line of the user's it may still land amid the lines that the user had replaced.
    const auto was_replaced = [&](const WeaveLine* line) {
      return line != nullptr && !line->has_edit() &&
             (line->died < step || line->born == line->died);
    };
    const auto is_in_view = [](const WeaveLine& line) { return line.in(View::scratch); };
    return unknown == 2 ||
           (unknown == 1 &&
            std::ranges::all_of(neighbours(weave_, *extent.added, is_in_view), was_replaced));
  }

  Weave& weave_;
  View view_;
  const Changes& changes_;
  std::vector<View> sources_;
  Tallies held_;
  std::vector<Extent> extents_;
  /// Each change, with the writers of its missing lines that were looked at.
  std::set<std::pair<ChangeNumber, ChangeNumber>> checked_;
  bool drops_ = false;
};

/// Refuses where the lines of `change` are no longer together, or their place is gone.
void check_revertible(const Weave& weave, View view, const Changes& changes, ChangeNumber change,
                      const Extent& extent) {
  const std::uint32_t step = weave.changes[change].step;
  if (extent.added) {
    for (const WeaveLine& line :
         std::span(weave.lines).subspan(extent.added->begin, extent.added->size())) {
      if (!line.in(view) || changes[line.added_by] || line.born <= step) continue;
      throw inseparable(weave, line.added_by != 0 ? line.added_by : change, kOverlaps);
    }
  } else if (extent.removed && !extent.removes_path && view == View::worktree) {
    const auto was_neighbour = [&](const WeaveLine& line) { return line.died > step; };
    const auto is_gone = [&](const WeaveLine* line) {
      return line != nullptr && !line->in(view) && !changes[line->removed_by];
    };
    const auto [above, below] = neighbours(weave, *extent.removed, was_neighbour);
    // A line that was replaced on its own has its successor right below it.
    const auto is_held = [&](const WeaveLine& line) { return line.in(view); };
    if (is_gone(above) && is_gone(below) &&
        std::none_of(above, &weave.lines[extent.removed->begin], is_held)) {
      throw inseparable(weave, change, kOverlaps);
    }
  }
}

}  // namespace

Inseparable::Inseparable(EditId id, const RepoPath& path, std::string_view problem)
    : Error(Code::conflict,
            formatted("edit {} to {} {}", id.abbreviated(), in_quotes(path.text), problem)),
      edit(id),
      predicate(formatted("to {} {}", in_quotes(path.text), problem)) {}

bool apply_changes(Weave& weave, View view, const Changes& changes) {
  return Applier(weave, view, changes).run();
}

void revert_changes(Weave& weave, View view, const Changes& changes) {
  const Tallies held = tally(weave, view);
  const std::vector<Extent> extents = extents_in(weave, view);
  Changes due = changes;
  ChangeNumber last = 0;
  for (ChangeNumber change = 1; change < due.size(); ++change) {
    due[change] = due[change] && held.by_change[change].held > 0;
    if (due[change] && (last == 0 || extents[change].adds_path)) last = change;
  }
  if (last == 0) return;
  for (ChangeNumber change = 1; change < due.size(); ++change) {
    if (due[change] && !extents[change].adds_path) {
      check_revertible(weave, view, changes, change, extents[change]);
    }
  }
  copy_view(weave, view, View::scratch);
  if (view == View::worktree) ++weave.step;
  for (WeaveLine& line : weave.lines) {
    if (due[line.added_by]) {
      if (line.removed_by != 0 && !changes[line.removed_by] && !line.in(view) &&
          !line.is_detail()) {
        throw inseparable(weave, line.removed_by, kOverlaps);
      }
      set_held(weave, line, view, false);
    } else if (due[line.removed_by] && !changes[line.added_by]) {
      set_held(weave, line, view, true);
    }
  }
  adapt_line_ends(weave, view);
  if (drop_lines_without_file(weave, view, last)) {
    throw inseparable(weave, last, "is in a file that holds other changes now, or is gone");
  }
}

bool shows_edits(const Weave& weave, std::size_t parts) {
  const auto is_meant = [&](ChangeNumber change) {
    return change != 0 && weave.changes[change].part < parts;
  };
  if (!difference(weave, View::head, View::worktree)) return false;
  for (const WeaveLine& line : weave.lines) {
    if (line.in(View::worktree) && !line.in(View::head) && is_meant(line.added_by) &&
        (line.kind != Kind::text || has_word(line.text)))
      return true;
  }
  // The user may have deleted a line too, but would hardly have stopped just where the edit did.
  const std::vector<Extent> extents = extents_in(weave, View::head);
  const Tallies held = tally(weave, View::worktree);
  for (ChangeNumber change = 1; change < extents.size(); ++change) {
    const Extent& extent = extents[change];
    if (!is_meant(change) || held.by_change[change].held == 0 || held.by_change[change].missing > 0)
      continue;
    if (!extent.removed || extent.removes_path) {
      if (extent.finds_lines) return true;
      continue;
    }
    const std::uint32_t step = weave.changes[change].step;
    const auto was_neighbour = [&](const WeaveLine& line) {
      return line.died > step &&
             (line.born <= step || (line.in(View::worktree) && line.added_by == 0));
    };
    const auto stands = [&](const WeaveLine* line) {
      return line == nullptr ||
             (line->born <= step && (line->in(View::worktree) || line->removed_by != 0));
    };
    if (extent.finds_lines &&
        std::ranges::all_of(neighbours(weave, *extent.removed, was_neighbour), stands))
      return true;
  }
  return false;
}

std::optional<Transition> effect_of(Weave weave, const Changes& changes) {
  const std::vector<View> sources = sources_of(weave);
  const auto first = static_cast<ChangeNumber>(std::ranges::find(changes, true) - changes.begin());
  if (first == changes.size()) return std::nullopt;
  const View source = sources[weave.changes[first].part];
  for (WeaveLine& line : weave.lines) {
    const auto is_later = [&](ChangeNumber change) { return change > first && !changes[change]; };
    const bool after = !is_later(line.added_by) && (line.in(source) || is_later(line.removed_by));
    line.set(View::planned, after);
    line.set(View::scratch, !changes[line.added_by] && (after || changes[line.removed_by]));
    line.crlf = line.crlf_in(source) ? UINT8_MAX : 0;
  }
  return difference(weave, View::scratch, View::planned);
}

}  // namespace hashline
