#pragma once

#include "hashline/history/history.hpp"
#include "renames.hpp"
#include "trees.hpp"

// The steps by which loaded chains catch up with git and the working tree, in the order of use.

namespace hashline {

/// Turns a journal of format 1, in which nothing recorded what became of edits, into chains and
/// fates. The journal's own records stay as they are.
void migrate(Chains& chains);

/// Closes what a commit took.
void note_commit(Chains& chains, const HeadMove& commit);
/// Reopens the edits of the commits that a reset dropped, where their lines are still there.
void note_reset(Chains& chains, const HeadMove& reset, RenameFinder& renames);

/// Appends what has happened to the files since their tips, and follows renames. Where git may
/// have hidden work, only the files in `editing` take a change that would harm an edit.
void note_worktree(Chains& chains, RenameFinder& renames, const PathSet* editing);

/// Reopens stashed edits that have come back, and drops those whose stash is gone. Returns those
/// that git has only put aside for a moment.
EditSet note_unstashed(Chains& chains, bool work_may_be_hidden);
/// Keeps those of `edits` that a stash holds, or all where git may have hidden them. Returns them.
EditSet keep_stashed(Chains& chains, const EditSet& edits, bool work_may_be_hidden);

/// Closes the edits that no longer differ from HEAD, and returns the others, oldest first.
std::vector<OpenEdit> settle_edits(Chains& chains, const HeadMark& head, bool work_may_be_hidden,
                                   EditSet& put_aside);

/// A fate for `changes_in` each chain, with their weaves as `view` has them.
Fate fate_of(Chains& chains, const std::function<Changes(Chain&)>& changes_in, View view,
             const Entries& entries);

}  // namespace hashline
