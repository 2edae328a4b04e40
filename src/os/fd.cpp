#include "hashline/os/fd.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <thread>

#include "hashline/text/error.hpp"

namespace hashline {

namespace {

bool is_ready(int descriptor, short event, int milliseconds) {
  pollfd wanted{descriptor, event, 0};
  return poll(&wanted, 1, milliseconds) != 0;
}

int flags_for(Opening how) {
  switch (how) {
    case Opening::read:
      return O_RDONLY;
    case Opening::read_at_once:
      return O_RDONLY | O_NONBLOCK;
    case Opening::read_no_symlink:
      return O_RDONLY | O_NONBLOCK | O_NOFOLLOW;
    case Opening::folder:
      return O_RDONLY | O_DIRECTORY;
    case Opening::read_and_write:
      return O_RDWR;
    case Opening::read_and_write_or_create:
      return O_RDWR | O_CREAT;
    case Opening::overwrite:
      return O_WRONLY | O_CREAT;
    case Opening::truncate:
      return O_WRONLY | O_CREAT | O_TRUNC;
    case Opening::append:
      return O_WRONLY | O_CREAT | O_APPEND;
    case Opening::create_new:
      break;
  }
  return O_WRONLY | O_CREAT | O_EXCL;
}

/// After a failed call: whether it is worth making again, which it can then be at once.
bool can_go_on(int descriptor, short event) {
  if (errno != EAGAIN && errno != EINTR) return false;
  is_ready(descriptor, event, -1);
  return true;
}

}  // namespace

Fd Fd::open(const std::string& path, Opening how, std::uint32_t permissions) {
  return Fd(::open(path.c_str(), flags_for(how) | O_CLOEXEC, permissions));
}

Fd Fd::open_below(const std::string& path, Opening how) const {
  return Fd(openat(descriptor_, path.c_str(), flags_for(how) | O_CLOEXEC, 0600));
}

void Fd::close() {
  if (descriptor_ >= 0) ::close(std::exchange(descriptor_, -1));
}

bool Fd::seek(std::size_t offset) const {
  return lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) >= 0;
}

bool Fd::resize(std::size_t size) const {
  return ftruncate(descriptor_, static_cast<off_t>(size)) == 0;
}

bool Fd::set_permissions(std::uint32_t permissions) const {
  return fchmod(descriptor_, permissions) == 0;
}

std::size_t Fd::size() const {
  struct stat status {};
  const bool sized = fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
  return sized ? static_cast<std::size_t>(status.st_size) : 0;
}

bool is_terminal(int descriptor) {
  return isatty(descriptor) != 0;
}

bool has_input(int descriptor, int milliseconds) {
  return is_ready(descriptor, POLLIN, milliseconds);
}

std::size_t bytes_abandoned_in(int descriptor) {
  using namespace std::chrono_literals;
  struct stat status {};
  if (fstat(descriptor, &status) != 0 || !S_ISFIFO(status.st_mode)) return 0;
  const auto deadline = std::chrono::steady_clock::now() + 20ms;
  while (true) {
    // Asked for no event, poll reports only that the reader has gone.
    const bool gone = is_ready(descriptor, 0, 0);
    int unread = 0;
    if (ioctl(descriptor, FIONREAD, &unread) != 0) return 0;
    if (gone) return static_cast<std::size_t>(unread);
    if (unread == 0 || std::chrono::steady_clock::now() > deadline) return 0;
    std::this_thread::yield();
  }
}

std::ptrdiff_t read_some(int descriptor, std::span<char> buffer) {
  while (true) {
    const ssize_t got = ::read(descriptor, buffer.data(), buffer.size());
    if (got >= 0 || !can_go_on(descriptor, POLLIN)) return got;
  }
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && !can_go_on(descriptor, POLLOUT)) return false;
    bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
  }
  return true;
}

std::string read_all(int descriptor, std::string_view name, std::size_t limit) {
  constexpr std::size_t kFirstGuess = 4096;
  struct stat status {};
  const bool sized = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
  std::string bytes(
      std::min(sized ? static_cast<std::size_t>(status.st_size) : kFirstGuess, limit) + 1, '\0');
  std::size_t size = 0;
  while (size <= limit) {
    if (size == bytes.size()) bytes.resize(std::min(2 * size, limit + 1));
    const ssize_t got = read_some(descriptor, std::span(bytes).subspan(size));
    if (got == 0) break;
    if (got < 0) throw system_failure("read", name);
    size += static_cast<std::size_t>(got);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace hashline
