#include "unconverted_blob.hpp"

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include "hashline/text/encoding.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

std::ptrdiff_t shared_lines(std::string_view one, std::string_view other) {
  std::unordered_set<std::string_view> lines;
  for (const std::string_view line : split(one, '\n')) lines.insert(trim(line));
  // Blank lines and lone brackets come through many a filter unchanged.
  return std::ranges::count_if(split(other, '\n'), [&](std::string_view line) {
    return lines.contains(trim(line)) && std::ranges::any_of(line, [](unsigned char c) {
             return c > 127 || std::isalpha(c) != 0;
           });
  });
}

}  // namespace

bool is_closer(std::string_view file, std::string_view one, std::string_view other) {
  return shared_lines(file, one) > shared_lines(file, other);
}

bool share_words(std::string_view one, std::string_view other) {
  return shared_lines(one, other) > 0;
}

bool mixes_encodings(std::string_view text) {
  return !is_utf8(text) && std::ranges::any_of(split(text, '\n'), [](std::string_view line) {
    return !is_ascii(line) && is_utf8(line);
  });
}

}  // namespace hashline
