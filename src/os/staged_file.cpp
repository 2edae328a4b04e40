#include "hashline/os/staged_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <tuple>

#include "hashline/os/files.hpp"
#include "hashline/os/platform.hpp"
#include "hashline/text/error.hpp"
#include "hashline/text/limits.hpp"

namespace hashline {
namespace {

/// Only root may give a file away, so this does what it can.
void take_owner(const Fd& file, uid_t user, gid_t group) {
  if (fchown(file.get(), user, group) != 0) {
    std::ignore = fchown(file.get(), static_cast<uid_t>(-1), group);
  }
}

/// As git does it: whoever may read the file may run it.
mode_t with_executable(mode_t mode, std::optional<bool> executable) {
  if (!executable) return mode;
  return *executable ? mode | S_IXUSR | (mode & 0444) >> 2 : mode & ~mode_t{0111};
}

}  // namespace

bool has_own_permissions(const std::string& folder) {
  static const mode_t mask = [] {
    const mode_t current = umask(0077);
    umask(current);
    return current;
  }();
  const std::string above = parent_of(folder);
  const std::optional<FileInfo> status = stat_if_exists(folder);
  const std::optional<FileInfo> parent = stat_if_exists(above);
  if (!status || !parent) return false;
  const AccessLists lists = access_lists_of(folder);
  const std::string inherited = access_lists_of(above).inherited;
  const mode_t group_bit = parent->permissions & S_ISGID;
  const mode_t fresh = inherited.empty() ? 0777 & ~mask : parent->permissions & 0777;
  return status->permissions != (fresh | group_bit) || status->user != geteuid() ||
         status->group != (group_bit != 0 ? parent->group : getegid()) ||
         lists.inherited != inherited || lists.own != inherited;
}

StagedFile::StagedFile(const std::string& staged, std::string destination, std::string_view bytes,
                       const std::string& like, std::uint32_t permissions,
                       std::optional<bool> executable)
    : destination_(std::move(destination)) {
  const std::optional<FileInfo> model = like.empty() ? std::nullopt : stat_if_exists(like);
  file_ = Fd::open(staged, Opening::create_new, model ? 0600 : permissions);
  if (!file_) throw system_failure("write", destination_);
  // The disk starts on each piece at once. That is only a hint: `sync` reports any failure.
  for (std::size_t done = 0; done < bytes.size(); done += kMiB) {
    if (!write_all(file_.get(), bytes.substr(done, kMiB)))
      throw system_failure("write", destination_);
    start_sync(file_, done, kMiB);
  }
  if (model) {
    take_owner(file_, model->user, model->group);
    copy_attributes(like, file_);
    if (!file_.set_permissions(with_executable(model->permissions, executable)) && errno != EPERM) {
      throw system_failure("set the mode of", destination_);
    }
  } else if (const auto folder = stat_if_exists(parent_of(destination_));
             folder && (folder->permissions & S_ISGID) != 0) {
    take_owner(file_, static_cast<uid_t>(-1), folder->group);
  }
}

void StagedFile::sync() const {
  if (!finish_sync(file_)) throw system_failure("write", destination_);
}

}  // namespace hashline
