#include "timeline_replay.hpp"

#include <algorithm>

#include "hashline/diff/align.hpp"
#include "hashline/diff/diff.hpp"

namespace hashline {

void settle(Tracks& tracks, const FileChange& change, Track track) {
  const Track vacated{.on_own_chain = track.on_own_chain,
                      .dropped_other_changes = track.dropped_other_changes};
  track.state.id.reset();
  if (change.from) tracks[*change.from] = vacated;
  if (change.to) tracks[*change.to] = std::move(track);
}

Timeline::Replay::Replay(const Timeline& timeline, std::vector<Variant> variants)
    : timeline_(timeline) {
  TreeOverlay source = timeline.source_start_;
  TreeOverlay target = timeline.target_start_;
  PathSet paths;
  for (const Step& step : timeline.steps_) step.change().add_paths_to(paths);
  Tracks start;
  for (const RepoPath& path : paths) {
    source_[path] = new_track(source[path]);
    if (!variants.empty()) start[path] = new_track(target[path]);
  }
  for (Variant& variant : variants) runs_.push_back({std::move(variant), start});
}

LineIds Timeline::Replay::play(std::size_t index) {
  const Step& step = timeline_.steps_[index];
  const FileChange& change = step.change();
  const bool aligns =
      change.from && !runs_.empty() && sets_trees_apart(step) && !source_[*change.from].aligned;
  if (aligns) align_at(*change.from);
  const Track before = change.from ? source_[*change.from] : new_file(step, step.source_extra);
  Track after = before;
  after.state.text = make_text(apply_splices(before.state.lines().bytes(), step.splices));
  if (change.changes_mode) after.state.executable = change.executable;
  LineIds written = written_ids(index, before);
  after.aligned = before.aligned || (!change.from && sets_trees_apart(step));
  if (aligns && is_in_doubt(step, before, after)) after.aligned = false;
  if (after.aligned) written_.insert(written.begin(), written.end());
  after.ids = LineIdentities::edited(before.ids, hunks_of(step.splices), written);
  for (Run& run : runs_) play_in(run, index, {before, after, written});
  settle(source_, change, std::move(after));
  return written;
}

std::vector<Transition> Timeline::Replay::transitions(const Tracks& from, const Tracks& to) {
  std::map<std::uint32_t, RepoPath> gone;
  for (const auto& [path, old] : from) {
    if (old.state.exists() && !to.at(path).state.exists()) gone[old.lineage] = path;
  }
  std::vector<Transition> all;
  for (const auto& [path, at_path] : from) {
    const Track& now = to.at(path);
    if (!now.state.exists()) continue;
    std::optional<RepoPath> origin;
    if (at_path.state.exists()) {
      if (at_path.state.lines().bytes() == now.state.lines().bytes() &&
          at_path.state.executable == now.state.executable) {
        continue;
      }
      origin = path;
    } else if (auto moved = gone.extract(now.lineage)) {
      origin = moved.mapped();
    }
    const Track& old = from.at(origin.value_or(path));
    all.push_back({origin, path, old.state, now.state, identities_.map(old.ids, now.ids).hunks()});
  }
  for (const auto& [lineage, path] : gone) {
    const Track& old = from.at(path);
    all.push_back({path, std::nullopt, old.state, FileState{}, identities_.map(old.ids, {}).hunks(),
                   to.at(path).dropped_other_changes});
  }
  return all;
}

bool Timeline::Replay::sets_trees_apart(const Step& step) const {
  return !step.wholly_in_target() || std::ranges::any_of(runs_, [&](const Run& run) {
    return run.variant.dropped.contains(step.edit->id);
  });
}

void Timeline::Replay::align_at(const RepoPath& path) {
  Track& mine = source_[path];
  mine.aligned = true;
  const Track& theirs = runs_.front().tracks[path];
  mine.ids = identities_.fresh(mine.ids.size());
  if (theirs.ids.empty()) return;
  LineIdentities::inherit(theirs.ids, align(theirs.state.lines(), mine.state.lines()), mine.ids);
}

bool Timeline::Replay::is_in_doubt(const Step& step, const Track& before, const Track& after) {
  const auto needs_it = [&](const Run& run) {
    return run.variant.added.contains(step.edit->id) || run.variant.dropped.contains(step.edit->id);
  };
  if (step.change().from != step.change().to || std::ranges::any_of(runs_, needs_it)) {
    return false;
  }
  const Track& target = runs_.front().tracks[step.change().path()];
  if (lines_apart(before.state.lines(), target.state.lines()) >=
      lines_apart(after.state.lines(), target.state.lines())) {
    return true;
  }
  return !all_placed(place({before.state.lines(), after.state.lines(), step.splices},
                           identities_.map(before.ids, target.ids), target.state.lines()));
}

Track Timeline::Replay::new_track(FileState state) {
  LineIds ids = identities_.fresh(state.lines().size());
  return {std::move(state), std::move(ids), ++lineages_};
}

Track Timeline::Replay::new_file(const Step& step, const TextPtr& extra) {
  return new_track(
      {extra ? extra : make_text(""), std::nullopt, step.change().encoding, step.executable});
}

LineIds Timeline::Replay::written_ids(std::size_t index, const Track& before) {
  const Step& step = timeline_.steps_[index];
  std::size_t count = 0;
  for (const Splice& splice : step.splices) {
    count += splice.hunk.after.size();
    if (!step.partner || *step.partner > index) continue;
    const auto removed =
        std::span(before.ids).subspan(splice.hunk.before.begin, splice.hunk.before.size());
    removed_[index].insert(removed_[index].end(), removed.begin(), removed.end());
  }
  if (step.partner && *step.partner > index && removed_[*step.partner].size() == count) {
    return removed_[*step.partner];
  }
  return identities_.fresh(count);
}

}  // namespace hashline
