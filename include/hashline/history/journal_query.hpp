#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "hashline/history/file_history.hpp"
#include "hashline/record/timeline.hpp"

namespace hashline {

/// Which of the journal's edits a question is about.
struct Scope {
  PathSet paths;
  /// These are peeled even where the trees agree.
  EditSet named;
  /// How many edits older than the named ones to take in. They only make line maps more exact.
  std::size_t depth = SIZE_MAX;
  /// An edit that is not in the journal yet.
  EditPtr newest;
  Timeline::Fit fit = Timeline::Fit::whole_edits;
};

/// The journal while the worktree is locked. It is read from its end, and only as far as the
/// questions need.
class JournalQuery {
 public:
  explicit JournalQuery(LockedWorktree& locked);

  /// Counted from the newest; null past the oldest.
  EditPtr edit(std::size_t age);
  /// The edit whose ID starts with `name`. Throws `not_found` or `bad_request`.
  EditPtr find(const std::string& name);
  /// Likewise for several: each once, oldest first.
  std::vector<EditPtr> find_all(const std::vector<std::string>& names);
  /// The edits that timelines have taken in so far, oldest first.
  std::vector<EditPtr> met() const;
  /// The undo that stands against this edit, if any.
  std::optional<EditId> undone_by(EditId id);

  /// Whether this undo brings an edit back, by undoing its undo.
  bool is_redo(const EditRecord& undo);
  std::size_t damaged() const { return reader_.damaged(); }
  /// Those of `paths` that some edit touches.
  PathSet recorded_among(PathSet paths);

  /// The files of `edits`, which came from this query, under every name that they had since.
  Scope scope_of(std::span<const EditPtr> edits);
  /// The files of all edits.
  Scope whole_scope() const;

  Timeline timeline(Tree source, Tree target, Scope scope);
  Timeline::TextFinder text_finder();

 private:
  EditPtr next_touching(Journal::Reader& reader, const PathSet& paths);
  /// Reads on as far as that edit.
  void reach(EditId id);
  /// Likewise. Nothing when the journal lacks it.
  std::optional<std::size_t> age_of(EditId id);

  LockedWorktree& locked_;
  /// Each pass over the journal starts from a copy.
  Journal::Reader unread_;
  Journal::Reader reader_;
  std::vector<EditPtr> edits_;
  ByEdit<EditId> undone_by_;
  bool read_whole_ = false;
  /// Of the first `aged_` edits.
  ByEdit<std::size_t> ages_;
  std::size_t aged_ = 0;
  std::map<std::size_t, EditPtr, std::greater<>> met_by_age_;
  std::map<RepoPath, FileHistory> histories_;
};

/// `base` with `transitions` made.
Tree tree_after(Tree base, const std::vector<Transition>& transitions);

}  // namespace hashline
