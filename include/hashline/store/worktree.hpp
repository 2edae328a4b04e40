#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "hashline/git/repository.hpp"
#include "hashline/text/limits.hpp"

namespace hashline {

/// A path from a user, proven to lie inside the worktree.
struct ConfinedPath {
  /// With every symlink followed.
  RepoPath path;
  /// What to call it in answers.
  std::string shown;
  bool is_symlink = false;
};

/// Resolves `given` from the directory `base`, or `~/` from the home directory. Throws
/// `outside_worktree` for anything outside the worktree, in a git directory in any spelling, or in
/// a nested repository.
ConfinedPath confine(const Repository& repository, std::string_view given, const std::string& base);
inline ConfinedPath confine(const Repository& repository, std::string_view given) {
  return confine(repository, given, repository.start());
}

/// The absolute path that `confine` ends at, with every symlink followed, wherever that is.
std::string resolve_path(std::string_view given, const std::string& base);

/// Whether `path` is `directory` or lies below it. Both are absolute.
bool is_within(std::string_view path, std::string_view directory);

/// `path` as seen from the directory where the command started.
std::string shown_path(const Repository& repository, const RepoPath& path);
std::string absolute_path(const Repository& repository, const RepoPath& path);

struct DiskFile {
  std::string bytes;
  bool executable = false;
};

/// Nothing when there is no such file. Throws `too_large`, and `bad_request` for anything but a
/// regular file, which is never opened.
std::optional<DiskFile> read_disk_file(const Repository& repository, const ConfinedPath& file,
                                       std::size_t limit = kMaxFileSize);

}  // namespace hashline
