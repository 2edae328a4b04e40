#pragma once

#include "hashline/commit/committer.hpp"
#include "new_edit.hpp"

namespace hashline {

/// Carries a new edit to the index and to HEAD, as far as its options ask. It stores the blobs, but
/// changes neither the index nor HEAD. Its steps throw `conflict` or `busy`.
class StagePlan {
 public:
  /// All arguments must outlive it. What it stages, and leaves out, is noted in `commit_result`.
  StagePlan(LockedWorktree& locked, const WriteOptions& write_options, CommitResult& commit_result)
      : locked_(locked), write_options_(write_options), commit_result_(commit_result) {}

  bool is_wanted() const;

  void check_paths(const PathSet& paths);

  /// For an edit of the index: gives its new versions the IDs of their blobs.
  void store_in_index(const NewEdit& edit, std::vector<Transition>& made);

  /// `history` holds the edit by now.
  void plan(History& history, EditId edit, std::optional<Committer>& committer);

  /// For the transaction that writes the edit.
  std::optional<IndexSwap> index_swap() const;

 private:
  std::vector<Transition> add_to(View view, History& history, EditId edit);

  LockedWorktree& locked_;
  const WriteOptions& write_options_;
  CommitResult& commit_result_;
  std::vector<Transition> for_index_;
  std::optional<StagedIndex> staged_;
};

}  // namespace hashline
