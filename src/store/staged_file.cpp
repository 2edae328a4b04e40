#include "staged_file.hpp"

#include <fcntl.h>
#include <sys/xattr.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "hashline/store/files.hpp"
#include "hashline/text/error.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

/// Only root may give a file away, so this does what it can.
void take_owner(const Fd& file, uid_t user, gid_t group) {
  if (fchown(file.get(), user, group) != 0) {
    std::ignore = fchown(file.get(), static_cast<uid_t>(-1), group);
  }
}

constexpr const char* kAcl = "system.posix_acl_access";
constexpr const char* kDefaultAcl = "system.posix_acl_default";

/// Empty where there is none.
std::string attribute_of(const std::string& path, const char* name) {
  std::array<char, 65536> value;
  const ssize_t size = lgetxattr(path.c_str(), name, value.data(), value.size());
  return {value.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

/// As git does it: whoever may read the file may run it.
mode_t with_executable(mode_t mode, std::optional<bool> executable) {
  if (!executable) return mode;
  return *executable ? mode | S_IXUSR | (mode & 0444) >> 2 : mode & ~mode_t{0111};
}

/// These hold access lists and security labels.
void take_attributes(const Fd& file, const std::string& like) {
  fremovexattr(file.get(), kAcl);  // It may have inherited one.
  std::array<char, 65536> names;
  std::array<char, 65536> value;
  const ssize_t size = llistxattr(like.c_str(), names.data(), names.size());
  if (size <= 0) return;
  for (const std::string_view name : split({names.data(), static_cast<std::size_t>(size)}, '\0')) {
    const std::string key(name);
    const ssize_t length = lgetxattr(like.c_str(), key.c_str(), value.data(), value.size());
    if (length >= 0) {
      fsetxattr(file.get(), key.c_str(), value.data(), static_cast<std::size_t>(length), 0);
    }
  }
}

}  // namespace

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

bool has_default_acl(const std::string& folder) {
  return getxattr(folder.c_str(), kDefaultAcl, nullptr, 0) > 0;
}

bool has_own_permissions(const std::string& folder) {
  static const mode_t mask = [] {
    const mode_t current = umask(0077);
    umask(current);
    return current;
  }();
  const std::string above = parent_of(folder);
  const std::optional<struct stat> status = stat_if_exists(folder);
  const std::optional<struct stat> parent = stat_if_exists(above);
  if (!status || !parent) return false;
  const bool inherits_group = (parent->st_mode & S_ISGID) != 0;
  const mode_t fresh = has_default_acl(above) ? parent->st_mode & 0777 : 0777 & ~mask;
  return (status->st_mode & 07777) != (fresh | (parent->st_mode & S_ISGID)) ||
         status->st_uid != geteuid() ||
         status->st_gid != (inherits_group ? parent->st_gid : getegid()) ||
         attribute_of(folder, kDefaultAcl) != attribute_of(above, kDefaultAcl) ||
         attribute_of(folder, kAcl) != attribute_of(above, kDefaultAcl);
}

StagedFile::StagedFile(const std::string& staged, std::string destination, std::string_view bytes,
                       const std::string& like, mode_t permissions, std::optional<bool> executable)
    : destination_(std::move(destination)) {
  const std::optional<struct stat> model = like.empty() ? std::nullopt : stat_if_exists(like);
  file_ =
      Fd(open(staged.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, model ? 0600 : permissions));
  if (!file_) throw system_failure("write", destination_);
  // The disk starts on each piece at once. That is only a hint: `sync` reports any failure.
  for (std::size_t done = 0; done < bytes.size(); done += kMiB) {
    if (!write_all(file_.get(), bytes.substr(done, kMiB)))
      throw system_failure("write", destination_);
    sync_file_range(file_.get(), static_cast<off_t>(done), kMiB, SYNC_FILE_RANGE_WRITE);
  }
  if (model) {
    take_owner(file_, model->st_uid, model->st_gid);
    take_attributes(file_, like);
    if (fchmod(file_.get(), with_executable(model->st_mode & 07777, executable)) != 0 &&
        errno != EPERM) {
      throw system_failure("set the mode of", destination_);
    }
  } else if (const auto folder = stat_if_exists(parent_of(destination_));
             folder && (folder->st_mode & S_ISGID) != 0) {
    take_owner(file_, static_cast<uid_t>(-1), folder->st_gid);
  }
}

void StagedFile::sync() const {
  if (fdatasync(file_.get()) != 0) throw system_failure("write", destination_);
}

}  // namespace hashline
