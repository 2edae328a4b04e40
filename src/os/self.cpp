#include "hashline/os/self.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <initializer_list>

namespace hashline {

std::uint64_t own_process_id() {
  return static_cast<std::uint64_t>(getpid());
}

std::uint64_t parent_process_id() {
  return static_cast<std::uint64_t>(getppid());
}

std::uint32_t own_user() {
  return geteuid();
}

void prepare_process() {
  // Each is opened the wrong way round, so that using it still fails.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace hashline
