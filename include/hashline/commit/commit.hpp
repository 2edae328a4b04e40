#pragma once

#include "hashline/history/selector.hpp"
#include "hashline/workspace/results.hpp"
#include "hashline/workspace/workspace.hpp"

// Staging and committing edits that were made earlier. A reworked edit is taken only by name.

namespace hashline {

CommitResult stage_edits(Workspace& workspace, const Selector& selector);

enum class Grouping {
  together,
  each,
  by_turn,
  /// One commit of the edited files as they stand, whatever else they hold.
  whole,
};

struct CommitOptions {
  Grouping grouping = Grouping::together;
  /// By default one is made from the edits.
  std::string message;
  /// Lets the user edit each message. It runs without the worktree's lock.
  std::function<std::string(const std::string&)> edit_message;
};

/// Throws a refusal before the first commit. One that fails later is reported in the result.
CommitResult commit_edits(Workspace& workspace, const Selector& selector,
                          const CommitOptions& options);

/// Rewrites HEAD's trailers to say what is true now, and its message if one is given. The commit's
/// files, the index and the working tree stay as they are.
CommitResult amend_trailers(Workspace& workspace, const std::string& message);

}  // namespace hashline
