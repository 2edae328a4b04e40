#include "hashline/review/undo.hpp"

#include <algorithm>

#include "hashline/commit/subject.hpp"
#include "hashline/edit/write_edit.hpp"
#include "hashline/history/take_back.hpp"
#include "hashline/record/weave_select.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/git_state.hpp"
#include "undo_choice.hpp"

namespace hashline {
namespace {

/// The subject that a commit of `edit` would have.
std::string subject_of(const EditRecord& edit, std::vector<Transition> undoing) {
  std::string_view message = trim(edit.message);
  if (!message.empty()) return std::string(take_until(message, '\n'));
  for (Transition& transition : undoing) {
    std::swap(transition.from, transition.to);
    std::swap(transition.before, transition.after);
    transition.hunks = inverted(std::move(transition.hunks));
  }
  return summarize(undoing);
}

Error cannot_undo(EditId edit, std::string_view detail, std::string hint = {}) {
  return {Code::conflict, formatted("edit {} cannot be undone: {}", edit.abbreviated(), detail),
          std::move(hint)};
}

class UndoPlanner {
 public:
  UndoPlanner(LockedWorktree& locked, Selector selector, const UndoOptions& options)
      : locked_(locked), selector_(std::move(selector)), options_(options) {}

  std::vector<PlannedFile> plan(WriteOptions& write_options, std::vector<std::string>& notes) {
    choose();
    take_out_open();
    take_back_closed();
    if (made_.empty()) refuse_changed(edits_.front());

    if (options_.anyones && is_bare_ && !edits_.front().edit->origin.agent.empty()) {
      notes = {formatted("that was an edit by {}", in_quotes(edits_.front().edit->origin.agent))};
    }
    if (selector_.hunk) {
      write_options.message =
          formatted("Undo a hunk of edit {}", edits_.front().edit->id.abbreviated());
    } else if (write_options.commit) {
      write_options.message =
          edits_.size() == 1 ? formatted("Undo \"{}\"", subject_of(*edits_.front().edit, made_))
                             : formatted("Undo {}", counted(edits_.size(), "edit"));
    }
    for (const LoggedEdit& entry : edits_) {
      if (!selector_.hunk) undoing_.edits.push_back(entry.edit->id);
    }
    write_options.place = place_;
    write_options.undoing = undoing_;
    return planned_files();
  }

 private:
  /// One edit needs only the chains of its own files.
  void choose() {
    History::Scope scope{.writes = true};
    is_bare_ = selector_.is_bare();
    if (is_bare_ || selector_.edits.size() == 1) {
      JournalQuery journal(locked_);
      const Origin& caller = locked_.workspace().settings().origin;
      const std::optional<EditId> id = is_bare_ ? newest_to_undo(journal, caller, options_)
                                                : *journal.ids_named(selector_.edits).begin();
      if (!id) {
        throw Error(Code::not_found,
                    caller.agent.empty()
                        ? "there is no edit to undo"
                        : formatted("agent {} has no edit to undo{}", in_quotes(caller.agent),
                                    caller.session.empty() ? "" : " in this session"),
                    "to undo another's edit, give its ID from 'git hashline log'");
      }
      if (is_bare_) selector_ = {{id->hex()}};
      if (const LoggedEdit* entry = journal.find(*id)) {
        PathSet& paths = scope.paths.emplace(entry->edit->paths());
        for (const RepoPath& path : entry->edit->paths()) paths.insert(journal.path_now(path, *id));
      }
    }
    undoing_.history = std::make_shared<History>(locked_, scope);
    journal_.emplace(locked_, undoing_.history.get());
    edits_ = edits_to_undo(locked_, *journal_, selector_);
  }

  /// An undo never skips to an older edit by itself, since the caller may not mean that one.
  [[noreturn]] void refuse_changed(const LoggedEdit& entry) {
    const EditRecord& edit = *entry.edit;
    const std::optional<EditId> older =
        edits_.size() > 1 ? std::nullopt : newest_to_undo(*journal_, edit.origin, {}, edit.id);
    throw cannot_undo(
        edit.id, "its lines were changed or discarded since",
        older ? formatted("to undo the edit before it, name that one: {}", older->abbreviated())
              : "");
  }

  std::vector<Transition> taken_out(View view, const Choice& choice) {
    try {
      return undoing_.history->take_out_of(view, choice);
    } catch (const Inseparable& cause) {
      if (choice.edits.contains(cause.edit))
        throw cannot_undo(cause.edit, formatted("its change {}", cause.predicate));
      throw cannot_undo(edits_.back().edit->id,
                        formatted("a later edit builds on it: {}", cause.what()),
                        "undo the later edits first");
    }
  }

  void take_out_open() {
    Choice in_worktree{.hunk = selector_.hunk};
    Choice& all = undoing_.cancelled = in_worktree;
    for (const LoggedEdit& entry : edits_) {
      const OpenEdit* open = entry.open;
      if (open == nullptr) continue;
      // The user's version of a reworked edit stays, and only the staged one goes.
      const bool is_intact = open->state != EditState::reworked && !open->hidden;
      if (!is_intact && !open->staged) refuse_changed(entry);
      if (is_intact && open->in_worktree) in_worktree.edits.insert(open->edit.id);
      all.edits.insert(open->edit.id);
    }
    // The index goes first, since the working tree says how the edits stand.
    undoing_.unstaged = taken_out(View::index, all);
    made_ = taken_out(View::worktree, in_worktree);
    if (!made_.empty() || all.edits.size() < edits_.size()) return;
    place_ = Place::index;
    made_ = std::exchange(undoing_.unstaged, {});
  }

  void take_back_closed() {
    std::vector<const LoggedEdit*> closed;
    for (const LoggedEdit& entry : edits_) {
      if (entry.open == nullptr) closed.push_back(&entry);
    }
    if (closed.empty()) return;
    const LoggedEdit& first = *closed.front();
    if (edits_.size() == 1 && first.edit->place == Place::index && first.commits.empty())
      place_ = Place::index;
    const Tree tree = place_ == Place::index ? locked_.git().index_tree() : worktree_tree(locked_);
    ClosedUndo undo(locked_, *journal_, tree_after(tree, made_));
    std::vector<Transition> reversal;
    for (const LoggedEdit* entry : closed) {
      const bool is_gone = entry->state == EditState::superseded && !entry->cancelled;
      if (is_gone || !undo.take_back(*entry, reversal)) refuse_changed(*entry);
      undoing_.restores_users_work |= entry->destroyed;
    }
    if (!undoing_.restores_users_work) undoing_.steps = reversal;
    compose(made_, std::move(reversal));
    if (edits_.size() == 1 && first.state == EditState::undone && first.edit->undoes.size() == 1) {
      const LoggedEdit* redone = journal_->find(first.edit->undoes.front());
      if (redone != nullptr && redone->state == EditState::undone) undoing_.redone = redone->edit;
    }
  }

  std::vector<PlannedFile> planned_files() {
    std::map<RepoPath, std::uint32_t> permissions;
    for (const LoggedEdit& entry : edits_) {
      for (const FileChange& change : entry.edit->files) {
        if (change.permissions != 0) permissions[change.path()] = change.permissions;
      }
    }
    const DocumentSource source =
        place_ == Place::index ? locked_.git().index_documents() : worktree_documents(locked_);
    std::vector<PlannedFile> planned;
    for (const Transition& transition : made_) {
      planned.push_back(plan_transition(locked_, transition, source));
      if (!transition.from && permissions.contains(*transition.to))
        planned.back().permissions = permissions[*transition.to];
    }
    check_new_paths(locked_, planned, place_);
    return planned;
  }

  LockedWorktree& locked_;
  Selector selector_;
  const UndoOptions& options_;
  bool is_bare_ = false;
  Undoing undoing_;
  std::optional<JournalQuery> journal_;
  /// Newest first.
  std::vector<LoggedEdit> edits_;
  Place place_ = Place::worktree;
  std::vector<Transition> made_;
};

}  // namespace

EditResult undo_edits(Workspace& workspace, const Selector& selector, const UndoOptions& options) {
  std::vector<std::string> notes;
  const WriteOptions asked{.stage = options.stage,
                           .commit = options.commit,
                           .only_check = options.only_check,
                           .writer = Writer::other};
  EditResult result =
      write_edit(workspace, asked, [&](LockedWorktree& locked, WriteOptions& write_options) {
        return UndoPlanner(locked, selector, options).plan(write_options, notes);
      });
  std::ranges::move(notes, std::back_inserter(result.commit_result.notes));
  return result;
}

}  // namespace hashline
