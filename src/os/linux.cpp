#include <fcntl.h>
#include <malloc.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "hashline/os/files.hpp"
#include "hashline/os/platform.hpp"
#include "hashline/text/format.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

constexpr const char* kAcl = "system.posix_acl_access";
constexpr const char* kDefaultAcl = "system.posix_acl_default";
using AttributeBuffer = std::array<char, 65536>;

std::optional<std::string> attribute_of(const std::string& path, const char* name) {
  AttributeBuffer value;
  const ssize_t size = lgetxattr(path.c_str(), name, value.data(), value.size());
  if (size < 0) return std::nullopt;
  return std::string(value.data(), static_cast<std::size_t>(size));
}

}  // namespace

bool rename_without_replacing(const std::string& from, const std::string& to) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return true;
  // NFS lacks the flag.
  return errno == EINVAL && rename_by_link(from, to);
}

bool exchange_files(const std::string& one, const std::string& other) {
  return renameat2(AT_FDCWD, one.c_str(), AT_FDCWD, other.c_str(), RENAME_EXCHANGE) == 0;
}

bool on_one_mount(const std::string& folder, const std::string& other) {
  struct statx first {};
  struct statx second {};
  if (statx(AT_FDCWD, folder.c_str(), 0, STATX_MNT_ID, &first) != 0 ||
      statx(AT_FDCWD, other.c_str(), 0, STATX_MNT_ID, &second) != 0) {
    return false;
  }
  return (first.stx_mask & STATX_MNT_ID) != 0 && first.stx_mnt_id == second.stx_mnt_id &&
         first.stx_dev_major == second.stx_dev_major && first.stx_dev_minor == second.stx_dev_minor;
}

Fd hold_file(const std::string& path) {
  return Fd(open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
}

void start_sync(const Fd& file, std::size_t offset, std::size_t size) {
  sync_file_range(file.get(), static_cast<off_t>(offset), static_cast<off_t>(size),
                  SYNC_FILE_RANGE_WRITE);
}

bool finish_sync(const Fd& file) {
  return fdatasync(file.get()) == 0;
}

void copy_attributes(const std::string& like, const Fd& file) {
  fremovexattr(file.get(), kAcl);  // It may have inherited one.
  AttributeBuffer names;
  const ssize_t size = llistxattr(like.c_str(), names.data(), names.size());
  if (size <= 0) return;
  for (const std::string_view name : split({names.data(), static_cast<std::size_t>(size)}, '\0')) {
    const std::string key(name);
    if (const std::optional<std::string> value = attribute_of(like, key.c_str())) {
      fsetxattr(file.get(), key.c_str(), value->data(), value->size(), 0);
    }
  }
}

AccessLists access_lists_of(const std::string& folder) {
  AccessLists lists;
  lists.own = attribute_of(folder, kAcl).value_or("");
  lists.inherited = attribute_of(folder, kDefaultAcl).value_or("");
  return lists;
}

std::array<Fd, 2> make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) ends = {-1, -1};
  return {Fd(ends[0]), Fd(ends[1])};
}

std::optional<ProcessInfo> process_info(std::uint64_t process) {
  const auto status = read_if_readable(formatted("/proc/{}/status", process));
  const auto words = read_if_readable(formatted("/proc/{}/cmdline", process));
  if (!status || !words) return std::nullopt;
  ProcessInfo info;
  for (std::string_view line : split(*status, '\n')) {
    if (take_until(line, '\t') == "PPid:") info.parent = parse_number(line).value_or(0);
  }
  for (const std::string_view word : split(*words, '\0')) info.arguments.emplace_back(word);
  return info;
}

void return_free_memory() {
  malloc_trim(0);
}

}  // namespace hashline
