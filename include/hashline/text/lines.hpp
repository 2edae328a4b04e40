#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hashline/text/line_list.hpp"

namespace hashline {

inline constexpr std::string_view kUtf8Bom = "\xEF\xBB\xBF";

/// Lines `begin` up to but not including `end`, counted from 0. An empty span is the gap before
/// line `begin`. Only requests and answers count from 1.
struct LineSpan {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool contains(std::size_t line) const { return begin <= line && line < end; }
  bool operator==(const LineSpan&) const = default;
};

/// An index of the lines in a text of less than 4 GiB, which must outlive it.
///
/// A line ends at LF and nowhere else. A leading BOM is in no line, and a final LF opens none.
class Lines {
 public:
  explicit Lines(std::string_view bytes);

  std::string_view bytes() const { return bytes_; }
  std::size_t size() const { return starts_.size() - 1; }
  bool empty() const { return size() == 0; }
  LineSpan all() const { return {0, size()}; }

  /// Where `line` starts in the bytes; `offset(size())` is their end.
  std::size_t offset(std::size_t line) const { return starts_[line]; }
  /// The line that holds byte `position`, or `size()` for the end of the bytes.
  std::size_t line_at(std::size_t position) const;

  /// The bytes of `span`, line ends included.
  std::string_view raw(LineSpan span) const {
    return {bytes_.data() + offset(span.begin), offset(span.end) - offset(span.begin)};
  }
  /// The line as it is shown: without its LF or CRLF.
  std::string_view text(std::size_t line) const {
    std::string_view shown = raw({line, line + 1});
    if (shown.back() != '\n') return shown;
    shown.remove_suffix(shown.size() > 1 && shown[shown.size() - 2] == '\r' ? 2 : 1);
    return shown;
  }
  /// Copies of the lines in `span`, as they are shown.
  LineList texts(LineSpan span) const;
  /// LF, CRLF, or nothing for a last line that has no end.
  std::string_view line_end(std::size_t line) const {
    return raw({line, line + 1}).substr(text(line).size());
  }
  bool lacks_final_newline() const { return !empty() && bytes_.back() != '\n'; }

 private:
  std::string_view bytes_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace hashline
