#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

// Open files and streams. A function that returns false, or an empty `Fd`, has set `errno`.

namespace hashline {

inline constexpr int kStandardInput = 0;
inline constexpr int kStandardOutput = 1;
inline constexpr int kStandardError = 2;

enum class Opening {
  read,
  /// Never waits for a FIFO's writer.
  read_at_once,
  /// Likewise, and fails with `ELOOP` on a symlink.
  read_no_symlink,
  folder,
  read_and_write,
  // Those below create a file that is missing.
  read_and_write_or_create,
  /// From the start, and leaves what lies past the end of the new bytes.
  overwrite,
  truncate,
  append,
  /// Fails with `EEXIST` where there is a file.
  create_new,
};

/// An owned file descriptor, which child processes do not inherit.
class Fd {
 public:
  explicit Fd(int descriptor = -1) : descriptor_(descriptor) {}
  /// The umask applies to `permissions`.
  static Fd open(const std::string& path, Opening how, std::uint32_t permissions = 0600);
  /// Opens `path` from this folder.
  Fd open_below(const std::string& path, Opening how) const;

  Fd(Fd&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Fd& operator=(Fd&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Fd() { close(); }

  int get() const { return descriptor_; }
  explicit operator bool() const { return descriptor_ >= 0; }
  void close();

  [[nodiscard]] bool seek(std::size_t offset) const;
  [[nodiscard]] bool resize(std::size_t size) const;
  bool set_permissions(std::uint32_t permissions) const;
  /// 0 for anything but a regular file.
  std::size_t size() const;

 private:
  int descriptor_;
};

bool is_terminal(int descriptor);

// A caller may hand over streams that do not block, as Node.js does. These wait all the same.

/// Whether there is input, or its end, within `milliseconds`.
bool has_input(int descriptor, int milliseconds);

/// Like read(2).
std::ptrdiff_t read_some(int descriptor, std::span<char> buffer);

[[nodiscard]] bool write_all(int descriptor, std::string_view bytes);

/// Reads to the end, but stops once it has more than `limit` bytes. `name` is for the error.
std::string read_all(int descriptor, std::string_view name, std::size_t limit = SIZE_MAX - 1);

/// How many bytes the reader of a pipe has left in it for good. This waits a moment for the reader
/// to take them or to leave, and gives 0 for one that does neither.
std::size_t bytes_abandoned_in(int descriptor);

}  // namespace hashline
