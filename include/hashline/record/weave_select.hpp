#pragma once

#include "hashline/record/weave.hpp"
#include "hashline/text/error.hpp"

// Where a weave's edits stand in its views, and putting them into one or taking them out.

namespace hashline {

/// An edit cannot be carried apart from other changes.
class Inseparable : public Error {
 public:
  /// `problem` completes "edit ID to PATH".
  Inseparable(EditId id, const RepoPath& path, std::string_view problem);

  EditId edit;
  /// What the message says after naming the edit.
  std::string predicate;
};

/// How many of the lines that a change adds or removes are so in a view, and how many are not.
struct Tally {
  std::size_t held = 0;
  std::size_t missing = 0;
};

struct Tallies {
  std::vector<Tally> by_change;
  std::vector<Tally> by_part;
};

/// A line that the user has taken back out of an edit is not missing anywhere else.
Tallies tally(const Weave& weave, View view);

struct Standing {
  /// Whether the working tree or the index holds any of it.
  bool present = false;
  /// Which of them; the working tree where both do.
  Place place = Place::worktree;
  /// How many of its lines the user has changed or taken back.
  std::size_t damage = 0;
  Tally in_head;
  bool staged = false;
  /// Later edits have reversed it, but the index still holds it.
  bool withdrawn = false;
  /// It removed lines that no commit has and no edit wrote.
  bool destroys = false;
};

/// One for each part.
std::vector<Standing> standings(const Weave& weave);

/// Makes `changes` in `view`, as they now stand. Returns whether some of them remove lines that
/// `view` lacks, or a file in which it has more. Throws `Inseparable`, and then spoils the view.
bool apply_changes(Weave& weave, View view, const Changes& changes);

/// Takes those of `changes` that `view` holds back out of it. Throws like `apply_changes`.
void revert_changes(Weave& weave, View view, const Changes& changes);

/// Whether the working tree differs from HEAD in a way that the weave's first `parts` explain.
bool shows_edits(const Weave& weave, std::size_t parts);

/// What `changes` do to the working tree as it would be without the changes that build on them.
std::optional<Transition> effect_of(Weave weave, const Changes& changes);

/// After HEAD has moved by a commit: the changes that it took whole. Of one that it took in part,
/// only the other lines remain.
Changes take_committed(Weave& weave);

}  // namespace hashline
