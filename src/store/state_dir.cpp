#include "hashline/store/state_dir.hpp"

#include <fcntl.h>

#include <cerrno>
#include <filesystem>

#include "hashline/store/files.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

constexpr mode_t kSharedFolder = S_ISGID | 0770;
constexpr mode_t kSharedFile = 0660;

/// The values are git's: a word, a boolean, 1 or 2, or an octal mode.
bool group_may_write(const Config& config) {
  const std::string value = to_lower(config.get("core.sharedrepository").value_or("umask"));
  if (const auto mode = parse_number(value, 8))
    return *mode == 1 || *mode == 2 || (*mode & S_IWGRP) != 0;
  return value != "umask" && value != "false" && value != "no" && value != "off" && !value.empty();
}

}  // namespace

StateDir::StateDir(const Repository& repository)
    : path_(repository.git_dir() + "/hashline/"),
      shared_(group_may_write(repository.config())),
      writable_(access(path_.c_str(), W_OK) == 0) {
  if (writable_ && shared_) share_what_is_there();
  if (writable_) return;
  // A full disk is no reason to edit without a record. It is reported when a record is due.
  writable_ = make_one_folder(path_) ? access(path_.c_str(), W_OK) == 0
                                     : errno == ENOSPC || errno == EDQUOT;
}

/// The repository may have been shared after the folder was made.
void StateDir::share_what_is_there() const {
  namespace fs = std::filesystem;
  const std::optional<struct stat> status = stat_if_exists(path_);
  if (!status || (status->st_mode & S_IWGRP) != 0 || status->st_uid != geteuid()) return;
  const gid_t group = stat_if_exists(path_ + "..").value_or(*status).st_gid;
  const auto share = [group](const fs::path& path, bool is_folder) {
    if (chown(path.c_str(), static_cast<uid_t>(-1), group) != 0) return;
    chmod(path.c_str(), is_folder ? kSharedFolder : kSharedFile);
  };
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path_, unreadable)) {
    if (!entry.is_symlink()) share(entry.path(), entry.is_directory());
  }
  share(path_, true);
}

void StateDir::check_access() const {
  if (writable_ || access(parent_of(parent_of(path_)).c_str(), W_OK) != 0) return;
  if (access(path_.c_str(), W_OK) == 0 || errno != EACCES) return;
  throw Error(Code::fatal, system_failure("record the edit in", path_).what(),
              "set core.sharedRepository, and have its owner run 'git hashline log' once");
}

Fd StateDir::open_file(const std::string& path, int flags) const {
  Fd file(open(path.c_str(), flags | O_CREAT | O_CLOEXEC, 0600));
  if (file && shared_) fchmod(file.get(), kSharedFile);
  return file;
}

std::string StateDir::path(std::string_view name) const {
  return path_ + std::string(name);
}

/// Another process may make it first.
bool StateDir::make_one_folder(const std::string& path) const {
  if (mkdir(path.c_str(), 0700) != 0) return errno == EEXIST;
  if (shared_) chmod(path.c_str(), kSharedFolder);
  return true;
}

bool StateDir::make_folder(std::string_view name) const {
  return make_one_folder(path(name)) ||
         (errno == ENOENT && make_one_folder(path_) && make_one_folder(path(name)));
}

std::string StateDir::folder(std::string_view name) const {
  if (!make_folder(name)) throw system_failure("create", path(name));
  return path(name);
}

}  // namespace hashline
