#pragma once

#include <set>

#include "history_tree.hpp"

// Edits as the history model knows them, and the questions about them that need no memory.

namespace hashline::testing::history {

/// One hunk, or the creation, move or deletion of a file.
struct Change {
  FileId file = 0;
  /// The file's name at the time.
  Word name;
  Statements removed;
  Statements added;
  /// The neighbours at the time; nothing at an end of the file.
  std::optional<Statement> above;
  std::optional<Statement> below;

  bool removes_name() const;
  bool adds_name() const;
  bool deletes_file() const { return removes_name() && !adds_name(); }
  bool creates_file() const { return adds_name() && !removes_name(); }
  /// Whether it deletes a file that the user had renamed. Removing the old name is the user's
  /// change.
  bool leaves_old_name_in(const Snapshot& snapshot) const;

  /// Whether one snapshot has a word of this change that the other lacks.
  bool differs(const Snapshot& one, const Snapshot& other) const;
  std::string shown() const;
};

bool contains(const Statements& statements, Word word);

enum class Standing {
  /// Nobody disturbed it: it must be pending.
  open,
  /// The user changed or removed some of it: it must be reworked or superseded.
  spoiled,
  stashed,
  discarded,
  committed,
  undone,
  /// Disturbed in a way for which the design names no state. It may have any, and be committed,
  /// but only whole.
  disturbed,
  /// Committed or superseded, whichever the program says first.
  closed,
};

struct ModelEdit {
  std::string id;
  /// The step that made it, which names it in a story.
  int step = 0;
  std::string agent;
  /// Less the hunks that the user has committed.
  std::vector<Change> changes;
  Standing standing = Standing::open;
  /// What `log` said, if it has run since the standing changed. Until then the program may not have
  /// looked, and what happens next can hide what happened.
  std::string reported;
  /// An undo, an edit that was undone, or one that the user split.
  bool is_spent_for_undo = false;
  bool was_split = false;
  /// As far as the program knows.
  bool may_be_in_stash = false;
  bool is_reopened_unseen = false;

  void become(Standing next);
  /// Whether what happens to the files can still change its state.
  bool is_live() const;
  bool may_be_committed() const;
  bool differs(const Snapshot& one, const Snapshot& other) const;
  bool adds(Word word) const;
  bool removes(Word word) const;
};

/// Places in an `Edits`.
using Chosen = std::set<std::size_t>;

/// Oldest first.
struct Edits {
  std::vector<ModelEdit> all;

  /// Whether `snapshot` has been through a change of edit `index`. Lines that it added may be gone
  /// only by a later edit that the snapshot has been through as well.
  bool holds(const Snapshot& snapshot, std::size_t index, const Change& change) const;
  bool holds(const Snapshot& snapshot, std::size_t index) const;
  /// The other live edits that have a word in common with this one.
  Chosen partners(std::size_t index) const;

  /// Whether a change can be put into `target` along with `chosen`. It cannot where it replaces
  /// lines, or lies between two lines, that are neither there nor chosen, or where its file is not.
  bool fits(const Change& change, const Snapshot& target, const Chosen& chosen,
            const Snapshot& work) const;
  bool all_fit(const Chosen& chosen, const Snapshot& target, const Snapshot& work) const;

  /// Throws `Violation` unless whole chosen edits, and nothing else, lead from `before` to `after`.
  void check_only_whole_edits(const Snapshot& before, const Snapshot& after, const Chosen& chosen,
                              const Snapshot& work, const std::string& where) const;
};

/// The program broke a promise. `what()` names the promise, and is the same in a shrunk run.
struct Violation : std::runtime_error {
  explicit Violation(const std::string& promise, std::string particulars = {})
      : runtime_error(promise), detail(std::move(particulars)) {}

  std::string detail;
};

}  // namespace hashline::testing::history
