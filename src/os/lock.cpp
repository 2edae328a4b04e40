#include "hashline/os/lock.hpp"

#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <thread>

#include "hashline/text/error.hpp"

namespace hashline {

Lock::Lock(const std::string& directory) : directory_(Fd::open(directory, Opening::folder)) {
  using namespace std::chrono_literals;
  if (!directory_) throw system_failure("open", directory);
  const auto deadline = std::chrono::steady_clock::now() + 30s;
  for (auto pause = 100us; flock(directory_.get(), LOCK_EX | LOCK_NB) != 0;
       pause = std::min(2 * pause, 3200us)) {
    if (errno != EWOULDBLOCK && errno != EINTR) throw system_failure("lock", directory);
    if (std::chrono::steady_clock::now() > deadline) {
      throw Error(Code::busy, "another git hashline command has held this worktree for 30 seconds",
                  "try again");
    }
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace hashline
