#pragma once

#include "hashline/history/journal_query.hpp"

namespace hashline {

/// Most staged files, and their versions in HEAD, are the working tree's, now or a few recorded
/// edits ago. Where they are few, this finds them so, and git need not be started to read them.
void gather_staged_blobs(LockedWorktree& locked, JournalQuery& journal);

}  // namespace hashline
