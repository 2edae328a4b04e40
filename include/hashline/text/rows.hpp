#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "hashline/text/anchors.hpp"
#include "hashline/text/object_id.hpp"

// The syntax of what `read` prints.

namespace hashline {

inline constexpr std::string_view kHeaderMark = "¶";
inline constexpr std::string_view kRowBar = "│";

/// Ends a row that is too long to be shown whole, after `[... ` and a number.
inline constexpr std::string_view kClipMarkEnd = " more bytes clipped]";

enum class RowFormat {
  hash,       ///< `1d2e│text`
  line_hash,  ///< `2#1d2e:text`
  line,       ///< `2:text`
};

std::optional<RowFormat> parse_row_format(std::string_view name);

/// A line, by its number counted from 1, its anchor, or both.
struct Position {
  std::optional<std::size_t> number;
  std::optional<Anchor> anchor;
  /// The row's text, where that came along.
  std::optional<std::string> text;
  /// Whether it came as a string, in which a number may be an anchor with a wrong digit.
  bool quoted = false;

  std::string shown() const;
};

/// Reads `1d2e`, `2#1d2e` or `2`, alone or as the start of a row. `0123` is none of them.
std::optional<Position> parse_position(std::string_view text);

/// "line 2" or "lines 2-5", for a span that is not empty.
std::string lines_named(LineSpan span);

inline constexpr std::size_t kLongestRowPrefix = 32;

/// Writes what precedes a row's text to `out` and returns its end. `line` counts from 0.
char* write_row_prefix(char* out, RowFormat format, std::size_t line, Anchor anchor);

struct Header {
  std::string path;
  std::optional<Tag> tag;
};

/// `¶PATH#TAG`.
std::string header_line(std::string_view path, const Tag& tag);

/// Reads a header whose mark and tag may each be missing.
Header parse_header(std::string_view text);

}  // namespace hashline
