#pragma once

#include "hashline/git/index.hpp"
#include "hashline/history/chains.hpp"

namespace hashline {

struct OpenEdit {
  /// Without its files.
  EditRecord edit;
  /// `pending`, `reworked` or `ignored`.
  EditState state = EditState::pending;
  /// Every path that its files have had.
  PathSet paths;
  bool staged = false;
  bool in_worktree = false;
  /// git has put it aside for a moment.
  bool hidden = false;
  /// It removed uncommitted lines of the user's.
  bool destroys = false;
  /// False where it only destroyed such lines, or later edits have reversed it.
  bool adds_to_head = false;
  /// It no longer reads as it was recorded.
  bool restated = false;
  /// Later edits have reversed it, but the index still holds it.
  bool withdrawn = false;
};

/// Some edits, or one hunk of one.
struct Choice {
  struct Hunk {
    RepoPath path;
    std::uint32_t serial = 0;
  };
  EditSet edits;
  std::optional<Hunk> hunk;

  Changes changes_in(const Weave& weave) const;
};

/// The open edits, brought up to date with git and the working tree. What that finds is stored at
/// once, so that no later command has to find it again.
class History {
 public:
  struct Scope {
    /// Only the edits of these files, with their other files. By default all.
    std::optional<PathSet> paths;
    /// Whether the caller is about to change those files, or the index.
    bool writes = false;
  };

  History(LockedWorktree& locked, const Scope& scope);

  /// Oldest first.
  const std::vector<OpenEdit>& open_edits() const { return open_; }
  /// Null for one that is closed or out of scope.
  const OpenEdit* find(EditId id) const;
  /// Whether the edit is in no chain only because git has put it aside for a moment.
  bool is_put_aside(EditId id) const { return put_aside_.contains(id); }
  Chains& chains() { return chains_; }

  /// The chain of the file at `path` in the working tree or the index, started if there is none.
  Chain& chain_for(const RepoPath& path, Place place);

  /// Adds the chosen changes to the index or the planned commit, in memory, and returns what that
  /// does to it, but for ignored files. Throws `Inseparable`.
  std::vector<Transition> add_to(View view, const Choice& choice);
  /// Likewise takes them out of the working tree or the index.
  std::vector<Transition> take_out_of(View view, const Choice& choice);
  /// Says which blobs those transitions were stored as.
  void note_stored(View view, std::span<const Transition> transitions);
  /// The paths where `add_to` removed, or passed over, lines that the view lacks.
  const PathSet& dropping() const { return dropping_; }

  /// Closes edits that have nothing to add to HEAD, and keeps what they destroyed for an undo.
  void pass_over(const EditSet& edits);

  /// Makes the chosen changes the user's.
  void disown(const Choice& choice);

  std::vector<Choice::Hunk> hunks_of(EditId id);

  /// What the chosen changes do where they stand, whatever they build on.
  std::vector<Transition> effect_of(const Choice& choice);

 private:
  std::vector<Transition> change_view(View view, const Choice& choice,
                                      const std::function<void(Weave&, const Changes&)>& change);

  LockedWorktree& locked_;
  Chains chains_;
  std::vector<OpenEdit> open_;
  ByEdit<std::size_t> places_;
  EditSet put_aside_;
  /// The views that are known to match their blobs to the byte.
  std::set<std::pair<const Chain*, View>> exact_;
  PathSet dropping_;
};

/// Whether the chains can take a first edit to a file without catching up with git first.
bool is_caught_up(LockedWorktree& locked);

/// Closes what a commit of this program's has just taken, without asking git what that was.
void note_own_commit(LockedWorktree& locked, const HeadMove& commit);

}  // namespace hashline
