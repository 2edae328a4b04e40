#pragma once

#include "hashline/edit/write_edit.hpp"

namespace hashline {

inline std::optional<RepoPath> path_of(const std::optional<ConfinedPath>& file) {
  return file ? std::optional(file->path) : std::nullopt;
}

/// A planned edit on its way into the journal. All three arguments must outlive it.
class NewEdit {
 public:
  NewEdit(LockedWorktree& locked, const WriteOptions& write_options,
          std::vector<PlannedFile>& planned);

  /// Those that it changes.
  const std::vector<PlannedFile*>& files() const { return changed_; }
  /// Made on first use, after which the files' splices hold only their hunks.
  const EditPtr& record();

 private:
  FileChange take_change(PlannedFile& file) const;

  LockedWorktree& locked_;
  const WriteOptions& write_options_;
  std::vector<PlannedFile*> changed_;
  EditPtr record_;
};

}  // namespace hashline
