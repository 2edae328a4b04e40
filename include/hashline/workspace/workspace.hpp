#pragma once

#include <map>
#include <memory>
#include <optional>

#include "hashline/git/attributes.hpp"
#include "hashline/os/lock.hpp"
#include "hashline/store/journal.hpp"
#include "hashline/store/seen_store.hpp"
#include "hashline/store/snapshots.hpp"
#include "hashline/workspace/settings.hpp"
#include "hashline/workspace/version_cache.hpp"

namespace hashline {

class GitState;

/// A command keeps the record of what was shown on disk. A server starts with one of its own, and
/// asks for git's configuration anew whenever it turns to the index or HEAD.
enum class Caller { command, server };

/// One caller's view of one worktree. It may serve many operations, one at a time.
class Workspace {
 public:
  Workspace(Repository repository, Settings settings, Caller caller = Caller::command);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  const Repository& repository() const { return repository_; }
  const Settings& settings() const { return settings_; }
  const StateDir& state() const { return state_; }
  Journal journal() const { return Journal(state_); }
  Snapshots snapshots() const { return Snapshots(state_); }
  VersionCache& cache() { return cache_; }
  void set_page_size(std::size_t size) { settings_.page_size = size; }
  /// For a server, whose caller may change between operations.
  void act_for(Identity caller, SeenStore::Kept seen);

  /// Holds the file that an edit replaced, and lets go of the one before.
  void hold_replaced(Fd file) { replaced_ = std::move(file); }
  /// Has `tidy_up` add a version to the snapshots, unless git ignores its file.
  void keep_later(const RepoPath& path, VersionPtr version) { to_keep_[path] = std::move(version); }
  /// Does what could wait until the caller had its answer. Call it before the process ends.
  void tidy_up();

 private:
  friend class LockedWorktree;

  Repository repository_;
  Settings settings_;
  Caller caller_;
  StateDir state_;
  SeenStore seen_store_;
  VersionCache cache_;
  Fd replaced_;
  std::map<RepoPath, VersionPtr> to_keep_;
};

/// The worktree, for as long as one caller holds its lock. It starts by finishing whatever a killed
/// command left, and keeps what it learns from git for no longer than it lasts.
class LockedWorktree {
 public:
  explicit LockedWorktree(Workspace& workspace);
  LockedWorktree(const LockedWorktree&) = delete;
  LockedWorktree& operator=(const LockedWorktree&) = delete;
  ~LockedWorktree();

  Workspace& workspace() { return workspace_; }
  const Repository& repository() const { return workspace_.repository(); }
  /// Changes are dropped with the lock unless they are saved.
  SeenStore& seen_store() { return workspace_.seen_store_; }
  AttributeReader& attributes() { return attributes_; }
  /// The index and HEAD. The plain read and apply paths never ask.
  GitState& git();
  /// Hands them over, for use once the lock is released.
  std::unique_ptr<GitState> release_git();

 private:
  Workspace& workspace_;
  Lock lock_;
  AttributeReader attributes_;
  std::unique_ptr<GitState> git_;
};

}  // namespace hashline
