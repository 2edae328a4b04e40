#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "hashline/patch/seen_lines.hpp"

namespace hashline {

/// Whether `line` starts like a row with an anchor, or like a header.
bool looks_like_row(std::string_view line);

/// Tells new content that carries a row prefix or a header really shown for a file.
class EchoDetector {
 public:
  /// `version` and `shown` must outlive the detector.
  EchoDetector(const Version& version, const SeenLines& shown, std::string_view path);

  /// The prefix or header that `line` starts with, if it was shown.
  std::optional<std::string> echoed_in(std::string_view line) const;

  /// Throws `EditError` with `echoed_anchor` when `content`, meant for `span`, has an echo.
  void check(const LineList& content, LineSpan span, std::size_t index) const;

 private:
  bool was_shown(Anchor anchor) const;
  bool echoes_numbers(const LineList& content, LineSpan span) const;

  const Version& version_;
  const SeenLines& shown_;
  std::string file_name_;
};

}  // namespace hashline
