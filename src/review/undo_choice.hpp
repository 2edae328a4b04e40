#pragma once

#include "hashline/review/undo.hpp"

namespace hashline {

/// The caller's newest edit that is not undone and older than `newer`, if that is given.
std::optional<EditId> newest_to_undo(JournalQuery& journal, const Origin& caller,
                                     const UndoOptions& options, std::optional<EditId> newer = {});

/// The edits that `undo` takes, newest first. Throws `not_found`, or `conflict` for a named one
/// that is undone already.
std::vector<LoggedEdit> edits_to_undo(LockedWorktree& locked, JournalQuery& journal,
                                      const Selector& selector);

}  // namespace hashline
