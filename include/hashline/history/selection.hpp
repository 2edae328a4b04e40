#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hashline/history/pending.hpp"

namespace hashline {

/// The edits that `stage` or `commit` is about, with where they stand.
class Selection {
 public:
  /// Without IDs, all edits are candidates.
  Selection(LockedWorktree& locked, const std::vector<std::string>& ids);

  JournalQuery& journal() { return journal_; }
  const Pending& pending() const { return *pending_; }
  /// The pending ones, oldest first.
  const std::vector<EditPtr>& chosen() const { return chosen_; }
  EditSet ids() const;
  /// The messages of the chosen edits.
  std::string message() const;

  void refuse_named_but_not_pending() const;

  /// The files that were edited since their last commit and hold, in place of an edit, something
  /// that HEAD does not. A discarded edit gives no claim on its file.
  PathSet reworked_paths();

 private:
  bool was_reworked(const FileChange& change);

  LockedWorktree& locked_;
  JournalQuery journal_;
  bool named_;
  std::vector<EditPtr> candidates_;
  std::optional<Pending> pending_;
  std::vector<EditPtr> chosen_;
};

}  // namespace hashline
