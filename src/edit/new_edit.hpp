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
  /// What it does in the place where it is made.
  std::vector<Transition> transitions() const;

  /// Afterwards the files' splices hold only their hunks.
  EditRecord take_record(const Recording& recording);

 private:
  FileChange take_change(PlannedFile& file, bool ignored) const;

  LockedWorktree& locked_;
  const WriteOptions& write_options_;
  std::vector<PlannedFile*> changed_;
};

}  // namespace hashline
