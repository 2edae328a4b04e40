#pragma once

#include <optional>
#include <string>

#include "hashline/workspace/results.hpp"
#include "hashline/workspace/workspace.hpp"

namespace hashline {

struct UndoOptions {
  /// The start of an edit's ID; by default, this agent's newest edit that is not undone.
  std::optional<std::string> edit;
  bool stage = false;
  bool commit = false;
};

/// Reverses an edit, as a new one, and unstages it if it was staged. Throws `conflict` where later
/// changes overlap it.
EditResult undo_edit(Workspace& workspace, const UndoOptions& options);

}  // namespace hashline
