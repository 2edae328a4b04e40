#pragma once

#include "hashline/history/history.hpp"

namespace hashline {

/// What an undo does to the history.
struct Undoing {
  std::shared_ptr<History> history;
  /// Newest first. None where it takes back only a hunk.
  std::vector<EditId> edits;
  /// The open changes, which it has taken out of the history's views already.
  Choice cancelled;
  /// What that does to the index, beside an undo in the working tree.
  std::vector<Transition> unstaged;
  /// How it then reverses closed edits. This part of it is a pending edit.
  std::vector<Transition> steps;
  /// For a redo, the edit that those steps bring back.
  EditPtr redone;
  /// Whether it also brings back lines of the user's, which go into no chain.
  bool restores_users_work = false;
};

/// A new edit on its way into the chains of its files.
///
/// Most edits find each file as its chain last saw it. They append one step, and ask git nothing.
class Recording {
 public:
  /// `history` is null unless the caller has one for these files. With `Depth::views` there is one
  /// afterwards, which holds the edit and can stage it.
  enum class Depth { steps, views };
  Recording(LockedWorktree& locked, std::shared_ptr<History> history,
            std::span<const Transition> transitions, Depth depth);

  /// Ignored files get no chain, so that no copy of them is kept.
  bool is_ignored(const RepoPath& path) const { return ignored_.contains(path); }
  /// Throws `stale` where a file is no longer what its transition starts from.
  void add(const EditRecord& edit, std::span<const Transition> transitions);
  void add(const EditRecord& undo, std::span<const Transition> transitions, const Undoing& undoing);

  History& history() { return *history_; }
  void add_to(Transaction& transaction);
  /// Once that transaction is through.
  void note_written();

 private:
  void add_step_for(const Part& part, const Transition& transition);

  LockedWorktree& locked_;
  ChainFiles files_;
  std::shared_ptr<History> history_;
  Depth depth_;
  /// The key of each chain's tip, where there is a chain.
  std::map<RepoPath, std::uint64_t> tips_;
  PathSet paths_;
  PathSet ignored_;
  std::vector<Append> appends_;
};

}  // namespace hashline
