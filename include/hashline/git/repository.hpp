#pragma once

#include <string>
#include <vector>

#include "hashline/git/config.hpp"
#include "hashline/os/process.hpp"
#include "hashline/text/error.hpp"
#include "hashline/text/object_id.hpp"
#include "hashline/text/repo_path.hpp"

namespace hashline {

using Arguments = std::vector<std::string>;

struct Layout {
  std::string root;
  std::string git_dir;
  std::string common_dir;
  ObjectFormat format = ObjectFormat::sha1;
};

/// A worktree and the means to run git in it. All paths are absolute and free of symlinks.
class Repository {
 public:
  /// Asks git about the current directory or, with no regard to the environment's repository, about
  /// `directory`. Throws a fatal error outside a worktree.
  static Repository discover(const std::string& directory = {});

  const std::string& root() const { return layout_.root; }
  /// The directory that paths from users are relative to.
  const std::string& start() const { return start_; }
  /// Makes paths from and for users relative to `directory`, which may lie outside the worktree.
  void start_at(std::string directory) { start_ = std::move(directory); }
  /// This worktree's own git directory.
  const std::string& git_dir() const { return layout_.git_dir; }
  const std::string& common_dir() const { return layout_.common_dir; }
  /// Honours `GIT_INDEX_FILE`.
  const std::string& index_file() const;
  /// Honours `core.hooksPath`.
  const std::string& hooks_dir() const;
  ObjectFormat format() const { return layout_.format; }
  const Config& config() const { return config_; }
  /// For a process that runs long enough for filters or hooks to be set up meanwhile.
  void reload_config();

  /// `git ARGUMENTS` at the top of the worktree.
  Command command(Arguments arguments, std::vector<std::string> environment = {}) const;
  /// The output of `git ARGUMENTS`. Throws a fatal error with git's words when that fails.
  std::string run(Arguments arguments, std::string_view input = {}) const;

 private:
  Layout layout_;
  std::string start_;
  Config config_;
  std::vector<std::string> environment_;
  /// From the root, or absolute.
  std::string index_name_;
  // Found on first use, since a plain read or edit needs neither.
  mutable std::string index_file_;
  mutable std::string hooks_dir_;
};

/// The environment variables that tie git to one repository.
std::vector<std::string> repository_variables();

/// The output of a git process. Throws a fatal error with git's words when it fails.
std::string output_of(Process process, std::string_view input = {});

/// A fatal error in git's own words.
Error git_failure(const Finished& finished);

/// A pathspec for exactly this path.
std::string literal_pathspec(const RepoPath& path);

}  // namespace hashline
