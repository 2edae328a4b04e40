#pragma once

#include <string>
#include <vector>

#include "hashline/history/selector.hpp"
#include "hashline/record/export.hpp"
#include "hashline/workspace/workspace.hpp"

namespace hashline {

/// The selected pending edits, the named ones, or the commits of revisions that are given in place
/// of IDs: carried onto the committed base, oldest first. Throws `conflict`, naming the edit or
/// commit, for one that cannot be had without other changes.
std::vector<ExportedEdit> export_edits(Workspace& workspace, const Selector& selector);

}  // namespace hashline
