#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hashline/text/lines.hpp"
#include "hashline/text/object_id.hpp"

// The fields of all binary formats. A number is LEB128; a string is its length, then its bytes.

namespace hashline {

class Packer {
 public:
  Packer& number(std::uint64_t value);
  Packer& string(std::string_view bytes);
  /// Its first line, then its size.
  Packer& span(LineSpan lines) { return number(lines.begin).number(lines.size()); }
  /// As a string of hex digits.
  Packer& id(const ObjectId& value) { return string(value.hex()); }

  void reserve(std::size_t size) { bytes_.reserve(size); }
  const std::string& bytes() const { return bytes_; }
  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

/// Reads what a `Packer` wrote. Malformed input is a fatal error.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  std::uint64_t number();
  bool flag() { return number() != 0; }
  /// A number of items, each of which takes at least a byte.
  std::size_t count();
  std::string_view string();
  LineSpan span();
  ObjectId id();
  bool done() const { return rest_.empty(); }

 private:
  std::string_view rest_;
};

/// Starts every frame. Text files hold no NUL, so none can pass for a frame.
inline constexpr std::string_view kFrameMark{"\0HL\0", 4};

/// What precedes `payload` in a frame: the mark, the payload's size (4 bytes) and its XXH3
/// (8 bytes), both with the low byte first.
std::string frame_header(std::string_view payload);
inline constexpr std::size_t kFrameHeaderSize = 16;
inline std::string framed(std::string_view payload) {
  return frame_header(payload).append(payload);
}

/// The payload of the frame that `bytes` start with; nothing when it is cut or damaged.
std::optional<std::string_view> frame_payload(std::string_view bytes);

struct Frames {
  std::vector<std::string_view> payloads;
  /// How many stretches between them are no frames.
  std::size_t damaged = 0;
};

/// The intact frames in `bytes`, in order.
Frames frames_in(std::string_view bytes);

}  // namespace hashline
