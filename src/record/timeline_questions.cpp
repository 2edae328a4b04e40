// What a finished timeline answers by playing its steps.

#include <unordered_set>

#include "timeline_replay.hpp"

namespace hashline {

std::vector<Transition> Timeline::compare(const Variant& from, const Variant& to) const {
  Replay replay(*this, {from, to});
  for (std::size_t index = steps_.size(); index-- > 0;) replay.play(index);
  return replay.transitions(replay.variant(0), replay.variant(1));
}

void Timeline::add_each(const EditSet& edits, const Visitor& visit) const {
  // Where the target has a later edit to the same file, the chain does not pass through it.
  PathSet later_in_target;
  bool out_of_order = false;
  EditSet cancelled;
  for (const Step& step : steps_) {
    const bool chosen = edits.contains(step.edit->id);
    if (!chosen && step.partner && step.wholly_in_target() &&
        steps_[*step.partner].wholly_in_target() &&
        !edits.contains(steps_[*step.partner].edit->id)) {
      cancelled.insert(step.edit->id);
    } else if (!chosen && step.shape_in_target) {
      step.change().add_paths_to(later_in_target);
    }
    out_of_order = out_of_order ||
                   (chosen && !step.wholly_in_target() && step.change().touches(later_in_target));
  }

  Replay replay(*this, {out_of_order ? Variant{} : Variant{edits, cancelled}});
  Variant so_far;
  for (std::size_t index = steps_.size(); index > 0;) {
    const EditPtr& edit = steps_[index - 1].edit;
    Tracks before;
    for (const RepoPath& path : edit->paths()) {
      if (replay.variant(0).contains(path)) before[path] = replay.variant(0).at(path);
    }
    while (index > 0 && steps_[index - 1].edit == edit) replay.play(--index);
    if (!edits.contains(edit->id)) continue;
    if (out_of_order) {
      const Variant earlier = so_far;
      so_far.added.insert(edit->id);
      visit(*edit, compare(earlier, so_far));
    } else {
      visit(*edit, replay.transitions(before, replay.variant(0)));
    }
  }
}

std::vector<Transition> Timeline::source_only_changes() const {
  Replay replay(*this, {});
  Tracks start = replay.source();
  PathSet started;
  for (std::size_t index = steps_.size(); index-- > 0;) {
    const Step& step = steps_[index];
    PathSet paths;
    step.change().add_paths_to(paths);
    if (!step.wholly_in_target() && !is_cancelled(step)) started.insert(paths.begin(), paths.end());
    replay.play(index);
    for (const RepoPath& path : paths) {
      if (!started.contains(path)) start[path] = replay.source().at(path);
    }
  }
  return replay.transitions(start, replay.source());
}

std::map<RepoPath, LineSet> Timeline::written_lines() const {
  Replay replay(*this, {});
  std::unordered_set<std::uint32_t> written;
  for (std::size_t index = steps_.size(); index-- > 0;) {
    const LineIds ids = replay.play(index);
    if (!steps_[index].wholly_in_target() && !is_cancelled(steps_[index])) {
      written.insert(ids.begin(), ids.end());
    }
  }
  std::map<RepoPath, LineSet> lines;
  for (const Step& step : steps_) {
    if (!step.wholly_in_target() && !is_cancelled(step)) lines[step.change().path()];
  }
  for (const auto& [path, track] : replay.source()) {
    for (std::size_t line = 0; line < track.ids.size(); ++line) {
      if (written.contains(track.ids[line])) lines[path].add({line, line + 1});
    }
  }
  return lines;
}

}  // namespace hashline
