#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hashline/git/fd.hpp"

// File-system plumbing. Paths are absolute.

namespace hashline {

/// Without following a final symlink. Nothing when the path does not exist.
std::optional<struct stat> stat_if_exists(const std::string& path);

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

/// False, with `errno` set, on failure; `EEXIST` when `to` exists.
[[nodiscard]] bool rename_without_replacing(const std::string& from, const std::string& to);

/// Gives each of two files the other's name, at one instant. Not every file system can.
[[nodiscard]] bool exchange_files(const std::string& one, const std::string& other);

/// Makes `to` a hard link to `from` or, where there are none, a copy with its mode and time.
void link_or_copy(const std::string& from, const std::string& to);

/// Creates `directory` and those above it, where they are missing and can be made.
void make_folders(const std::string& directory);

std::vector<std::string> names_in(const std::string& directory);

/// Tells the versions apart of a file that is only ever replaced whole. Empty when it is missing.
std::string stamp_of(const std::string& path);

std::string parent_of(const std::string& path);

}  // namespace hashline
