#pragma once

#include "hashline/commit/committer.hpp"
#include "new_edit.hpp"

namespace hashline {

/// Carries a new edit to the index and to HEAD, as far as its options ask.
class StagePlan {
 public:
  /// All arguments must outlive it. What it stages, and leaves out, is noted in `commit_result`.
  StagePlan(LockedWorktree& locked, const WriteOptions& write_options, NewEdit& edit,
            CommitResult& commit_result)
      : locked_(locked),
        write_options_(write_options),
        edit_(edit),
        commit_result_(commit_result) {}

  /// Stores the blobs, but changes neither the index nor HEAD. Throws `conflict` or `busy`.
  void plan(std::optional<Committer>& committer);
  /// For the transaction that writes the edit.
  std::optional<IndexSwap> index_swap() const;

 private:
  void check_paths();
  std::vector<Transition> as_made();
  std::vector<Transition> carried_to(const Tree& source, Tree target, std::string_view target_name);

  LockedWorktree& locked_;
  const WriteOptions& write_options_;
  NewEdit& edit_;
  CommitResult& commit_result_;
  PathSet ignored_;
  std::optional<StagedIndex> staged_;
};

}  // namespace hashline
