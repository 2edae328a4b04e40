// Playing one step on a variant of the target.

#include <utility>

#include "hashline/diff/align.hpp"
#include "timeline_replay.hpp"

namespace hashline {
namespace {

using Step = Timeline::Step;

/// Where the step's splices go in `target` by way of the version that the edit was made on.
Places places_as_recorded(const Step& step, const Lines& target) {
  const std::vector<Splice>& recorded = step.change().splices;
  if (!step.recorded_before || !step.has_recorded_shape()) return Places(step.splices.size());
  const Lines& before = step.recorded_before->lines();
  const Text after(apply_splices(before.bytes(), recorded));
  return place({before, after.lines(), recorded}, align(before, target), target);
}

Inseparable inseparable(const Step& step, const char* problem) {
  return {step.edit->id, step.change().path(), problem};
}

}  // namespace

bool Timeline::Replay::cancels_out(Run& run, std::size_t index, const Track& track) const {
  const Step& step = timeline_.steps_[index];
  if (!step.partner) return false;
  if (*step.partner > index) return run.skipped.contains(*step.partner);
  const Step& undo = timeline_.steps_[*step.partner];
  if (track.on_own_chain || !undo.wholly_in_target() ||
      run.variant.dropped.contains(undo.edit->id)) {
    return false;
  }
  run.skipped.insert(index);
  return true;
}

void Timeline::Replay::play_in(Run& run, std::size_t index, const Played& played) {
  const Step& step = timeline_.steps_[index];
  const FileChange& change = step.change();
  const bool added = run.variant.added.contains(step.edit->id) && !step.wholly_in_target() &&
                     !timeline_.is_cancelled(step);
  if (!added && !step.shape_in_target) return;

  Track track = run.tracks[change.from.value_or(change.path())];
  const bool dropped = run.variant.dropped.contains(step.edit->id);
  if (dropped && step.target_extra) {
    throw inseparable(step, "made a file that holds other changes now");
  }
  if (dropped || cancels_out(run, index, track)) {
    if (change.from) run.tracks[*change.from].on_own_chain = false;
    if (change.to) run.tracks[*change.to].on_own_chain = false;
    return;
  }
  if (change.from && !track.state.exists()) {
    throw inseparable(step, "needs that file to be added, or moved there, first");
  }
  if (change.to && change.to != change.from && run.tracks[*change.to].state.exists()) {
    throw inseparable(step, "makes a file that is there already");
  }
  if (!change.from) {
    const bool on_own_chain = track.on_own_chain;
    track = new_file(step, step.target_extra);
    track.lineage = played.before.lineage;
    track.on_own_chain = on_own_chain;
  }
  track.on_own_chain = track.on_own_chain && !added;
  if (change.changes_mode) track.state.executable = change.executable;
  if (change.to) {
    splice(track, step, added ? std::vector<bool>(step.splices.size(), true) : step.in_target,
           played);
  } else {
    track.dropped_other_changes = !same_lines(track.state.lines(), played.before.state.lines());
  }
  settle(run.tracks, change, std::move(track));
}

void Timeline::Replay::splice(Track& track, const Step& step, const std::vector<bool>& wanted,
                              const Played& played) {
  const Carried carried =
      track.on_own_chain
          ? Carried{make_text(apply_splices(track.state.lines().bytes(), step.target_splices)),
                    step.target_hunks}
          : carry_wanted(track, step, wanted, played);
  LineIds written;
  auto next = played.written.begin();
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    const auto first = std::exchange(
        next, next + static_cast<std::ptrdiff_t>(step.splices[index].hunk.after.size()));
    if (wanted[index]) written.insert(written.end(), first, next);
  }
  track.ids = LineIdentities::edited(track.ids, carried.hunks, written);
  track.state.text = carried.text;
}

Carried Timeline::Replay::carry_wanted(const Track& track, const Step& step,
                                       const std::vector<bool>& wanted, const Played& played) {
  const Change change{played.before.state.lines(), played.after.state.lines(), step.splices};
  const Lines& target = track.state.lines();
  const LineMap map = same_lines(change.before, target)
                          ? LineMap::around({}, target.size())
                          : identities_.map(played.before.ids, track.ids);
  Places places = place(change, map, target);
  const Places as_recorded = all_placed(places) ? places : places_as_recorded(step, target);
  std::size_t reached = 0;
  for (std::size_t index = 0; index < places.size(); ++index) {
    std::optional<LineSpan>& found = places[index];
    if (!found && lies_amid_outside_changes(step.splices[index].hunk.before, played.before, map)) {
      found = as_recorded[index];
    }
    if (wanted[index] && (!found || found->begin < reached)) {
      throw inseparable(step, "overlaps other changes");
    }
    if (wanted[index]) {
      reached = found->end;
    } else {
      found.reset();
    }
  }
  return carry(change, places, target);
}

bool Timeline::Replay::lies_amid_outside_changes(LineSpan gap, const Track& source,
                                                 const LineMap& map) const {
  const auto changed_outside = [&](std::size_t line) {
    return !written_.contains(source.ids[line]) && !map.line(line);
  };
  return gap.empty() && gap.begin > 0 && gap.begin < source.ids.size() &&
         changed_outside(gap.begin - 1) && changed_outside(gap.begin);
}

}  // namespace hashline
