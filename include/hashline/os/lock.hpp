#pragma once

#include <string>

#include "hashline/os/fd.hpp"

namespace hashline {

/// An exclusive `flock` on a directory. It dies with its process and needs no write access.
class Lock {
 public:
  /// Waits its turn. Throws `busy` after 30 seconds.
  explicit Lock(const std::string& directory);

 private:
  Fd directory_;
};

}  // namespace hashline
