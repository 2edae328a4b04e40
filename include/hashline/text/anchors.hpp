#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hashline/text/lines.hpp"

namespace hashline {

/// A line's name: four to eight hex digits, never all decimal.
struct Anchor {
  std::uint32_t value = 0;
  std::uint32_t width = 0;

  static std::optional<Anchor> parse(std::string_view text);
  std::string shown() const;
  /// Writes the `width` digits to `out`.
  void write(char* out) const {
    for (std::uint32_t digit = 0; digit < width; ++digit) {
      out[digit] = "0123456789abcdef"[(value >> (4 * (width - 1 - digit))) & 0xF];
    }
  }

  bool operator==(const Anchor&) const = default;
  bool operator<(const Anchor& other) const {
    return width != other.width ? width < other.width : value < other.value;
  }
};

/// The anchors of one version: unique, and a pure function of its lines' text.
///
/// They are handed out in rounds. In each, every line still waiting draws a value and keeps it if
/// no other line draws or holds the same. The first draw comes from the line's own text, the next
/// ones from ever more of its neighbours, then also from the nearest unique line above. Lines that
/// even then look alike draw from their place between the nearest named lines. No tie is ever won,
/// so when one of two rivals goes, the other does not inherit its anchor.
class Anchors {
 public:
  explicit Anchors(const Lines& lines);

  Anchor operator[](std::size_t line) const { return {values_[line], width_}; }
  std::size_t size() const { return values_.size(); }
  std::optional<std::size_t> find(Anchor anchor) const;
  /// The lines whose anchor differs from `digits` in exactly one digit.
  std::vector<std::size_t> one_digit_from(Anchor digits) const;

 private:
  std::uint32_t width_;
  std::vector<std::uint32_t> values_;
  // A few look-ups are cheaper as scans; many get an index of the lines by anchor.
  mutable std::size_t scans_ = 0;
  mutable std::vector<std::uint64_t> index_;
};

}  // namespace hashline
