#pragma once

#include "hashline/record/weave.hpp"

// Finding out which lines of a weave a version holds that we did not make. This is the only place
// where anything is concluded from a diff, and each version goes through it once.

namespace hashline {

/// Makes `view` stand for `file`. Lines that the weave lacks are added as the user's. In the
/// working tree a change of layout follows its edit, and other changes to an edit's lines rework
/// it.
void observe(Weave& weave, View view, const RepoPath& path, const FileState& file);

/// Likewise for a commit, which the working tree went through on its way to `now`.
void observe_commit(Weave& weave, View view, const RepoPath& path, const FileState& file,
                    const Lines& now);

/// Likewise for a version that is older than all the edits, and so holds none of their lines.
void observe_older(Weave& weave, View view, const RepoPath& path, const FileState& file);

/// Makes `view` stand for the version that the weave started from.
void observe_start(Weave& weave, View view);

/// Where edits have led the working tree back to the text of `view`, makes it hold them.
void catch_up(Weave& weave, View view);

}  // namespace hashline
