// Where a weave's edits stand.

#include "weave_tally.hpp"

#include <algorithm>

#include "hashline/record/weave_select.hpp"
#include "weave_lines.hpp"

namespace hashline {
namespace {

/// A view without the file holds none of its edits, unless one of them deleted it.
bool lost_file(const Weave& weave, View view) {
  const auto moves = [&](ChangeNumber change) {
    return std::ranges::any_of(weave.mark_lines(), [&](const WeaveLine& mark) {
      return mark.kind == WeaveLine::Kind::path && mark.added_by == change;
    });
  };
  return !path_in(weave, view) &&
         std::ranges::none_of(weave.mark_lines(), [&](const WeaveLine& mark) {
           return mark.kind == WeaveLine::Kind::path && mark.removed_by != 0 &&
                  !moves(mark.removed_by) &&
                  (!mark.in(View::worktree) ||
                   weave.part_of(mark.removed_by).edit.place == Place::index) &&
                  (view == View::worktree ||
                   !path_in(weave, view_of(weave.part_of(mark.removed_by).edit.place)));
         });
}

/// Whether HEAD has all that a change said when it was made, if not in its present layout.
bool is_in_head_as_made(const Weave& weave, ChangeNumber change) {
  if (!weave.part_of(change).restated) return false;
  const std::uint32_t step = weave.changes[change].step;
  std::unordered_set<std::string_view> written;
  std::unordered_set<std::string_view> committed;
  for (const WeaveLine& line : weave.lines) {
    if (line.removed_by == change && line.died == step && line.in(View::head)) return false;
    if (line.added_by != change || !has_word(line.text)) continue;
    if (line.born == step) written.merge(words_in(line.text));
    if (line.in(View::head)) committed.merge(words_in(line.text));
  }
  return std::ranges::all_of(written,
                             [&](std::string_view word) { return committed.contains(word); });
}

/// `sources` has, for each part, the view that shows how it now stands.
Tallies count(const Weave& weave, View view, std::span<const View> sources) {
  Tallies all{std::vector<Tally>(weave.changes.size()), std::vector<Tally>(weave.parts.size())};
  const bool lost = lost_file(weave, view);
  const auto note = [&](ChangeNumber change, bool held) {
    for (Tally* tally : {&all.by_change[change], &all.by_part[weave.changes[change].part]}) {
      ++(held && !lost ? tally->held : tally->missing);
    }
  };
  const auto is_made_here = [&](ChangeNumber change) {
    return view == view_of(weave.part_of(change).edit.place);
  };
  std::vector<bool> has_lines(weave.changes.size());
  std::vector<const WeaveLine*> passing;
  std::vector<ChangeNumber> only_removing;
  for (const WeaveLine& line : weave.lines) {
    if (!line.has_edit()) continue;
    const auto counts = [&](ChangeNumber change) {
      if (!line.is_detail()) has_lines[change] = true;
      return change != 0 && (!line.is_detail() || !has_lines[change]);
    };
    if (counts(line.added_by)) {
      const View source = sources[weave.changes[line.added_by].part];
      if (line.in(view)) {
        note(line.added_by, true);
      } else if (line.removed_by == 0 || (line.removed_by != line.added_by && line.in(source))) {
        if (source == view || line.in(source)) note(line.added_by, false);
      } else if (line.removed_by != line.added_by) {
        passing.push_back(&line);
      }
    }
    if (line.removed_by == line.added_by || !counts(line.removed_by)) continue;
    const View source = sources[weave.changes[line.removed_by].part];
    if (line.in(view)) {
      if (source == view || !line.in(source)) note(line.removed_by, false);
    } else if (line.in(View::last_head)) {
      note(line.removed_by, true);
    } else if (line.added_by == 0 && is_made_here(line.removed_by)) {
      only_removing.push_back(line.removed_by);
    }
  }
  // That an uncommitted line is gone says little, so it counts only where nothing speaks against
  // it.
  for (const ChangeNumber change : only_removing) {
    if (all.by_change[change].missing == 0) note(change, true);
  }

  // A line that one change added and another removed leaves no trace. The later change decides for
  // both. If that has no other line, the earlier one does, and then the rest of their edits.
  const auto says_something = [](const Tally& tally) { return tally.held + tally.missing > 0; };
  std::ranges::stable_sort(passing, std::greater<>(), &WeaveLine::added_by);
  std::vector<const WeaveLine*> undecided;
  for (const WeaveLine* line : passing) {
    const Tally later = all.by_change[line->removed_by];
    const bool held = later.held > later.missing || (view == View::head && later.held > 0 &&
                                                     is_in_head_as_made(weave, line->removed_by));
    says_something(later) ? note(line->added_by, held) : undecided.push_back(line);
  }
  for (; !undecided.empty(); undecided.pop_back()) {
    const ChangeNumber earlier = undecided.back()->added_by;
    const ChangeNumber later = undecided.back()->removed_by;
    const std::array witnesses{all.by_change[earlier], all.by_part[weave.changes[earlier].part],
                               all.by_part[weave.changes[later].part]};
    const auto* witness = std::ranges::find_if(witnesses, says_something);
    if (witness == witnesses.end() && !is_made_here(later)) continue;
    // Where they were made, both stand until all speaks against them.
    const auto is_for = [](const Tally& tally) { return tally.held > tally.missing; };
    const bool held =
        witness == witnesses.end() || is_for(*witness) ||
        (is_made_here(later) &&
         std::ranges::any_of(witnesses, [](const Tally& tally) { return tally.held > 0; }));
    for (const ChangeNumber change : {earlier, later}) note(change, held);
  }
  return all;
}

Tallies count_alone(const Weave& weave, View view) {
  return count(weave, view, std::vector<View>(weave.parts.size(), view));
}

}  // namespace

std::vector<View> sources_of(const Weave& weave) {
  const std::vector<Tally> in_worktree = count_alone(weave, View::worktree).by_part;
  const std::vector<Tally> in_index = count_alone(weave, View::index).by_part;
  std::vector<View> sources;
  for (std::size_t part = 0; part < weave.parts.size(); ++part) {
    const bool made_there = weave.parts[part].edit.place == Place::index;
    const bool staged = weave.key(View::index) != 0 && in_index[part].held > 0;
    const bool in_index_alone = in_worktree[part].held == 0 && (staged || made_there);
    sources.push_back(in_index_alone || (staged && made_there) ? View::index : View::worktree);
  }
  return sources;
}

Tallies tally(const Weave& weave, View view) {
  return count(weave, view, sources_of(weave));
}

std::vector<Standing> standings(const Weave& weave) {
  const std::vector<View> sources = sources_of(weave);
  const Tallies in_worktree = count(weave, View::worktree, sources);
  const Tallies in_index = count(weave, View::index, sources);
  const Tallies in_head = count(weave, View::head, sources);
  std::vector<Standing> all;
  for (std::size_t part = 0; part < weave.parts.size(); ++part) {
    const bool from_index = sources[part] == View::index;
    const Tally& own = (from_index ? in_index : in_worktree).by_part[part];
    all.push_back(
        {.present = own.held > 0,
         .place = from_index ? Place::index : Place::worktree,
         .damage = own.missing + (weave.parts[part].in_doubt ? 1 : 0),
         .in_head = in_head.by_part[part],
         .staged = in_index.by_part[part].held > 0 && in_index.by_part[part].missing == 0});
  }
  for (const WeaveLine& line : weave.lines) {
    if (!line.has_edit()) continue;
    const bool index_lags = line.in(View::index) != line.in(View::head) &&
                            line.in(View::index) != line.in(View::worktree);
    for (const ChangeNumber change : {line.added_by, line.removed_by}) {
      if (change == 0) continue;
      const std::size_t part = weave.changes[change].part;
      Standing& standing = all[part];
      standing.withdrawn |= index_lags && standing.in_head.missing == 0;
      if (change == line.added_by) {
        standing.damage +=
            line.reworked && (line.in(sources[part]) || line.removed_by > line.added_by) ? 1 : 0;
        standing.staged |= line.in(View::index) && !line.in(View::head) && line.removed_by != 0;
      } else {
        standing.destroys |= line.added_by == 0 && !line.is_detail() && !line.in(View::last_head) &&
                             !line.in(sources[part]);
      }
    }
  }
  return all;
}

Changes take_committed(Weave& weave) {
  const Tallies in_head = tally(weave, View::head);
  const std::vector<Standing> parts = standings(weave);
  // Lines that are missing from a file which HEAD gains may be those of a file that the user
  // renamed.
  const bool adds_file = path_in(weave, View::head) && !path_in(weave, View::last_head);
  Changes taken(weave.changes.size());
  for (ChangeNumber change = 1; change < taken.size(); ++change) {
    const Tally& own = in_head.by_change[change];
    const Standing& part = parts[weave.changes[change].part];
    const bool whole_part =
        part.in_head.missing == 0 &&
        (part.in_head.held > 0 ||
         (part.present && part.damage == 0 && !part.withdrawn && (!part.destroys || adds_file)));
    taken[change] =
        whole_part || (own.held > 0 && (own.missing == 0 || is_in_head_as_made(weave, change)));
  }
  for (WeaveLine& line : weave.lines) {
    const auto is_partly_taken = [&](ChangeNumber change) {
      return !taken[change] && in_head.by_change[change].held > 0;
    };
    if (line.in(View::head)) {
      if (is_partly_taken(line.added_by) && line.removed_by != line.added_by) line.added_by = 0;
    } else if (line.in(View::last_head) && is_partly_taken(line.removed_by)) {
      line.removed_by = 0;
    } else if (taken[line.removed_by] && !taken[line.added_by]) {
      line.added_by = 0;
    }
  }
  return taken;
}

}  // namespace hashline
