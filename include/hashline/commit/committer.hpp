#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "hashline/commit/describe.hpp"
#include "hashline/commit/staging.hpp"
#include "hashline/workspace/results.hpp"

namespace hashline {

/// Keeps this program's commits in one worktree apart. It is taken before the worktree's lock and
/// held while hooks run. Throws `busy` inside a hook of such a commit.
Lock lock_for_commit(Workspace& workspace);

/// Throws `conflict` while a merge or the like waits for its own commit.
void check_can_commit(LockedWorktree& locked);

/// One commit of exact blobs, through `git commit` on a private index.
///
/// It is planned under the lock that stages its changes, and made once that is released, so that
/// hooks can call this program. Staging first means that a kill in between leaves nothing worse
/// than a staged edit.
class Committer {
 public:
  /// `transitions` lead from HEAD, with their blobs stored. `staged` is about to be swapped in, or
  /// null. Where `trailers` are not given, recorded edits alone made the transitions.
  Committer(LockedWorktree& locked, std::vector<Transition> transitions, const StagedIndex* staged,
            std::string message, std::optional<std::vector<Trailer>> trailers = {});
  ~Committer();

  /// Ends the planning: call it just before the lock is released. A failure here is left for `run`
  /// to report.
  void detach(LockedWorktree& locked);

  /// Adds the commit to `commit_result`, or else puts the index back and sets the failure.
  void run(Workspace& workspace, CommitResult& commit_result);

 private:
  void note_busy_paths(LockedWorktree& locked);
  void prepare_index(LockedWorktree& locked);
  std::string settle_message(Workspace& workspace, const std::string& message);
  void check_hook_changes(Workspace& workspace, const EntryChanges& committed);
  void note_commit(Workspace& workspace, const ObjectId& commit);
  void put_index_back(Workspace& workspace, CommitResult& commit_result);

  const Repository& repository_;
  std::unique_ptr<GitState> git_;
  std::string message_;
  std::vector<Trailer> trailers_;
  /// From HEAD to the commit as planned.
  EntryChanges planned_;
  /// What the index holds at those paths, and held before.
  EntryUpdates in_index_;
  EntryUpdates was_in_index_;
  /// Paths where the working tree or the index holds more than is to be committed.
  PathSet busy_paths_;
  bool has_hooks_ = false;
  /// The stamp of the index that `in_index_` describes.
  std::string expected_stamp_;
  std::optional<IndexCopy> index_;
  std::optional<Error> failure_;
  /// What hooks changed, for the real index to follow.
  EntryUpdates by_hooks_;
};

/// A user's message as text: no line of it can pass for a trailer.
std::string inert_message(std::string_view message);

}  // namespace hashline
