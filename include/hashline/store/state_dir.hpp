#pragma once

#include <string>
#include <string_view>

#include "hashline/git/repository.hpp"
#include "hashline/os/fd.hpp"

namespace hashline {

/// The folder of a worktree's own records, in its git directory. Only its owner can read it, and
/// the group where `core.sharedRepository` lets that write.
class StateDir {
 public:
  /// Creates the folder where that is allowed.
  explicit StateDir(const Repository& repository);

  /// False in a sandbox that makes `.git` read-only. Nothing is recorded then.
  bool writable() const { return writable_; }
  /// Throws a fatal error when git could write here, but the folder is closed to this user.
  void check_access() const;

  /// Opens the file at `path` as `Fd::open` does, with this folder's permissions.
  Fd open_file(const std::string& path, Opening how) const;

  /// Adds to the end of the file at `path`, which is made with its folders if need be.
  void append(const std::string& path, std::string_view bytes) const;
  /// Gives the file at `path` these bytes at one instant.
  void replace(const std::string& path, std::string_view bytes) const;
  /// Empty for a missing file. One that cannot be read is a fatal error.
  static std::string read(const std::string& path);

  std::string path(std::string_view name = {}) const;
  /// The path of a subfolder or of this one, which is created if need be.
  std::string folder(std::string_view name = {}) const;
  /// Creates it likewise, but gives false, with `errno` set, where `folder` throws.
  bool make_folder(std::string_view name) const;

 private:
  bool make_one_folder(const std::string& path) const;
  void share_what_is_there() const;

  std::string path_;
  bool shared_;
  bool writable_;
};

}  // namespace hashline
