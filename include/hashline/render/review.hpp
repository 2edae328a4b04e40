#pragma once

#include <string>
#include <vector>

#include "hashline/render/output.hpp"
#include "hashline/review/log.hpp"

// Recorded edits as a person reviews them. Paths in diffs are from the top of the worktree, as
// git's are, so that `git apply` takes them.

namespace hashline {

std::string unified_diff(const FileChange& change);
std::string unified_diff(const Transition& transition);

/// A unified diff, or hunks of one, in git's colours.
std::string render_diff(std::string_view diff, const Style& style);

enum class Detail { summary, patch };

std::string render_logged(const Repository& repository, const LoggedEdit& entry, Detail detail,
                          const Style& style);

/// RFC 3339, in local time.
std::string format_time(std::uint64_t seconds);

}  // namespace hashline
