#pragma once

#include <future>
#include <optional>
#include <string>
#include <vector>

#include "hashline/store/state_dir.hpp"
#include "hashline/text/text.hpp"

namespace hashline {

/// A bounded cache of the versions that agents have read, so that edits can be carried from them
/// after the file has changed. The least recently read go first. Callers hold the worktree's lock.
class Snapshots {
 public:
  explicit Snapshots(const StateDir& state) : state_(state) {}

  /// A version that cannot be kept, for its size or a full disk, is passed over. A large one is
  /// still being written on return, which needs no lock; dropping the result waits for that.
  std::future<void> keep(const RepoPath& path, const ObjectId& id, TextPtr text) const;
  /// Null when it is not kept.
  TextPtr find(const RepoPath& path, const ObjectId& id) const;
  std::vector<ObjectId> versions_of(const RepoPath& path) const;

 private:
  void prune() const;

  const StateDir& state_;
};

}  // namespace hashline
