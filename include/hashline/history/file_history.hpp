#pragma once

#include <map>
#include <optional>
#include <vector>

#include "hashline/diff/line_map.hpp"
#include "hashline/workspace/workspace.hpp"

namespace hashline {

/// Finds earlier versions of one file: among the snapshots, through the journal, or in git.
class FileHistory {
 public:
  FileHistory(LockedWorktree& locked, RepoPath path);

  /// Null when the version is gone.
  TextPtr text_of(const ObjectId& id);
  /// The one version on record that `tag` names.
  std::optional<ObjectId> id_named(const Tag& tag);

  /// From the journal's splices where they cover the way, and from diffs across its gaps.
  LineMap map_between(const Version& earlier, const Version& later);

  /// For a `Locator` of `version`. Both that and this object must outlive it.
  Locator::EarlierFinder finder_for(const Version& version);

  /// Whether an edit with this digest was made since version `base`, and not undone.
  bool was_applied(std::uint64_t request_digest, const ObjectId& base);

 private:
  struct Recorded {
    EditPtr edit;
    const FileChange* change;
  };
  /// The changes to the file, newest first, under whatever name it had; nothing past the last.
  std::optional<Recorded> recorded(std::size_t age);
  TextPtr find_in_git(const RepoPath& path, const Tag& tag, ObjectId& id);

  LockedWorktree& locked_;
  RepoPath path_;
  Journal::Reader reader_;
  PathSet names_;
  std::vector<Recorded> changes_;
};

}  // namespace hashline
