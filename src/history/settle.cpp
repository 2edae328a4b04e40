// Which edits are still open, once every view is up to date.

#include <algorithm>

#include "hashline/record/weave_select.hpp"
#include "reconcile.hpp"

namespace hashline {
namespace {

/// What all the parts of an edit come to.
struct Verdict {
  OpenEdit open;
  bool stays = false;
  bool damaged = false;
  /// HEAD has gained it, though by no commit of this worktree's.
  bool arrived = false;
  bool all_ignored = true;
};

using Verdicts = std::map<EditId, Verdict>;

void add_parts(const Chain& chain, const PathSet& ignored, Verdicts& verdicts) {
  const std::vector<Standing> parts = standings(chain.weave);
  const std::vector<RepoPath> paths = paths_of(chain.weave);
  for (std::size_t number = 0; number < parts.size(); ++number) {
    const Standing& part = parts[number];
    const Part& recorded = chain.weave.parts[number];
    const auto [entry, is_new] = verdicts.try_emplace(recorded.edit.id);
    Verdict& verdict = entry->second;
    OpenEdit& open = verdict.open;
    if (is_new) open.edit = recorded.edit;
    open.paths.insert(paths.begin(), paths.end());
    open.staged |= part.staged && (part.in_head.missing > 0 || part.withdrawn);
    open.in_worktree |= part.present && part.place == Place::worktree;
    open.hidden |= chain.hidden;
    open.destroys |= part.destroys;
    open.adds_to_head |= part.in_head.missing > 0;
    open.restated |= recorded.restated || recorded.split;
    open.withdrawn |= part.withdrawn;
    verdict.stays |= chain.hidden || (part.present && (part.in_head.missing > 0 || part.withdrawn));
    verdict.damaged |= !part.present || part.damage > 0;
    verdict.arrived |= chain.head_changed && part.in_head.held > 0;
    verdict.all_ignored &=
        std::ranges::all_of(paths, [&](const RepoPath& path) { return ignored.contains(path); });
  }
}

/// Edits that cancel each other stay open beside the others of their file, which may build on them.
void keep_cancelled(Chains& chains, Verdicts& verdicts) {
  for (bool grew = true; std::exchange(grew, false);) {
    for (const Chain* chain : every(chains)) {
      const std::vector<Part>& parts = chain->weave.parts;
      if (std::ranges::none_of(parts,
                               [&](const Part& part) { return verdicts[part.edit.id].stays; }))
        continue;
      for (const Part& part : parts) {
        Verdict& verdict = verdicts[part.edit.id];
        if (!verdict.stays && !verdict.damaged && !verdict.arrived) grew = verdict.stays = true;
      }
    }
  }
}

PathSet ignored_paths(Chains& chains) {
  std::vector<Chain*> untracked = every(chains);
  std::erase_if(untracked, [](const Chain* chain) {
    return path_in(chain->weave, View::index) == paths_of(chain->weave).front();
  });
  return untracked.empty() ? PathSet{} : chains.locked().git().ignored(all_paths(untracked));
}

}  // namespace

std::vector<OpenEdit> settle_edits(Chains& chains, const HeadMark& head, bool work_may_be_hidden,
                                   EditSet& put_aside) {
  Verdicts verdicts;
  const PathSet ignored = ignored_paths(chains);
  for (const Chain* chain : every(chains)) add_parts(*chain, ignored, verdicts);
  for (auto& [id, verdict] : verdicts)
    verdict.stays |= verdict.open.destroys && !verdict.damaged && !verdict.arrived;
  if (!std::ranges::all_of(verdicts, [](const auto& entry) { return entry.second.stays; })) {
    keep_cancelled(chains, verdicts);
  }

  std::vector<OpenEdit> open;
  EditSet gone;
  for (auto& [id, verdict] : verdicts) {
    if (!verdict.stays && (verdict.damaged || verdict.arrived)) gone.insert(id);
    if (!verdict.stays) continue;
    verdict.open.state = verdict.all_ignored ? EditState::ignored
                         : verdict.damaged   ? EditState::reworked
                                             : EditState::pending;
    open.push_back(verdict.open);
  }
  const EditSet stashed = gone.empty() ? gone : keep_stashed(chains, gone, work_may_be_hidden);
  if (work_may_be_hidden) put_aside.insert(stashed.begin(), stashed.end());

  EditSet closed;
  EditSet arrived;
  Fate cancelled{Fate::Kind::cancelled};
  Fate superseded{Fate::Kind::superseded};
  for (const auto& [id, verdict] : verdicts) {
    if (verdict.stays) continue;
    closed.insert(id);
    if (verdict.damaged || stashed.contains(id)) {
      if (verdict.open.destroys) superseded.edits.push_back({id, true});
    } else if (verdict.arrived) {
      arrived.insert(id);
    } else {
      cancelled.edits.push_back({id});
    }
  }
  if (!arrived.empty()) {
    Fate committed = fate_of(
        chains, [&](Chain& chain) { return changes_of(chain.weave, arrived); }, View::head,
        head_entries(chains.locked().git()));
    committed.commit = head.commit;
    chains.note(std::move(committed));
  }
  chains.note(std::move(cancelled));
  chains.note(std::move(superseded));
  chains.close(closed);
  for (Chain* chain : every(chains)) copy_view(chain->weave, View::head, View::last_head);
  std::ranges::sort(open, {}, [](const OpenEdit& entry) { return entry.edit.order; });
  return open;
}

}  // namespace hashline
