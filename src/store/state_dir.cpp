#include "hashline/store/state_dir.hpp"

#include <cerrno>
#include <filesystem>

#include "hashline/os/files.hpp"
#include "hashline/os/self.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

constexpr std::uint32_t kGroupWrites = 0020;
/// With the set-group-ID bit.
constexpr std::uint32_t kSharedFolder = 02770;
constexpr std::uint32_t kSharedFile = 0660;

/// The values are git's: a word, a boolean, 1 or 2, or an octal mode.
bool group_may_write(const Config& config) {
  const std::string value = to_lower(config.get("core.sharedrepository").value_or("umask"));
  if (const auto mode = parse_number(value, 8))
    return *mode == 1 || *mode == 2 || (*mode & kGroupWrites) != 0;
  return value != "umask" && value != "false" && value != "no" && value != "off" && !value.empty();
}

}  // namespace

StateDir::StateDir(const Repository& repository)
    : path_(repository.git_dir() + "/hashline/"),
      shared_(group_may_write(repository.config())),
      writable_(can_write(path_)) {
  if (writable_ && shared_) share_what_is_there();
  if (writable_) return;
  // A full disk is no reason to edit without a record. It is reported when a record is due.
  writable_ = make_one_folder(path_) ? can_write(path_) : errno == ENOSPC || errno == EDQUOT;
}

/// The repository may have been shared after the folder was made.
void StateDir::share_what_is_there() const {
  namespace fs = std::filesystem;
  const std::optional<FileInfo> status = stat_if_exists(path_);
  if (!status || (status->permissions & kGroupWrites) != 0 || status->user != own_user()) return;
  const std::uint32_t group = stat_if_exists(path_ + "..").value_or(*status).group;
  const auto share = [group](const fs::path& path, bool is_folder) {
    if (set_group(path, group)) set_permissions(path, is_folder ? kSharedFolder : kSharedFile);
  };
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path_, unreadable)) {
    if (!entry.is_symlink()) share(entry.path(), entry.is_directory());
  }
  share(path_, true);
}

void StateDir::check_access() const {
  if (writable_ || !can_write(parent_of(parent_of(path_)))) return;
  if (can_write(path_) || errno != EACCES) return;
  throw Error(Code::fatal, system_failure("record the edit in", path_).what(),
              "set core.sharedRepository, and have its owner run 'git hashline log' once");
}

Fd StateDir::open_file(const std::string& path, Opening how) const {
  Fd file = Fd::open(path, how);
  if (file && shared_) file.set_permissions(kSharedFile);
  return file;
}

void StateDir::append(const std::string& path, std::string_view bytes) const {
  Fd file = open_file(path, Opening::append);
  if (!file && errno == ENOENT) {
    for (std::size_t end = path_.size() - 1; end != path.npos; end = path.find('/', end + 1)) {
      make_one_folder(path.substr(0, end));
    }
    file = open_file(path, Opening::append);
  }
  if (!file || !write_all(file.get(), bytes)) throw system_failure("write", path);
}

void StateDir::replace(const std::string& path, std::string_view bytes) const {
  const std::string draft = path_ + "draft";
  remove_file(draft);
  try {
    append(draft, bytes);
    if (!rename_file(draft, path)) throw system_failure("replace", path);
  } catch (const Error&) {
    remove_file(draft);
    throw;
  }
}

std::string StateDir::read(const std::string& path) {
  std::optional<std::string> bytes = read_if_readable(path);
  if (!bytes && errno != ENOENT && errno != ENOTDIR) throw system_failure("read", path);
  return std::move(bytes).value_or("");
}

std::string StateDir::path(std::string_view name) const {
  return path_ + std::string(name);
}

/// Another process may make it first.
bool StateDir::make_one_folder(const std::string& path) const {
  if (!make_new_folder(path, 0700)) return errno == EEXIST;
  if (shared_) set_permissions(path, kSharedFolder);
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
