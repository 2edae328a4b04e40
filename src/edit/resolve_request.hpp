#pragma once

#include "file_job.hpp"

namespace hashline {

/// Finds the version that the request means, and its edits' lines in the current one. Where that
/// takes `--3way`, it says so in `planned`. Throws a refusal.
std::vector<ResolvedEdit> resolve_request(FileJob& job, PlannedFile& planned);

}  // namespace hashline
