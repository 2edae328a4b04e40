#pragma once

#include "weave_follow.hpp"

namespace hashline {

/// An edit's import that has moved only past other imports is still the edit's.
void follow_sorted_imports(const Weave& weave, const RepoPath& path, const Lines& lines,
                           Following& found);

}  // namespace hashline
