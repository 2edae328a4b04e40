#pragma once

#include <optional>
#include <string>

#include "hashline/git/repository.hpp"
#include "hashline/text/repo_path.hpp"

// Paths that name no file, and what was probably meant.

namespace hashline {

/// Why `path`, which does not exist, is plainly not meant for a new file: it is a URL, ends in line
/// numbers, or differs from a file's path only by an invisible character, say.
std::optional<std::string> doubt_about_new_path(const Repository& repository, const RepoPath& path);

/// The same for a file that should exist, where another case counts as a slip too. It may be empty.
std::string hint_for_missing(const Repository& repository, const RepoPath& path);

}  // namespace hashline
