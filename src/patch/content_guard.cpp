#include "hashline/patch/content_guard.hpp"

#include <algorithm>
#include <bitset>

#include "hashline/text/error.hpp"
#include "hashline/text/quote.hpp"

namespace hashline {
namespace {

bool holds(const Lines& lines, char control) {
  if (control != '\r') return lines.bytes().find(control) != std::string_view::npos;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (lines.text(line).find('\r') != std::string_view::npos) return true;
  }
  return false;
}

}  // namespace

void refuse_new_controls(const Lines& before, const Lines& after, std::span<const Splice> splices) {
  std::bitset<128> in_use;
  for (const Splice& splice : splices) {
    for (std::size_t line = splice.hunk.after.begin; line < splice.hunk.after.end; ++line) {
      for (const char c : after.text(line)) {
        if (!is_control(c) || in_use[c]) continue;
        if (holds(before, c)) {
          in_use.set(c);
          continue;
        }
        throw Error(
            Code::control_character,
            formatted("the new text holds the control character {}, in {}", in_quotes({&c, 1}),
                      in_quotes(after.text(line))),
            R"(in JSON a backslash is written \\; force the edit if the file should really )"
            "hold this character");
      }
    }
  }
}

bool has_cr_line_ends(const Lines& lines) {
  const std::string_view bytes = lines.bytes();
  const std::size_t first = bytes.find('\r');
  if (first == bytes.npos || bytes.substr(first, 2) == "\r\n") return false;
  const auto line_feeds = std::ranges::count(bytes, '\n');
  std::ptrdiff_t in_pairs = 0;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    in_pairs += lines.line_end(line).size() == 2 ? 1 : 0;
  }
  return std::ranges::count(bytes, '\r') - in_pairs > line_feeds;
}

}  // namespace hashline
