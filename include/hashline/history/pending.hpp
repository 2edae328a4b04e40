#pragma once

#include <optional>
#include <vector>

#include "hashline/history/journal_query.hpp"

namespace hashline {

/// Where recorded edits stand against HEAD, for some or all of the files that they touch.
class Pending {
 public:
  /// Ignored files are left out of `scope`.
  Pending(LockedWorktree& locked, JournalQuery& journal, Scope scope);

  /// The edits with a change that is in the working tree or the index, and not in HEAD.
  const EditSet& edits() const { return edits_; }
  bool is_pending(EditId edit, std::size_t file) const;
  /// Whether a pending edit is in the index.
  bool is_staged(EditId edit) const { return staged_.contains(edit); }
  bool is_in_worktree(EditId edit) const { return in_worktree_.contains(edit); }
  /// Staged edits that later ones have reversed, and those later ones: they are pending only until
  /// the index has caught up, and add nothing to HEAD.
  const EditSet& withdrawn() const { return withdrawn_; }
  const PathSet& ignored() const { return ignored_; }

  /// The working tree's edits against HEAD.
  const Timeline& worktree() const { return worktree_; }
  /// The index's edits against HEAD.
  const Timeline& index() const { return index_; }

  /// What adding `edits` does to HEAD. Throws `conflict`.
  std::vector<Transition> onto_head(const EditSet& edits) const;
  /// What adding `edits` does to the index. Throws `conflict`.
  std::vector<Transition> onto_index(const EditSet& edits) const;

 private:
  void find_withdrawn();

  LockedWorktree& locked_;
  JournalQuery& journal_;
  PathSet ignored_;
  Scope scope_;
  Timeline index_;
  EditSet staged_;
  Timeline worktree_;
  EditSet in_worktree_;
  EditSet withdrawn_;
  EditSet edits_;
};

/// An ignored file is never staged or committed: to git, a file moved there is deleted.
std::vector<Transition> without_ignored(std::vector<Transition> transitions,
                                        const PathSet& ignored);

}  // namespace hashline
