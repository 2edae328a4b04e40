#include "hashline/review/log.hpp"

#include <algorithm>

#include "hashline/record/weave_select.hpp"

namespace hashline {
namespace {

FileChange change_of(const Transition& transition, ObjectFormat format) {
  const Lines& before = transition.before.lines();
  const Lines& after = transition.after.lines();
  FileChange change{.from = transition.from,
                    .to = transition.to,
                    .before = ObjectId::of_blob(before.bytes(), format),
                    .after = ObjectId::of_blob(after.bytes(), format),
                    .executable = (transition.to ? transition.after : transition.before).executable,
                    .changes_mode = transition.changes_mode(),
                    .splices = splices_between(before, after, transition.hunks)};
  change.surroundings = surroundings_of(before, change.splices);
  return change;
}

/// For an edit that a formatter or the user has changed since it was recorded.
void restate(LockedWorktree& locked, History& history, LoggedEdit& entry) {
  const std::vector<Transition> effect = entry.open != nullptr
                                             ? history.effect_of({{entry.edit->id}})
                                             : committed_effect(locked, entry);
  if (effect.empty()) return;
  EditRecord edit = *entry.edit;
  std::erase_if(edit.files, [](const FileChange& change) { return !change.ignored; });
  for (const Transition& transition : effect)
    edit.files.push_back(change_of(transition, locked.repository().format()));
  entry.edit = std::make_shared<const EditRecord>(std::move(edit));
}

void hide_ignored_text(LoggedEdit& entry) {
  const auto is_ignored = [&](const FileChange& change) {
    return change.ignored || entry.state == EditState::ignored;
  };
  if (std::ranges::none_of(entry.edit->files, is_ignored)) return;
  EditRecord edit = *entry.edit;
  for (FileChange& change : edit.files) change.forgotten |= is_ignored(change);
  entry.edit = std::make_shared<const EditRecord>(std::move(edit));
}

bool is_for_review(const OpenEdit* open) {
  return open != nullptr && open->state != EditState::ignored;
}

}  // namespace

Log read_log(Workspace& workspace, const Selector& selector, const LogOptions& options) {
  using Only = LogOptions::Only;
  LockedWorktree locked(workspace);
  History history(locked, {});
  JournalQuery journal(locked, &history);
  const Selection selection(locked, journal, selector);
  std::size_t limit = options.limit;
  if (options.only == Only::open) {
    limit = std::min<std::size_t>(limit,
                                  std::ranges::count_if(selection.open_in(history), is_for_review));
  }
  Log log{selection.logged_in(journal, limit, [&](const LoggedEdit& entry) {
    return options.only == Only::any ||
           (options.only == Only::open ? is_for_review(entry.open)
                                       : entry.state == EditState::committed);
  })};
  for (LoggedEdit& entry : log.edits) {
    if (entry.restated) restate(locked, history, entry);
    if (!selection.names(entry.edit->id)) hide_ignored_text(entry);
    entry.open = nullptr;
  }
  log.damaged = journal.damaged();
  return log;
}

std::vector<Transition> pending_changes(Workspace& workspace, const Selector& selector) {
  LockedWorktree locked(workspace);
  History history(locked, {});
  JournalQuery journal(locked, &history);
  Choice choice;
  bool destroys = false;
  for (const OpenEdit* open : Selection(locked, journal, selector).open_in(history)) {
    if (!is_for_review(open)) continue;
    choice.edits.insert(open->edit.id);
    destroys = destroys || open->destroys;
  }
  try {
    if (!destroys) return history.add_to(View::planned, choice);
  } catch (const Inseparable&) {
    // They cannot stand on HEAD, but they can still be shown against what they do stand on.
  }
  return history.effect_of(choice);
}

}  // namespace hashline
