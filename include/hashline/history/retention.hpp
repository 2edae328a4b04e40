#pragma once

#include "hashline/workspace/workspace.hpp"

namespace hashline {

/// Drops closed edits that are past the configured age or size. It does so once a day, and after
/// the journal has grown much; at other times it costs one system call.
void prune_history_if_due(Workspace& workspace);

struct Forgotten {
  std::size_t edits = 0;
  /// Those of them that were open. Their lines count as the user's from now on.
  std::size_t open = 0;
};

/// Erases the text of these files and folders, as the user gave them, from all that is stored.
/// Without any, erases all history.
Forgotten forget_history(Workspace& workspace, const std::vector<std::string>& paths);

}  // namespace hashline
