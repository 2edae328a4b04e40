#include "hashline/store/files.hpp"

#include <fcntl.h>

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

std::optional<struct stat> stat_if_exists(const std::string& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) == 0) return status;
  if (errno == ENOENT || errno == ENOTDIR) return std::nullopt;
  throw system_failure("look at", path);
}

std::optional<std::string> read_if_readable(const std::string& path) {
  const Fd file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file || lseek(file.get(), 0, SEEK_CUR) < 0) return std::nullopt;
  return read_all(file.get(), path);
}

std::string read_file(const std::string& path, std::size_t limit) {
  const Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) throw system_failure("open", path);
  const bool fits = static_cast<std::size_t>(status.st_size) <= limit;
  std::string bytes = fits ? read_all(file.get(), path, limit) : "";
  if (!fits || bytes.size() > limit) {
    throw Error(Code::too_large,
                formatted("{} is larger than {} MiB", in_quotes(path), limit / kMiB));
  }
  return bytes;
}

void write_private_file(const std::string& path, std::string_view bytes) {
  const Fd file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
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
  const Fd file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC));
  std::array<char, 65536> buffer;
  while (file) {
    const ssize_t got = read(file.get(), buffer.data(), buffer.size());
    if (got <= 0) return got == 0 && bytes.empty();
    if (!bytes.starts_with({buffer.data(), static_cast<std::size_t>(got)})) break;
    bytes.remove_prefix(static_cast<std::size_t>(got));
  }
  return false;
}

bool rename_without_replacing(const std::string& from, const std::string& to) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return true;
  // NFS lacks the flag.
  return errno == EINVAL && link(from.c_str(), to.c_str()) == 0 && unlink(from.c_str()) == 0;
}

bool exchange_files(const std::string& one, const std::string& other) {
  return renameat2(AT_FDCWD, one.c_str(), AT_FDCWD, other.c_str(), RENAME_EXCHANGE) == 0;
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
  const std::optional<struct stat> status = stat_if_exists(path);
  if (!status) return {};
  return formatted("{} {} {}.{}", status->st_ino, status->st_size, status->st_mtim.tv_sec,
                   status->st_mtim.tv_nsec);
}

std::string parent_of(const std::string& path) {
  return path.substr(0, path.rfind('/'));
}

}  // namespace hashline
