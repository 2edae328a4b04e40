#include "undo_choice.hpp"

namespace hashline {
namespace {

bool is_callers(const Origin& origin, const Origin& caller) {
  return origin.agent == caller.agent &&
         (origin.session == caller.session || origin.session.empty() || caller.session.empty());
}

bool can_be_undone(const LoggedEdit& entry) {
  return entry.edit->undoes.empty() && !entry.undone_by && entry.state != EditState::undone;
}

}  // namespace

std::optional<EditId> newest_to_undo(JournalQuery& journal, const Origin& caller,
                                     const UndoOptions& options, std::optional<EditId> newer) {
  for (std::size_t age = 0; const LoggedEdit* entry = journal.at(age); ++age) {
    if (!newer && can_be_undone(*entry) &&
        (options.anyones || is_callers(entry->edit->origin, caller))) {
      return entry->edit->id;
    }
    if (newer == entry->edit->id) newer.reset();
  }
  return std::nullopt;
}

std::vector<LoggedEdit> edits_to_undo(LockedWorktree& locked, JournalQuery& journal,
                                      const Selector& selector) {
  const Selection selection(locked, journal, selector);
  // A path alone would reach back through all that was ever committed there.
  const bool only_open = !selector.session && !selector.turn && !selector.since;
  std::vector<LoggedEdit> edits =
      selection.logged_in(journal, SIZE_MAX, [&](const LoggedEdit& entry) {
        if (selection.names(entry.edit->id)) return true;
        const bool stands = entry.state != EditState::superseded || entry.cancelled;
        return can_be_undone(entry) && (entry.open != nullptr || (stands && !only_open));
      });
  for (const LoggedEdit& entry : edits) {
    if (!entry.undone_by) continue;
    throw Error(Code::conflict,
                formatted("edit {} was undone already, by edit {}", entry.edit->id.abbreviated(),
                          entry.undone_by->abbreviated()));
  }
  if (edits.empty()) throw Error(Code::not_found, "no selected edit is left to undo");
  return edits;
}

}  // namespace hashline
