#pragma once

#include <unistd.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace hashline {

/// An owned file descriptor.
class Fd {
 public:
  explicit Fd(int descriptor = -1) : descriptor_(descriptor) {}
  Fd(Fd&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Fd& operator=(Fd&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Fd() { close(); }

  int get() const { return descriptor_; }
  explicit operator bool() const { return descriptor_ >= 0; }
  void close() {
    if (descriptor_ >= 0) ::close(std::exchange(descriptor_, -1));
  }

 private:
  int descriptor_;
};

// A caller may hand over streams that do not block, as Node.js does. These wait all the same.

/// Whether `event` is due within `milliseconds`, or at all where that is -1.
bool is_ready(int descriptor, short event, int milliseconds);

/// Like read(2).
ssize_t read_some(int descriptor, std::span<char> buffer);

/// False, with `errno` set, on failure.
[[nodiscard]] bool write_all(int descriptor, std::string_view bytes);

/// Reads to the end, but stops once it has more than `limit` bytes. `name` is for the error.
std::string read_all(int descriptor, std::string_view name, std::size_t limit = SIZE_MAX - 1);

}  // namespace hashline
