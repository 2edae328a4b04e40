#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace hashline {

/// Takes text as it is made, so that a large answer is never held whole.
using Sink = std::function<void(std::string_view)>;

/// How text is dressed for where it goes.
struct Style {
  /// A terminal would obey control characters in a file's text, so there they are escaped.
  bool terminal = false;
  bool colour = false;
  /// Whether rows with control characters get escapes elsewhere too, so that those are noticed.
  bool marks_controls = false;
  /// A row is cut after this many bytes, with a mark that says so.
  std::size_t longest_row = SIZE_MAX;

  enum class Colour { bold, red, green, yellow, cyan };
  std::string paint(Colour wanted, std::string_view text) const;
  /// Users' text, which may have several lines.
  std::string plain(std::string_view text) const;
};

/// Each line of `text` behind `margin`, with a final newline.
std::string indented(std::string_view text, std::string_view margin);

}  // namespace hashline
