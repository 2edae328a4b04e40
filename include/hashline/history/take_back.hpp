#pragma once

#include "hashline/diff/line_map.hpp"
#include "hashline/history/journal_query.hpp"

namespace hashline {

struct TakenBack {
  TextPtr text;
  /// From the text that was given to `text`.
  std::vector<Hunk> hunks;
};

/// Takes a recorded change back out of `now`, a later version of its file. `after` is the version
/// that it gave, and `map` leads from that to `now`. Nothing where a place is in doubt.
std::optional<TakenBack> take_back(const FileChange& change, const Text& after, const LineMap& map,
                                   const Text& now);

/// Likewise where `after` is gone: each hunk's new lines must stand exactly once in `now`.
std::optional<TakenBack> take_back_by_text(const FileChange& change, const Text& now);

/// Takes closed edits back out of a tree, in memory.
class ClosedUndo {
 public:
  /// All arguments must outlive it.
  ClosedUndo(LockedWorktree& locked, const JournalQuery& journal, Tree tree)
      : locked_(locked), journal_(journal), files_(std::move(tree)) {}

  /// Newest first. False, with nothing changed, where the edit's lines are not there as it left
  /// them.
  bool take_back(const LoggedEdit& entry, std::vector<Transition>& made);

 private:
  std::optional<Transition> from_record(const FileChange& change, EditId edit);
  std::optional<std::vector<Transition>> from_weaves(const Fate& fate, EditId edit);
  void make(const Transition& transition);

  LockedWorktree& locked_;
  const JournalQuery& journal_;
  TreeOverlay files_;
};

}  // namespace hashline
