#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hashline/store/state_dir.hpp"
#include "hashline/text/version.hpp"

namespace hashline {

/// A bounded cache of the versions that agents have read, so that edits can be carried from them
/// after the file has changed. The least recently read go first. It needs no lock: a copy that is
/// half written counts as missing.
class Snapshots {
 public:
  explicit Snapshots(const StateDir& state) : state_(state) {}

  /// Whether `version` could be kept and is not. One that is counts as read just now.
  bool wants(const RepoPath& path, const Version& version) const;
  /// Stores a version that is wanted. On a full disk it is passed over.
  void keep(const RepoPath& path, const Version& version) const;
  bool has(const RepoPath& path, const ObjectId& id) const;

  /// Null when it is not kept.
  TextPtr find(const RepoPath& path, const ObjectId& id) const;
  std::vector<ObjectId> versions_of(const RepoPath& path) const;
  void clear() const;

 private:
  void prune() const;

  const StateDir& state_;
};

}  // namespace hashline
