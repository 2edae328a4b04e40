#pragma once

#include <string>
#include <vector>

#include "hashline/record/export.hpp"
#include "hashline/workspace/workspace.hpp"

namespace hashline {

/// The edits with these IDs, the commits of these revisions, or by default the pending edits:
/// carried onto the committed base, oldest first. Throws `conflict`, naming the edit or commit,
/// for one that cannot be had without other changes.
std::vector<ExportedEdit> export_edits(Workspace& workspace, const std::vector<std::string>& names);

}  // namespace hashline
