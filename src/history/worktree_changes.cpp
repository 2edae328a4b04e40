// What the user and other tools have done to files with open edits.

#include <algorithm>

#include "hashline/record/weave_observe.hpp"
#include "hashline/record/weave_select.hpp"
#include "reconcile.hpp"

namespace hashline {
namespace {

bool harms_edit(const Weave& before, const Weave& after) {
  const std::vector<Standing> earlier = standings(before);
  const std::vector<Standing> later = standings(after);
  return !std::ranges::equal(earlier, later, [](const Standing& one, const Standing& other) {
    return other.damage <= one.damage && other.place == one.place;
  });
}

class WorktreeChanges {
 public:
  WorktreeChanges(Chains& chains, RenameFinder& renames, const PathSet* editing)
      : chains_(chains), locked_(chains.locked()), renames_(renames), editing_(editing) {}

  void run() {
    std::vector<Chain*> unplaced;
    for (Chain* chain : every(chains_)) {
      const std::optional<RepoPath> path = path_in(chain->weave, View::worktree);
      if (!path || !take(*chain, *path)) unplaced.push_back(chain);
    }
    for (Chain* chain : unplaced) {
      const std::vector<RepoPath> paths = paths_of(chain->weave);
      if (std::ranges::any_of(paths, [&](const RepoPath& path) { return take(*chain, path); }))
        continue;
      if (!path_in(chain->weave, View::worktree)) continue;
      if (!follow_rename(*chain)) note(*chain, paths.front(), {});
    }
  }

 private:
  /// False where there is no file, or it is another chain's.
  bool take(Chain& chain, const RepoPath& path) {
    if (taken_.contains(path)) return false;
    const std::optional<FileState> readable = readable_state(locked_, path);
    if (!readable) return chain.hidden = true;
    FileState file = *readable;
    GitState& git = locked_.git();
    if (!file.exists() && git.is_left_out(path))
      file = text_state(git, path, git.index_entry(path));
    if (!file.exists()) return false;
    taken_.insert(path);
    note(chain, path, file);
    return true;
  }

  void note(Chain& chain, const RepoPath& path, const FileState& file) {
    if (chain.weave.key(View::worktree) == version_key(path, file.id, file.executable)) return;
    Weave before = chain.weave;
    observe(chain.weave, View::worktree, path, file);
    if (editing_ != nullptr && !editing_->contains(path) && harms_edit(before, chain.weave)) {
      chain.weave = std::move(before);
      chain.hidden = true;
      return;
    }
    chain.before = std::move(before);
    chain.changed = true;
  }

  bool follow_rename(Chain& chain) {
    const std::optional<RepoPath> best =
        renames_.find(chain.weave, [this](const RepoPath& path) { return is_free(path); });
    if (!best) return false;
    // An edit under the new name has started a chain of its own.
    if (Chain* newer = chains_.at(*best)) {
      join(chain.weave, newer->weave);
      forget_changes(newer->weave, Changes(newer->weave.changes.size(), true));
      newer->weave.lines.clear();
      newer->weave.marks = 0;
      chain.changed = newer->changed = true;
      taken_.erase(*best);
    }
    return take(chain, *best);
  }

  /// Whether no edit made the file at `path`, or moved it there.
  bool is_free(const RepoPath& path) {
    chains_.load({path});
    const Chain* other = chains_.at(path);
    return other == nullptr ||
           (paths_of(other->weave).size() == 1 &&
            std::ranges::none_of(other->weave.mark_lines(), [](const WeaveLine& mark) {
              return mark.kind == WeaveLine::Kind::path && mark.has_edit();
            }));
  }

  Chains& chains_;
  LockedWorktree& locked_;
  RenameFinder& renames_;
  const PathSet* editing_;
  PathSet taken_;
};

}  // namespace

void note_worktree(Chains& chains, RenameFinder& renames, const PathSet* editing) {
  // Following a rename may load more chains, which have to catch up too.
  for (std::size_t done = 0; done != chains.all().size();) {
    done = chains.all().size();
    WorktreeChanges(chains, renames, editing).run();
  }
}

}  // namespace hashline
