// What commits and resets do to edits.

#include <algorithm>

#include "hashline/record/weave_observe.hpp"
#include "hashline/record/weave_packing.hpp"
#include "hashline/record/weave_select.hpp"
#include "reconcile.hpp"

namespace hashline {
namespace {

/// One side of a commit. Only a file that was moved needs more than the commit's own changes.
Entries side_of(const Repository& repository, const HeadMove& commit, const PathSet& paths,
                std::optional<Entry> EntryChange::*side) {
  return [&commit, side,
          unchanged = commit_entries(repository, commit.to, paths)](const RepoPath& path) {
    const auto change = commit.changes.find(path);
    return change == commit.changes.end() ? unchanged(path) : change->second.*side;
  };
}

/// Looks among the files that the commit adds, other than those of other chains.
void find_renamed(Chains& chains, const HeadMove& commit, Found& lost) {
  double most = kLeastLikeness;
  for (const auto& [path, change] : commit.changes) {
    if (change.before || chains.at(path) != nullptr) continue;
    const double fit =
        likeness(lost.chain->weave, text_state(chains.locked().git(), path, change.after).lines());
    if (fit <= most) continue;
    most = fit;
    lost = {lost.chain, path, change.after};
  }
}

/// Takes the parts of committed edits that had nothing to add to the commit.
void take_along(Chain& chain, const EditSet& committed, Changes& taken) {
  const std::vector<Standing> parts = standings(chain.weave);
  for (ChangeNumber change = 1; change < taken.size(); ++change) {
    const Standing& part = parts[chain.weave.changes[change].part];
    if (part.destroys && part.in_head.missing == 0 &&
        committed.contains(chain.weave.part_of(change).edit.id))
      taken[change] = true;
  }
}

/// The chain of the file that a commit had at `path`.
Chain* open_chain(Chains& chains, const RepoPath& path) {
  Chain* chain = chains.at(path, View::head);
  return chain != nullptr ? chain : chains.at(path);
}

/// The weave of a dropped commit, continued with what the file's open chain has had since.
Weave continued(Chains& chains, Weave weave, const RepoPath& path) {
  if (const Chain* open = open_chain(chains, path)) join(weave, open->weave);
  return weave;
}

/// Those of `closed` that the working tree or the index holds. `now` continues that weave.
EditSet edits_still_there(LockedWorktree& locked, const Weave& closed, const Weave& now,
                          const ObjectId& head, RenameFinder& renames) {
  GitState& git = locked.git();
  std::vector<RepoPath> paths = paths_of(now);
  std::optional<RepoPath> found = existing_path(locked, now);
  if (!found && path_in(now, View::worktree)) found = renames.find(now);
  const RepoPath path = found.value_or(paths.front());
  paths.push_back(path);
  const Entries base = commit_entries(locked.repository(), head, {paths.begin(), paths.end()});
  std::vector<FileState> files{worktree_state(locked, path),
                               text_state(git, path, index_entries(git)(path))};
  if (const std::optional<Object> stash = git.objects().find("refs/stash")) {
    // One that was made on top of the reset has taken the edits along.
    const std::optional<Object> parent = git.objects().find("refs/stash^");
    if (parent && parent->id == head)
      files.push_back(stashed_state(git, stash->id, path, files.front().executable));
  }
  EditSet back;
  for (const FileState& file : files) {
    Weave trial = now;
    observe(trial, View::worktree, path, file);
    back.merge(edits_back(git, closed, std::move(trial), base));
  }
  return back;
}

void reopen(Chains& chains, const Fate& fate, const ObjectId& head, RenameFinder& renames) {
  LockedWorktree& locked = chains.locked();
  PathSet paths;
  for (const Fate::File& file : fate.files) paths.insert(file.path);
  chains.load(paths);
  std::vector<std::pair<RepoPath, Weave>> weaves;
  EditSet back;
  for (const Fate::File& file : fate.files) {
    std::optional<Weave> weave = closed_weave(locked, file);
    if (!weave) return;
    back.merge(
        edits_still_there(locked, *weave, continued(chains, *weave, file.path), head, renames));
    weaves.emplace_back(file.path, *std::move(weave));
  }
  for (auto& [path, weave] : weaves) {
    weave = extract(weave, View::worktree, changes_of(weave, back));
    if (weave.parts.empty()) continue;
    Weave whole = continued(chains, std::move(weave), path);
    Chain* open = open_chain(chains, path);
    Chain& chain = open != nullptr ? *open : chains.add({});
    chain.weave = std::move(whole);
    chain.changed = true;
  }
  Fate reopened{Fate::Kind::reopened};
  for (const EditId id : back) reopened.edits.push_back({id});
  chains.note(std::move(reopened));
}

}  // namespace

Fate fate_of(Chains& chains, const std::function<Changes(Chain&)>& changes_in, View view,
             const Entries& entries) {
  Fate fate;
  std::map<EditId, Fate::Edit> edits;
  for (Chain* chain : every(chains)) {
    const Changes changes = changes_in(*chain);
    if (std::ranges::find(changes, true) == changes.end()) continue;
    const std::vector<Standing> parts = standings(chain->weave);
    const Weave closed = extract(chain->weave, view, changes);
    for (const Part& part : closed.parts) {
      Fate::Edit& edit = edits.try_emplace(part.edit.id, Fate::Edit{part.edit.id}).first->second;
      edit.restated |= part.restated || part.split;
    }
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const auto edit = edits.find(chain->weave.parts[part].edit.id);
      if (edit != edits.end()) edit->second.destroyed |= parts[part].destroys;
    }
    const std::optional<RepoPath> path = path_in(closed, View::worktree);
    // The record of a deletion has all of the file.
    if (!path && !entries) continue;
    const std::optional<Entry> entry = path && entries ? entries(*path) : std::nullopt;
    fate.files.push_back({paths_of(closed).front(), entry ? std::optional(entry->id) : std::nullopt,
                          pack_weave(closed, entry ? OwnText::left_out : OwnText::stored)});
  }
  for (const auto& [id, edit] : edits) fate.edits.push_back(edit);
  return fate;
}

void note_commit(Chains& chains, const HeadMove& commit) {
  LockedWorktree& locked = chains.locked();
  const PathSet changed = paths_in(commit.changes);
  chains.load(changed);
  const std::vector<Chain*> all = every(chains);
  const PathSet paths = all_paths(all);
  const Entries before = side_of(locked.repository(), commit, paths, &EntryChange::before);
  const Entries after = side_of(locked.repository(), commit, paths, &EntryChange::after);

  std::map<Chain*, Changes> taken;
  EditSet committed;
  const auto take_from = [&](const std::function<bool(const Weave&)>& is_due) {
    std::vector<Chain*> due = all;
    std::erase_if(due,
                  [&](Chain* chain) { return taken.contains(chain) || !is_due(chain->weave); });
    for (const Found& found : find_files(locked.git(), due, View::head, before)) {
      update_view(locked, found, View::head);
      copy_view(found.chain->weave, View::head, View::last_head);
    }
    for (Found& found : find_files(locked.git(), due, View::head, after)) {
      Weave& weave = found.chain->weave;
      if (!found.entry && path_in(weave, View::head) && path_in(weave, View::worktree))
        find_renamed(chains, commit, found);
      update_view(locked, found, View::head, true);
      const Changes& changes = taken[found.chain] = take_committed(weave);
      for (ChangeNumber change = 1; change < changes.size(); ++change) {
        if (changes[change]) committed.insert(weave.part_of(change).edit.id);
      }
    }
  };
  take_from([&](const Weave& weave) {
    return std::ranges::any_of(paths_of(weave),
                               [&](const RepoPath& path) { return changed.contains(path); });
  });
  // In its other files an edit may have left no trace.
  take_from([&](const Weave& weave) {
    return std::ranges::any_of(weave.parts,
                               [&](const Part& part) { return committed.contains(part.edit.id); });
  });
  for (auto& [chain, changes] : taken) take_along(*chain, committed, changes);

  const auto taken_in = [&](Chain& chain) {
    return taken.contains(&chain) ? taken[&chain] : Changes{};
  };
  Fate fate = fate_of(chains, taken_in, View::head, after);
  fate.commit = commit.to;
  fate.parent = commit.from;
  chains.note(std::move(fate));
  chains.close(taken_in);
  for (const auto& [chain, changes] : taken) start_from_head(chain->weave);
}

void note_reset(Chains& chains, const HeadMove& reset, RenameFinder& renames) {
  const DroppedCommits dropped = dropped_by(chains.locked().repository(), reset);
  if (dropped.commits.empty()) return;
  // An amend gives a commit another ID, but keeps its parent.
  const auto is_dropped = [&](const Fate& fate) {
    return fate.kind == Fate::Kind::committed && fate.commit && fate.commit != reset.to &&
           (dropped.commits.contains(*fate.commit) || fate.parent == reset.to ||
            (fate.parent && dropped.commits.contains(*fate.parent)));
  };
  std::vector<Fate> fates;
  EditSet reopened;
  const auto consider = [&](Fate fate) {
    const auto is_reopened = [&](const Fate::Edit& edit) { return reopened.contains(edit.id); };
    if (fate.kind == Fate::Kind::reopened) {
      for (const Fate::Edit& edit : fate.edits) reopened.insert(edit.id);
    } else if (is_dropped(fate) && !std::ranges::all_of(fate.edits, is_reopened)) {
      fates.push_back(std::move(fate));
    }
  };
  std::for_each(chains.fates().rbegin(), chains.fates().rend(), consider);
  // A fate is never older than its commit, but for an amend.
  constexpr std::uint64_t kWeek = std::uint64_t{7} * 24 * 3600;
  const Journal journal = chains.locked().workspace().journal();
  Journal::Reader reader(journal);
  for (std::optional<RecordHead> head;
       (head = reader.skim()) && head->time + kWeek >= dropped.since;) {
    if (head->kind != RecordHead::Kind::fate) continue;
    if (std::optional<Fate> fate = journal.fate(*head)) consider(*std::move(fate));
  }
  for (const Fate& fate : fates) reopen(chains, fate, reset.to, renames);
}

}  // namespace hashline
