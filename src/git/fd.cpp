#include "hashline/git/fd.hpp"

#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "hashline/text/error.hpp"
#include "hashline/text/pages.hpp"

namespace hashline {

namespace {

/// After a failed call: whether it is worth making again, which it can then be at once.
bool can_go_on(int descriptor, short event) {
  if (errno != EAGAIN && errno != EINTR) return false;
  is_ready(descriptor, event, -1);
  return true;
}

}  // namespace

bool is_ready(int descriptor, short event, int milliseconds) {
  pollfd wanted{descriptor, event, 0};
  return poll(&wanted, 1, milliseconds) != 0;
}

ssize_t read_some(int descriptor, std::span<char> buffer) {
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
  auto bytes = zeroed<std::string>(
      std::min(sized ? static_cast<std::size_t>(status.st_size) : kFirstGuess, limit) + 1);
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
