#pragma once

#include <string>
#include <vector>

#include "hashline/workspace/results.hpp"
#include "hashline/workspace/workspace.hpp"

// Staging and committing edits that were made earlier. Without IDs, all pending edits are meant.

namespace hashline {

CommitResult stage_edits(Workspace& workspace, const std::vector<std::string>& ids);

enum class Grouping {
  together,
  each,
  /// One commit of the edited files as they stand, whatever else they hold.
  whole,
};

/// Throws a refusal before the first commit. One that fails later is reported in the result.
CommitResult commit_edits(Workspace& workspace, const std::vector<std::string>& ids,
                          Grouping grouping, const std::string& message);

/// Rewrites HEAD's trailers to say what is true now, and its message if one is given. The commit's
/// files, the index and the working tree stay as they are.
CommitResult amend_trailers(Workspace& workspace, const std::string& message);

}  // namespace hashline
