#pragma once

#include "hashline/git/repository.hpp"

namespace hashline {

/// Whether the last commit that changed `path` gave it a filter that is configured here.
bool was_committed_with_filter(const Repository& repository, const RepoPath& path);

}  // namespace hashline
