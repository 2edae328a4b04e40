#include "renames.hpp"

#include "hashline/os/files.hpp"
#include "trees.hpp"

namespace hashline {

const PathSet& RenameFinder::new_paths() {
  if (new_paths_) return *new_paths_;
  GitState& git = locked_.git();
  PathSet paths = git.uncommitted();
  git.expect(paths);
  std::erase_if(paths, [&](const RepoPath& path) { return git.head_entry(path).has_value(); });
  if (old_head_ && git.head() && git.objects().find(old_head_->hex())) {
    for (const auto& [path, change] :
         compare_trees(locked_.repository(), *old_head_, *git.head())) {
      if (!change.before) paths.insert(path);
    }
  }
  return new_paths_.emplace(std::move(paths));
}

std::optional<RepoPath> RenameFinder::find(const Weave& weave,
                                           const std::function<bool(const RepoPath&)>& is_free) {
  const std::size_t size = state_in(weave, View::worktree).lines().bytes().size();
  std::optional<RepoPath> best;
  double most = kLeastLikeness;
  for (const RepoPath& path : new_paths()) {
    const std::string file = absolute_path(locked_.repository(), path);
    const auto status = can_reach(file) ? stat_if_exists(file) : std::nullopt;
    if (!status || status->size > 2 * size || 2 * status->size < size) continue;
    const double fit = likeness(weave, readable_state(locked_, path).value_or(FileState{}).lines());
    if (fit > most && (!is_free || is_free(path))) std::tie(best, most) = std::pair(path, fit);
  }
  return best;
}

}  // namespace hashline
