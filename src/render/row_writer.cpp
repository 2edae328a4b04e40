#include "row_writer.hpp"

#include <algorithm>

#include "hashline/text/quote.hpp"
#include "hashline/workspace/page.hpp"

#include "hashline/text/format.hpp"

namespace hashline {

std::string clipped(std::string_view text, std::size_t longest) {
  if (text.size() <= longest) return std::string(text);
  while (longest > 0 && (text[longest] & 0xC0) == 0x80) --longest;
  return formatted("{}[... {}{}", text.substr(0, longest), text.size() - longest, kClipMarkEnd);
}

Style clipping(Style style, std::size_t longest_row) {
  style.longest_row = std::min(style.longest_row, longest_row);
  return style;
}

Style in_passing(const Style& style) {
  Style passing = clipping(style, kLongestRowInPassing);
  passing.marks_controls = true;
  return passing;
}

std::string header_of(const Excerpt& excerpt, const Style& style) {
  return style.paint(Style::Colour::bold,
                     header_line(excerpt.file.shown, Tag(excerpt.version->id()))) +
         '\n';
}

RowWriter::RowWriter(const Excerpt& excerpt, const Style& style, const Sink& sink)
    : lines_(excerpt.version->lines()),
      anchors_(excerpt.format == RowFormat::line || excerpt.rows.empty()
                   ? nullptr
                   : &excerpt.version->anchors()),
      format_(excerpt.format),
      style_(style),
      sink_(sink),
      buffer_(std::min(kPieceSize, lines_.bytes().size() * 2) + kLongestRowPrefix, '\0') {}

void RowWriter::write(LineSpan span) {
  for (std::size_t line = span.begin; line < span.end; ++line) {
    const std::string_view text = lines_.text(line);
    if (used_ + kLongestRowPrefix + text.size() >= buffer_.size()) flush();
    char* out = write_row_prefix(buffer_.data() + used_, format_, line,
                                 anchors_ != nullptr ? (*anchors_)[line] : Anchor{});
    const bool as_it_is = !is_escaped(text) && text.size() <= style_.longest_row &&
                          kLongestRowPrefix + text.size() < buffer_.size();
    if (as_it_is) {
      out = std::copy(text.begin(), text.end(), out);
      *out++ = '\n';
    }
    used_ = static_cast<std::size_t>(out - buffer_.data());
    if (!as_it_is) write_apart(text);
  }
  flush();
}

bool RowWriter::is_escaped(std::string_view text) const {
  return style_.terminal || (style_.marks_controls && std::ranges::any_of(text, is_control));
}

void RowWriter::write_apart(std::string_view text) {
  flush();
  if (is_escaped(text)) return sink_(for_terminal(clipped(text, style_.longest_row)) + '\n');
  if (text.size() > style_.longest_row) return sink_(clipped(text, style_.longest_row) + '\n');
  sink_(text);
  sink_("\n");
}

}  // namespace hashline
