#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hashline/os/fd.hpp"

// File-system plumbing. Paths are absolute.

namespace hashline {

struct FileInfo {
  enum class Kind { file, folder, symlink, other };
  Kind kind = Kind::other;
  /// With the set-ID and sticky bits.
  std::uint32_t permissions = 0;
  std::size_t size = 0;
  std::size_t links = 0;
  std::uint32_t user = 0;
  std::uint32_t group = 0;
  std::uint64_t inode = 0;
  /// In nanoseconds since 1970.
  std::int64_t modified = 0;

  bool is_file() const { return kind == Kind::file; }
  bool is_folder() const { return kind == Kind::folder; }
  bool is_symlink() const { return kind == Kind::symlink; }
  bool is_executable() const { return (permissions & 0100) != 0; }
};

/// Without following a final symlink. Nothing when the path does not exist.
std::optional<FileInfo> stat_if_exists(const std::string& path);

// These are one system call each, and set `errno` where they return false.

/// These three follow symlinks.
bool can_reach(const std::string& path);
bool can_write(const std::string& path);
bool can_run(const std::string& path);

bool remove_file(const std::string& path);
bool remove_empty_folder(const std::string& path);
[[nodiscard]] bool rename_file(const std::string& from, const std::string& to);
[[nodiscard]] bool make_new_folder(const std::string& path, std::uint32_t permissions);
[[nodiscard]] bool truncate_file(const std::string& path, std::uint64_t size);
bool set_permissions(const std::string& path, std::uint32_t permissions);
bool set_group(const std::string& path, std::uint32_t group);
bool touch_file(const std::string& path);

/// A rename that fails with `EEXIST` when `to` exists, and has both names for a moment.
[[nodiscard]] bool rename_by_link(const std::string& from, const std::string& to);

/// A new folder that only its owner can enter, in the system's temporary one.
std::string make_temporary_folder();

/// Nothing when the file cannot be opened, or is a FIFO.
std::optional<std::string> read_if_readable(const std::string& path);

/// Throws a fatal error when the file cannot be read, and `too_large` above `limit` bytes.
std::string read_file(const std::string& path, std::size_t limit);

/// Writes a file that only its owner can read, in place.
void write_private_file(const std::string& path, std::string_view bytes);

/// Writes `payload` as one frame. False, with `errno` set, on failure.
[[nodiscard]] bool write_frame(int descriptor, std::string_view payload);

/// Whether the regular file at `path` holds exactly `bytes`.
bool file_holds(const std::string& path, std::string_view bytes);

/// Makes `to` a hard link to `from` or, where there are none, a copy with its mode and time.
void link_or_copy(const std::string& from, const std::string& to);

/// Creates `directory` and those above it, where they are missing and can be made.
void make_folders(const std::string& directory);

std::vector<std::string> names_in(const std::string& directory);

/// Tells the versions apart of a file that is only ever replaced whole. Empty when it is missing.
std::string stamp_of(const std::string& path);

std::string parent_of(const std::string& path);

}  // namespace hashline
