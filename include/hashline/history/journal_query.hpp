#pragma once

#include <deque>

#include "hashline/history/history.hpp"

namespace hashline {

using FatePtr = std::shared_ptr<const Fate>;

struct LoggedEdit {
  EditPtr edit;
  EditState state = EditState::pending;
  bool staged = false;
  std::optional<EditId> undone_by;
  std::optional<ObjectId> commit;
  /// Later edits led its files back to HEAD.
  bool cancelled = false;
  bool destroyed = false;
  bool restated = false;
  /// The commits that took it or a part of it, newest first.
  std::vector<FatePtr> commits;
  /// Null for a closed edit. It is valid for as long as the history.
  const OpenEdit* open = nullptr;
};

/// The journal while the worktree is locked. It is read from its end, and only as far as the
/// questions need. An edit's state is its chain's, or else its newest fate.
class JournalQuery {
 public:
  /// Without a history, open edits pass for superseded.
  explicit JournalQuery(LockedWorktree& locked, History* history = nullptr);

  /// Counted from the newest; null past the oldest.
  const LoggedEdit* at(std::size_t age);
  /// Null where the journal lacks it.
  const LoggedEdit* find(EditId id);
  /// The edits whose IDs start with `names`. Throws `not_found` or `bad_request`.
  EditSet ids_named(const std::vector<std::string>& names);
  std::size_t damaged() const { return reader_.damaged() + lost_; }

  /// The file's path after the moves among the edits that were read so far.
  RepoPath path_now(RepoPath path, EditId since) const;

 private:
  void note(Fate fate);
  void add(EditPtr edit);

  History* history_;
  Journal journal_;
  Journal::Reader reader_;
  std::deque<LoggedEdit> edits_;
  ByEdit<std::size_t> ages_;
  /// Of edits that are still to come, newest first.
  ByEdit<std::vector<std::pair<FatePtr, Fate::Edit>>> fates_;
  ByEdit<EditId> undone_by_;
  std::size_t lost_ = 0;
};

/// What an edit did to the commits that took it. Files whose text git no longer has are left out.
std::vector<Transition> committed_effect(LockedWorktree& locked, const LoggedEdit& entry);

}  // namespace hashline
