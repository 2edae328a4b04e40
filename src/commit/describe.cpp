#include "hashline/commit/describe.hpp"

#include <algorithm>

#include "hashline/diff/diff.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {
namespace {

TextPtr blob_of(GitState& git, const std::optional<Entry>& entry) {
  return entry && entry->is_file() ? git.blob(entry->id) : make_text("");
}

Trailer bare_trailer(GitState& git, const RepoPath& path, const EntryChange& entries) {
  const auto short_id = [](const std::optional<Entry>& entry) {
    return entry ? entry->id.abbreviated() : "";
  };
  return {.path = path,
          .before = short_id(entries.before),
          .after = short_id(entries.after),
          .digest = line_sum(blob_of(git, entries.after)->bytes()) -
                    line_sum(blob_of(git, entries.before)->bytes())};
}

/// A trailer stays short: past a few dozen, the last range takes in the rest.
std::vector<Hunk> capped(std::vector<Hunk> hunks) {
  constexpr std::size_t kMostHunks = 48;
  if (hunks.size() <= kMostHunks) return hunks;
  hunks[kMostHunks - 1].before.end = hunks.back().before.end;
  hunks[kMostHunks - 1].after.end = hunks.back().after.end;
  hunks.resize(kMostHunks);
  return hunks;
}

class Describer {
 public:
  Describer(LockedWorktree& locked, JournalQuery& journal, const EntryChanges& changes)
      : git_(locked.git()), journal_(journal), changes_(changes) {}

  Description run(const PathSet& claimed) && {
    PathSet paths;
    for (const auto& [path, change] : changes_) paths.insert(path);
    paths = journal_.recorded_among(std::move(paths));
    if (!describe_together(paths)) {
      // One file whose edits cannot stand alone must not cost the others their proof.
      for (const RepoPath& path : paths) {
        if (!described_.contains(path)) describe_together({path});
      }
    }
    for (const RepoPath& path : claimed) written_.try_emplace(path);
    for (const auto& [path, lines] : written_) {
      if (described_.contains(path) || !changes_.contains(path)) continue;
      Trailer trailer = bare_trailer(git_, path, changes_.at(path));
      trailer.has_other_changes = true;
      for (const LineSpan& span : lines.spans()) trailer.hunks.push_back({{}, span});
      description_.trailers.push_back(std::move(trailer));
    }
    return std::move(description_);
  }

 private:
  /// A path outside the change is the same on both sides, so it is taken for missing in both.
  Tree side(std::optional<Entry> EntryChange::*which) {
    return [this, which](const RepoPath& path) {
      const auto change = changes_.find(path);
      return change == changes_.end() ? FileState{} : git_.state(path, change->second.*which);
    };
  }

  bool describe_together(const PathSet& paths) {
    const Tree after = side(&EntryChange::after);
    const Timeline timeline = journal_.timeline(
        after, side(&EntryChange::before), {.paths = paths, .fit = Timeline::Fit::single_splices});
    const EditSet edits = timeline.source_only();
    description_.unsound.insert(timeline.unsound().begin(), timeline.unsound().end());
    if (edits.empty()) return true;
    bool all_exact = true;
    bool carried = true;
    try {
      for (const Transition& transition : timeline.compare({}, {.added = edits})) {
        all_exact = add_if_exact(transition, after) && all_exact;
        description_.recorded.push_back(transition);
      }
    } catch (const Inseparable&) {
      carried = false;
    }
    if (!carried || !all_exact) written_.merge(timeline.written_lines());
    return carried;
  }

  bool add_if_exact(const Transition& transition, const Tree& after) {
    const FileState committed = after(transition.path());
    if (!changes_.contains(transition.path()) || committed.exists() != transition.after.exists()) {
      return false;
    }
    if (!same_lines(committed.lines(), transition.after.lines()) ||
        transition.drops_other_changes) {
      return false;
    }
    // Line ends may differ from the edit's own by a checkout's conversion, but not from the base's.
    const bool converted = !transition.before.exists() || transition.before.lines().empty();
    if (!converted && committed.lines().bytes() != transition.after.lines().bytes()) return false;
    const EntryChange entries{transition.from ? changes_.at(*transition.from).before : std::nullopt,
                              changes_.at(transition.path()).after};
    description_.trailers.push_back(exact_trailer(git_, transition, entries));
    described_.insert({transition.path(), transition.from.value_or(transition.path())});
    return true;
  }

  GitState& git_;
  JournalQuery& journal_;
  const EntryChanges& changes_;
  PathSet described_;
  std::map<RepoPath, LineSet> written_;
  Description description_;
};

}  // namespace

Trailer exact_trailer(GitState& git, const Transition& transition, const EntryChange& entries) {
  Trailer trailer = bare_trailer(git, transition.path(), entries);
  if (transition.from != transition.path()) trailer.from = transition.from;
  const TextPtr before = blob_of(git, entries.before);
  const TextPtr after = blob_of(git, entries.after);
  // A filter or an encoding may give the blobs other lines than the text that was edited.
  const bool same_shape = same_lines(before->lines(), transition.before.lines()) &&
                          same_lines(after->lines(), transition.after.lines());
  const std::vector<Hunk> hunks =
      same_shape ? transition.hunks : diff_lines(before->lines(), after->lines());
  trailer.hunks = capped(hunks_of(splices_between(before->lines(), after->lines(), hunks)));
  return trailer;
}

Description describe_changes(LockedWorktree& locked, JournalQuery& journal,
                             const EntryChanges& changes, const PathSet& claimed) {
  return Describer(locked, journal, changes).run(claimed);
}

}  // namespace hashline
