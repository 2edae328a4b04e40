#include "hashline/history/take_back.hpp"

#include <algorithm>

#include "hashline/diff/align.hpp"
#include "hashline/diff/carry.hpp"
#include "hashline/history/file_history.hpp"
#include "hashline/record/weave_observe.hpp"
#include "hashline/record/weave_select.hpp"
#include "trees.hpp"

namespace hashline {

std::optional<TakenBack> take_back(const FileChange& change, const Text& after, const LineMap& map,
                                   const Text& now) {
  const TextPtr before = change.text_before(after);
  if (!before || change.forgotten) return std::nullopt;
  const std::vector<Splice> back = invert(change.splices);
  if (after.bytes() == now.bytes()) return TakenBack{before, hunks_of(back)};
  const Change undoing{after.lines(), before->lines(), back};
  const Places places = place(undoing, map, now.lines());
  if (!all_placed(places)) return std::nullopt;
  Carried carried = carry(undoing, places, now.lines());
  return TakenBack{std::move(carried.text), std::move(carried.hunks)};
}

std::optional<TakenBack> take_back_by_text(const FileChange& change, const Text& now) {
  if (change.forgotten) return std::nullopt;
  std::vector<Splice> back = invert(change.splices);
  std::size_t shift = 0;  // Wraps around when lines were lost.
  for (Splice& splice : back) {
    const std::size_t offset = now.bytes().find(splice.removed);
    if (splice.removed.empty() || offset == std::string::npos ||
        now.bytes().rfind(splice.removed) != offset) {
      return std::nullopt;
    }
    const std::size_t line = now.lines().line_at(offset);
    if (now.lines().offset(line) != offset) return std::nullopt;
    const auto [before, after] = splice.hunk;
    splice.offset = offset;
    splice.hunk = {{line, line + before.size()}, {line + shift, line + shift + after.size()}};
    shift += after.size() - before.size();
  }
  if (!splices_fit(now.bytes(), back)) return std::nullopt;
  TextPtr text = make_text(apply_splices(now.bytes(), back));
  if (!hunks_fit(now.lines(), text->lines(), back)) return std::nullopt;
  return TakenBack{std::move(text), hunks_of(back)};
}

std::optional<Transition> ClosedUndo::from_record(const FileChange& change, EditId edit) {
  const std::optional<RepoPath> path =
      change.to ? std::optional(journal_.path_now(*change.to, edit)) : std::nullopt;
  const std::optional<RepoPath> back = change.from == change.to ? path : change.from;
  const FileState now = files_[path.value_or(change.path())];
  if (now.exists() != path.has_value() || (back && back != path && files_[*back].exists()))
    return std::nullopt;

  const TextPtr text = now.exists() ? now.text : make_text("");
  const bool is_exact = !path || now.id == change.after;
  const TextPtr after = is_exact ? text : FileHistory(locked_, *path).text_of(change.after);
  const std::optional<TakenBack> taken =
      after ? hashline::take_back(change, *after,
                                  is_exact ? LineMap(0, 0) : align(after->lines(), text->lines()),
                                  *text)
            : take_back_by_text(change, *text);
  if (!taken || (!back && !taken->text->bytes().empty())) return std::nullopt;

  Transition made{path, back, now, {}, taken->hunks};
  if (back) {
    made.after = {taken->text, is_exact ? std::optional(change.before) : std::nullopt,
                  now.exists() ? now.encoding : change.encoding,
                  now.exists() && !change.changes_mode ? now.executable
                                                       : change.executable != change.changes_mode};
  }
  return made;
}

/// For an edit that was committed in another form than it was recorded in.
std::optional<std::vector<Transition>> ClosedUndo::from_weaves(const Fate& fate, EditId edit) {
  std::vector<Transition> made;
  for (const Fate::File& file : fate.files) {
    std::optional<Weave> weave = closed_weave(locked_, file);
    if (!weave) return std::nullopt;
    const Changes changes = changes_of(*weave, {edit});
    const auto first = std::ranges::find(changes, true);
    if (first == changes.end()) continue;
    const std::size_t part = weave->changes[first - changes.begin()].part;
    const std::size_t damage = standings(*weave)[part].damage;
    const RepoPath path = journal_.path_now(file.path, edit);
    const FileState now = files_[path];
    observe(*weave, View::worktree, path, now);
    const Standing standing = standings(*weave)[part];
    if (!standing.present || standing.damage > damage) return std::nullopt;
    try {
      revert_changes(*weave, View::worktree, changes);
    } catch (const Inseparable&) {
      return std::nullopt;
    }
    if (std::optional<Transition> one = difference(*weave, View::scratch, View::worktree)) {
      one->before = now;
      made.push_back(*std::move(one));
    }
  }
  return made;
}

void ClosedUndo::make(const Transition& transition) {
  if (transition.from) files_[*transition.from] = {};
  if (transition.to) files_[*transition.to] = transition.after;
}

bool ClosedUndo::take_back(const LoggedEdit& entry, std::vector<Transition>& made) {
  const TreeOverlay start = files_;
  const auto fail = [&] {
    files_ = start;
    return false;
  };
  std::vector<Transition> all;
  if (entry.restated && !entry.commits.empty()) {
    for (const FatePtr& fate : entry.commits) {
      std::optional<std::vector<Transition>> some = from_weaves(*fate, entry.edit->id);
      if (!some) return fail();
      for (const Transition& transition : *some) make(transition);
      compose(all, *std::move(some));
    }
  } else {
    for (auto change = entry.edit->files.rbegin(); change != entry.edit->files.rend(); ++change) {
      std::optional<Transition> one = from_record(*change, entry.edit->id);
      if (!one) return fail();
      make(*one);
      all.insert(all.begin(), *std::move(one));
    }
  }
  compose(made, std::move(all));
  return true;
}

}  // namespace hashline
