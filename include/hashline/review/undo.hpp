#pragma once

#include "hashline/history/selector.hpp"
#include "hashline/workspace/results.hpp"
#include "hashline/workspace/workspace.hpp"

namespace hashline {

struct UndoOptions {
  bool stage = false;
  bool commit = false;
  bool only_check = false;
  /// For a person at a terminal, who makes no edits: the newest edit may be anyone's.
  bool anyones = false;
};

/// Reverses the selected edits as one new edit, and unstages them. With no selector, or only an
/// agent, it takes the caller's newest edit that is not undone. Throws `conflict` where later
/// changes overlap one.
EditResult undo_edits(Workspace& workspace, const Selector& selector, const UndoOptions& options);

}  // namespace hashline
