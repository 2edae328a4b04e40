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

/// Whether the edits alone give the file as it is committed.
bool is_exact(GitState& git, const FileCredit& file, const EntryChanges& changes) {
  if (file.credit.has_other_changes || !file.by_edits) return false;
  const Transition& made = *file.by_edits;
  if (!changes.contains(made.path()) || (made.from && !changes.contains(*made.from))) return false;
  git.offer_blob(made.before.text);
  git.offer_blob(made.after.text);
  // The user may have converted its line ends.
  return git.state(made.path(), changes.at(made.path()).after).lines().bytes() ==
         made.after.lines().bytes();
}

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

Description describe_changes(GitState& git, std::vector<FileCredit> credits,
                             const EntryChanges& changes, const PathSet& claimed) {
  Description description;
  PathSet described;
  std::map<RepoPath, LineSet> written;
  for (const RepoPath& path : claimed) written[path];
  std::ranges::sort(credits, std::less<>(), &FileCredit::path);
  for (FileCredit& file : credits) {
    if (is_exact(git, file, changes)) {
      const Transition& made = *file.by_edits;
      description.trailers.push_back(
          exact_trailer(git, made,
                        {made.from ? changes.at(*made.from).before : std::nullopt,
                         changes.at(made.path()).after}));
      described.insert({made.path(), made.from.value_or(made.path())});
    } else {
      written[file.path] = file.credit.by_edits;
    }
    if (file.by_edits) description.recorded.push_back(*std::move(file.by_edits));
  }
  for (const auto& [path, lines] : written) {
    if (described.contains(path) || !changes.contains(path)) continue;
    Trailer trailer = bare_trailer(git, path, changes.at(path));
    trailer.has_other_changes = true;
    for (const LineSpan& span : lines.spans()) trailer.hunks.push_back({{}, span});
    description.trailers.push_back(std::move(trailer));
  }
  return description;
}

Description describe_changes(LockedWorktree& locked, const EntryChanges& changes,
                             const PathSet& claimed) {
  History history(locked, {paths_in(changes)});
  return describe_changes(locked.git(), credits_of(history, changes), changes, claimed);
}

}  // namespace hashline
