#include "hashline/text/rows.hpp"

#include <algorithm>
#include <charconv>

#include "hashline/text/format.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {

std::optional<RowFormat> parse_row_format(std::string_view name) {
  if (name == "hash") return RowFormat::hash;
  if (name == "line-hash") return RowFormat::line_hash;
  if (name == "line") return RowFormat::line;
  return std::nullopt;
}

std::string Position::shown() const {
  if (number && anchor) return formatted("{}#{}", *number, anchor->shown());
  return anchor ? anchor->shown() : std::to_string(number.value_or(0));
}

std::optional<Position> parse_position(std::string_view text) {
  const std::size_t length =
      std::min(text.find_first_not_of("0123456789abcdefABCDEF#"), text.size());
  std::string_view name = text.substr(0, length);
  const std::string_view rest = text.substr(length);

  Position position;
  if (name.find('#') != name.npos) {
    position.number = parse_number(take_until(name, '#'));
    position.anchor = Anchor::parse(name);
    if (!position.number || !position.anchor) return std::nullopt;
  } else {
    if (name.size() == 1 || !name.starts_with('0')) position.number = parse_number(name);
    position.anchor = Anchor::parse(name);
    if (!position.number && !position.anchor) return std::nullopt;
  }
  if (rest.empty()) return position;
  for (const std::string_view separator : {kRowBar, std::string_view(":"), std::string_view("|")}) {
    if (!rest.starts_with(separator)) continue;
    position.text = rest.substr(separator.size());
    return position;
  }
  return std::nullopt;
}

std::string lines_named(LineSpan span) {
  return span.size() == 1 ? formatted("line {}", span.end)
                          : formatted("lines {}-{}", span.begin + 1, span.end);
}

char* write_row_prefix(char* out, RowFormat format, std::size_t line, Anchor anchor) {
  if (format == RowFormat::hash) {
    anchor.write(out);
    return std::copy(kRowBar.begin(), kRowBar.end(), out + anchor.width);
  }
  out = std::to_chars(out, out + kLongestRowPrefix, line + 1).ptr;
  if (format == RowFormat::line_hash) {
    *out++ = '#';
    anchor.write(out);
    out += anchor.width;
  }
  *out++ = ':';
  return out;
}

std::string header_line(std::string_view path, const Tag& tag) {
  return formatted("{}{}#{}", kHeaderMark, quote_path(path), tag.shown());
}

Header parse_header(std::string_view text) {
  if (text.starts_with(kHeaderMark)) text = trim(text.substr(kHeaderMark.size()));
  Header header;
  if (const std::size_t mark = text.rfind('#'); mark != text.npos && mark > 0) {
    header.tag = Tag::parse(text.substr(mark + 1));
    if (header.tag) text = text.substr(0, mark);
  }
  header.path = unquote_path(text).value_or(std::string(text));
  return header;
}

}  // namespace hashline
