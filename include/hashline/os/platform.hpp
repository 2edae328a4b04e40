#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hashline/os/fd.hpp"

// What only Linux can do, or can do better. linux.cpp has these, and portable.cpp has their twins
// in POSIX alone. A function that returns false has set `errno`.

namespace hashline {

/// Fails with `EEXIST` when `to` exists.
[[nodiscard]] bool rename_without_replacing(const std::string& from, const std::string& to);

/// Gives each of two files the other's name, at one instant. Not every file system can.
[[nodiscard]] bool exchange_files(const std::string& one, const std::string& other);

/// Whether a file can be renamed from one existing folder to the other.
bool on_one_mount(const std::string& folder, const std::string& other);

/// Keeps a file's blocks from being freed, whatever its permissions. It cannot be read.
Fd hold_file(const std::string& path);

/// A hint to start writing these bytes to the disk.
void start_sync(const Fd& file, std::size_t offset, std::size_t size);
/// Waits until the disk has the file's content.
[[nodiscard]] bool finish_sync(const Fd& file);

/// Gives `file` the extended attributes of the file `like`, with its access list and no other.
void copy_attributes(const std::string& like, const Fd& file);

struct AccessLists {
  std::string own;
  /// What new files and folders inherit.
  std::string inherited;
};
/// Each is empty where there is none.
AccessLists access_lists_of(const std::string& folder);

/// Its read and its write end; empty ones on failure.
std::array<Fd, 2> make_pipe();

struct ProcessInfo {
  std::uint64_t parent = 0;
  std::vector<std::string> arguments;
};
/// Nothing where there is no such process.
std::optional<ProcessInfo> process_info(std::uint64_t process);

/// A hint to the allocator.
void return_free_memory();

}  // namespace hashline
