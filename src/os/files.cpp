#include "hashline/os/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "hashline/text/error.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/packing.hpp"
#include "hashline/text/quote.hpp"

namespace hashline {

namespace fs = std::filesystem;

std::optional<FileInfo> stat_if_exists(const std::string& path) {
  using Kind = FileInfo::Kind;
  constexpr std::int64_t kNanoseconds = 1'000'000'000;
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) {
    if (errno == ENOENT || errno == ENOTDIR) return std::nullopt;
    throw system_failure("look at", path);
  }
  return FileInfo{.kind = S_ISREG(status.st_mode)   ? Kind::file
                          : S_ISDIR(status.st_mode) ? Kind::folder
                          : S_ISLNK(status.st_mode) ? Kind::symlink
                                                    : Kind::other,
                  .permissions = status.st_mode & 07777U,
                  .size = static_cast<std::size_t>(status.st_size),
                  .links = status.st_nlink,
                  .user = status.st_uid,
                  .group = status.st_gid,
                  .inode = status.st_ino,
                  .modified = status.st_mtim.tv_sec * kNanoseconds + status.st_mtim.tv_nsec};
}

bool can_reach(const std::string& path) {
  return access(path.c_str(), F_OK) == 0;
}

bool can_write(const std::string& path) {
  return access(path.c_str(), W_OK) == 0;
}

bool can_run(const std::string& path) {
  return access(path.c_str(), X_OK) == 0;
}

bool remove_file(const std::string& path) {
  return unlink(path.c_str()) == 0;
}

bool remove_empty_folder(const std::string& path) {
  return rmdir(path.c_str()) == 0;
}

bool rename_file(const std::string& from, const std::string& to) {
  return std::rename(from.c_str(), to.c_str()) == 0;
}

bool make_new_folder(const std::string& path, std::uint32_t permissions) {
  return mkdir(path.c_str(), permissions) == 0;
}

bool truncate_file(const std::string& path, std::uint64_t size) {
  return truncate(path.c_str(), static_cast<off_t>(size)) == 0;
}

bool set_permissions(const std::string& path, std::uint32_t permissions) {
  return chmod(path.c_str(), permissions) == 0;
}

bool set_group(const std::string& path, std::uint32_t group) {
  return chown(path.c_str(), static_cast<uid_t>(-1), group) == 0;
}

bool touch_file(const std::string& path) {
  return utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0;
}

bool rename_by_link(const std::string& from, const std::string& to) {
  return link(from.c_str(), to.c_str()) == 0 && remove_file(from);
}

std::string make_temporary_folder() {
  std::error_code failure;
  std::string folder = fs::temp_directory_path(failure) / "git-hashline-XXXXXX";
  errno = failure.value();
  if (failure || mkdtemp(folder.data()) == nullptr) {
    throw system_failure("create", "a temporary folder");
  }
  return folder;
}

std::optional<std::string> read_if_readable(const std::string& path) {
  const Fd file = Fd::open(path, Opening::read_at_once);
  if (!file || !file.seek(0)) return std::nullopt;
  return read_all(file.get(), path);
}

std::string read_file(const std::string& path, std::size_t limit) {
  const Fd file = Fd::open(path, Opening::read);
  if (!file) throw system_failure("open", path);
  const bool fits = file.size() <= limit;
  std::string bytes = fits ? read_all(file.get(), path, limit) : "";
  if (!fits || bytes.size() > limit) {
    throw Error(Code::too_large,
                formatted("{} is larger than {} MiB", in_quotes(path), limit / kMiB));
  }
  return bytes;
}

void write_private_file(const std::string& path, std::string_view bytes) {
  const Fd file = Fd::open(path, Opening::truncate);
  if (!file || !write_all(file.get(), bytes)) throw system_failure("write", path);
}

bool write_frame(int descriptor, std::string_view payload) {
  // A second write costs less than a copy only from about this size.
  constexpr std::size_t kLargestCopy = std::size_t{32} * 1024;
  std::string header = frame_header(payload);
  if (payload.size() <= kLargestCopy) return write_all(descriptor, header.append(payload));
  return write_all(descriptor, header) && write_all(descriptor, payload);
}

bool file_holds(const std::string& path, std::string_view bytes) {
  const Fd file = Fd::open(path, Opening::read_no_symlink);
  std::array<char, 65536> buffer;
  while (file) {
    const ssize_t got = read(file.get(), buffer.data(), buffer.size());
    if (got <= 0) return got == 0 && bytes.empty();
    if (!bytes.starts_with({buffer.data(), static_cast<std::size_t>(got)})) break;
    bytes.remove_prefix(static_cast<std::size_t>(got));
  }
  return false;
}

void link_or_copy(const std::string& from, const std::string& to) {
  // Linux says that the file is missing when it is replaced during the call.
  constexpr int kAttempts = 10;
  int attempt = 0;
  do {
    if (link(from.c_str(), to.c_str()) == 0) return;
  } while (errno == ENOENT && ++attempt < kAttempts);
  if (errno != EPERM && errno != EXDEV && errno != EMLINK && errno != EOPNOTSUPP) {
    throw system_failure("create", to);
  }
  std::error_code failure;
  if (fs::copy_file(from, to, failure)) fs::last_write_time(to, fs::last_write_time(from), failure);
  errno = failure.value();
  if (failure) throw system_failure("create", to);
}

void make_folders(const std::string& directory) {
  std::error_code told_by_first_use;
  fs::create_directories(directory, told_by_first_use);
}

std::vector<std::string> names_in(const std::string& directory) {
  std::vector<std::string> names;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, missing)) {
    names.push_back(entry.path().filename());
  }
  return names;
}

std::string stamp_of(const std::string& path) {
  const std::optional<FileInfo> status = stat_if_exists(path);
  if (!status) return {};
  return formatted("{} {} {}", status->inode, status->size, status->modified);
}

std::string parent_of(const std::string& path) {
  return path.substr(0, path.rfind('/'));
}

}  // namespace hashline
