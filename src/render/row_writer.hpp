#pragma once

#include <utility>

#include "hashline/render/output.hpp"
#include "hashline/workspace/results.hpp"

namespace hashline {

/// `text`, or its first `longest` bytes and a mark.
std::string clipped(std::string_view text, std::size_t longest);
/// `style`, with rows clipped at `longest_row` at the latest.
Style clipping(Style style, std::size_t longest_row);
/// For the rows of answers and refusals, which are there to be recognised and not to be copied.
Style in_passing(const Style& style);

std::string header_of(const Excerpt& excerpt, const Style& style);

/// Gathers rows into pieces large enough to be worth a system call.
class RowWriter {
 public:
  RowWriter(const Excerpt& excerpt, const Style& style, const Sink& sink);

  void write(LineSpan span);

 private:
  static constexpr std::size_t kPieceSize = std::size_t{64} * 1024;

  bool is_escaped(std::string_view text) const;
  void write_apart(std::string_view text);

  void flush() { sink_({buffer_.data(), std::exchange(used_, 0)}); }

  const Lines& lines_;
  const Anchors* anchors_;
  RowFormat format_;
  const Style& style_;
  const Sink& sink_;
  std::string buffer_;
  std::size_t used_ = 0;
};

}  // namespace hashline
