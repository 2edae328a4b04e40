#include "hashline/record/timeline.hpp"

#include <algorithm>
#include <utility>

#include "hashline/diff/align.hpp"
#include "hashline/text/quote.hpp"
#include "peeling.hpp"

namespace hashline {
namespace {

bool changes_only_line_ends(const FileChange& change) {
  return !change.splices.empty() && std::ranges::all_of(change.splices, [](const Splice& splice) {
    return same_lines(Lines(splice.removed), Lines(splice.inserted));
  });
}

/// A tree that fetches each file once, so that all who ask get the same version.
TreeOverlay remembering(Tree tree) {
  return TreeOverlay([fetched = std::make_shared<TreeOverlay>(std::move(tree))](
                         const RepoPath& path) { return (*fetched)[path]; });
}

bool same_file(const FileState& left, const FileState& right) {
  return left.exists() == right.exists() && same_lines(left.lines(), right.lines());
}

bool has_id(const Text& text, const Encoding& encoding, const ObjectId& id) {
  if (!encoding.converts()) return ObjectId::of_blob(text.bytes(), id.format()) == id;
  return ObjectId::of_blob(encoding.encode(text.bytes()).value_or(""), id.format()) == id;
}

}  // namespace

Inseparable::Inseparable(EditId id, const RepoPath& path, std::string_view problem)
    : Error(Code::conflict,
            formatted("edit {} to {} {}", id.abbreviated(), in_quotes(path.text), problem)),
      edit(id),
      predicate(formatted("to {} {}", in_quotes(path.text), problem)) {}

bool Timeline::Step::wholly_in_target() const {
  return shape_in_target && std::find(in_target.begin(), in_target.end(), false) == in_target.end();
}

bool Timeline::Step::has_recorded_shape() const {
  const auto line_counts = [](const Splice& splice) {
    return std::pair(splice.hunk.before.size(), splice.hunk.after.size());
  };
  return std::ranges::equal(change().splices, splices, {}, line_counts, line_counts);
}

Timeline::Timeline(Tree source, Tree target, TextFinder find_text, Fit fit)
    : find_text_(std::move(find_text)),
      fit_(fit),
      source_now_(remembering(std::move(source))),
      target_now_(remembering(std::move(target))),
      source_start_(source_now_),
      target_start_(target_now_) {}

bool Timeline::agree_on(const RepoPath& path) {
  return agreed_.contains(path) || same_file(source_start_[path], target_start_[path]);
}

bool Timeline::agree_on_mode(const RepoPath& path) {
  return source_start_[path].executable == target_start_[path].executable;
}

bool Timeline::agree_for(const FileChange& change) {
  if (change.changes_mode && !agree_on_mode(change.path())) return false;
  if ((change.from && !agree_on(*change.from)) || (change.to && !agree_on(*change.to))) {
    return false;
  }
  const RepoPath& path = change.path();
  return agreed_.contains(path) || !changes_only_line_ends(change) ||
         source_start_[path].lines().bytes() == target_start_[path].lines().bytes();
}

/// The version that the change gave, where it is at hand under its ID; otherwise null.
TextPtr Timeline::proven_text_after(const FileChange& change) {
  if (!change.to) return make_text("");
  if (const FileState& state = source_start_[*change.to]; state.id == change.after) {
    return state.text;
  }
  const auto known = recorded_.find(*change.to);
  return known != recorded_.end() && known->second.first == change.after ? known->second.second
                                                                         : nullptr;
}

bool Timeline::peel_from_source(Step& step) {
  const FileChange& change = step.change();
  if (!has_shape(source_start_, change)) return false;
  const TextPtr proven = proven_text_after(change);
  const TextPtr after = proven ? proven : find_text_(*change.to, change.after);
  if (!after) return false;
  const TextPtr before = change.text_before(*after);
  // The IDs of an edit to the index are those of blobs, which a filter may have made.
  const bool sound = before && (step.edit->place == Place::index ||
                                (has_id(*before, change.encoding, change.before) &&
                                 (proven || has_id(*after, change.encoding, change.after))));
  if (!sound) {
    unsound_.emplace_back(step.edit->id, change.path());
    return false;
  }
  if (change.from) recorded_[*change.from] = {change.before, before};

  const FileState state = source_start_[change.path()];
  step.executable = state.executable;
  if (state.lines().bytes() == after->bytes()) {
    step.splices = change.splices;
    restore(source_start_, change, before, change.before);
    return true;
  }
  const std::vector<Splice> back = invert(change.splices);
  const Change undoing{after->lines(), before->lines(), back};
  const Places places = place(undoing, align(after->lines(), state.lines()), state.lines());
  const bool may_split = fit_ == Fit::single_splices && change.from == change.to;
  if (!all_placed(places) && (!may_split || places == Places(places.size()))) return false;
  const Carried peeled = carry(undoing, places, state.lines());
  step.splices = splices_between(peeled.text->lines(), state.lines(), inverted(peeled.hunks));
  step.recorded_before = before;
  step.source_extra = restore(source_start_, change, peeled.text);
  return true;
}

/// Once the source is peeled down to the very target, nothing peeled on the way is in the target.
void Timeline::note_agreement(const RepoPath& path) {
  if (!agree_on(path)) return;
  for (const std::size_t index : std::exchange(undecided_[path], {})) {
    steps_[index].known_source_only = true;
  }
}

void Timeline::add_older(const EditPtr& edit, PathSet& paths, Peel peel) {
  if (edit->undoes && !undone_.contains(edit->id)) undone_.insert(*edit->undoes);
  for (std::size_t file = 0; file < edit->files.size(); ++file) {
    const FileChange& change = edit->files[file];
    if (!change.touches(paths)) continue;
    change.add_paths_to(paths);
    const bool agreed = agree_for(change);
    if (agreed && peel == Peel::where_trees_differ) continue;

    Step step{edit, file};
    std::vector<Fate>& fates = fates_[edit->id];
    fates.resize(edit->files.size());
    fates[file].tried = true;
    if (!peel_from_source(step)) continue;
    step.in_target.resize(step.splices.size());
    step.known_source_only = peel == Peel::just_made && !agreed && !edit->undoes;
    const std::size_t index = steps_.size();
    fates[file].step = index;
    steps_.push_back(std::move(step));

    PathSet touched;
    change.add_paths_to(touched);
    for (const RepoPath& path : touched) {
      if (agreed) {
        agreed_.insert(path);
      } else {
        undecided_[path].push_back(index);
        note_agreement(path);
      }
    }
  }
}

void Timeline::finish() {
  pair_undos();
  if (std::ranges::all_of(steps_, &Step::known_source_only)) return;
  peel_target();
  drop_false_finds();
}

void Timeline::pair_undos() {
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    Step& undo = steps_[index];
    if (!undo.edit->undoes || undone_.contains(undo.edit->id)) continue;
    for (const Fate& fate : fates_of(*undo.edit->undoes)) {
      if (!fate.step) continue;
      Step& step = steps_[*fate.step];
      const bool only_file = step.edit->files.size() == 1;
      if (!only_file &&
          (step.change().from != undo.change().to || step.change().to != undo.change().from)) {
        continue;
      }
      undo.partner = fate.step;
      step.partner = index;
    }
  }
}

bool Timeline::is_cancelled(const Step& step) const {
  return undone_.contains(step.edit->id) ||
         (step.partner && !steps_[*step.partner].wholly_in_target());
}

std::span<const Timeline::Fate> Timeline::fates_of(EditId edit) const {
  const auto found = fates_.find(edit);
  return found == fates_.end() ? std::span<const Fate>() : found->second;
}

Timeline::Standing Timeline::standing(EditId edit, std::size_t file) const {
  const std::span<const Fate> fates = fates_of(edit);
  if (file >= fates.size() || !fates[file].tried) return Standing::unseen;
  if (!fates[file].step) return Standing::superseded;
  const Step& step = steps_[*fates[file].step];
  if (step.wholly_in_target()) return Standing::in_both;
  return is_cancelled(step) ? Standing::cancelled : Standing::source_only;
}

bool Timeline::in_both(EditId edit) const {
  return std::ranges::any_of(fates_of(edit), [this](const Fate& fate) {
    return fate.step && steps_[*fate.step].wholly_in_target();
  });
}

EditSet Timeline::source_only() const {
  EditSet edits;
  for (const Step& step : steps_) {
    if (!step.wholly_in_target() && !is_cancelled(step)) edits.insert(step.edit->id);
  }
  return edits;
}

}  // namespace hashline
