#include "hashline/history/selection.hpp"

#include <algorithm>
#include <map>

#include "hashline/diff/align.hpp"
#include "hashline/diff/diff.hpp"
#include "hashline/git/history.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {

Selection::Selection(LockedWorktree& locked, const std::vector<std::string>& ids)
    : locked_(locked), journal_(locked), named_(!ids.empty()) {
  candidates_ = journal_.find_all(ids);
  pending_.emplace(locked, journal_,
                   named_ ? journal_.scope_of(candidates_) : journal_.whole_scope());
  // An edit that no timeline reached is older than the point where the trees agree.
  if (!named_) candidates_ = journal_.met();
  std::ranges::copy_if(candidates_, std::back_inserter(chosen_), [this](const EditPtr& edit) {
    return pending_->edits().contains(edit->id);
  });
}

EditSet Selection::ids() const {
  EditSet all;
  for (const EditPtr& edit : chosen_) all.insert(edit->id);
  return all;
}

std::string Selection::message() const {
  std::vector<std::string> messages;
  for (const EditPtr& edit : chosen_) {
    if (!edit->message.empty() && std::ranges::find(messages, edit->message) == messages.end()) {
      messages.push_back(edit->message);
    }
  }
  return join(messages, "\n\n");
}

void Selection::refuse_named_but_not_pending() const {
  if (!named_) return;
  for (const EditPtr& edit : candidates_) {
    if (pending_->edits().contains(edit->id)) continue;
    throw Error(Code::conflict,
                formatted("edit {} is not pending: it was committed, undone or superseded, or its "
                          "files are ignored",
                          edit->id.abbreviated()),
                "after a formatter, 'git hashline commit --whole' takes the files as they stand");
  }
}

bool Selection::was_reworked(const FileChange& change) {
  if (!change.to) return false;
  const Tree worktree = worktree_tree(locked_);
  const FileState now = worktree(*change.to);
  const FileState committed = locked_.git().head_tree()(*change.to);
  if (!now.exists()) return false;
  if (change.from != change.to) {
    return !committed.exists() && (!change.from || !worktree(*change.from).exists());
  }
  const TextPtr edited = journal_.text_finder()(*change.to, change.after);
  if (!edited) return false;

  const LineMap map = align(edited->lines(), now.lines());
  const std::vector<Hunk> uncommitted = diff_lines(committed.lines(), now.lines());
  return std::ranges::any_of(change.splices, [&](const Splice& splice) {
    const LineSpan place = map.region(splice.hunk.after);
    // Only where the lines are the committed ones again is it plain that the edit was discarded.
    const auto nearest = std::ranges::lower_bound(uncommitted, place.begin, {},
                                                  [](const Hunk& hunk) { return hunk.after.end; });
    return nearest != uncommitted.end() && nearest->after.begin <= place.end;
  });
}

PathSet Selection::reworked_paths() {
  PathSet reworked;
  std::map<RepoPath, std::uint64_t> committed_at;
  for (const EditPtr& edit : candidates_) {
    if (edit->place == Place::index || journal_.undone_by(edit->id)) continue;
    for (std::size_t file = 0; file < edit->files.size(); ++file) {
      const FileChange& change = edit->files[file];
      if (pending_->worktree().standing(edit->id, file) != Timeline::Standing::superseded) continue;
      if (pending_->is_pending(edit->id, file) || reworked.contains(change.path())) continue;
      const auto [since, is_new] = committed_at.try_emplace(change.path());
      if (is_new && !named_ && locked_.git().head()) {
        since->second = last_commit_time(locked_.repository(), change.path());
      }
      if (edit->time >= since->second && was_reworked(change)) change.add_paths_to(reworked);
    }
  }
  return reworked;
}

}  // namespace hashline
