#include "unconverted_blob.hpp"

#include <algorithm>
#include <unordered_set>

#include "hashline/text/encoding.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {

bool is_closer(std::string_view file, std::string_view one, std::string_view other) {
  std::unordered_set<std::string_view> lines;
  for (const std::string_view line : split(file, '\n')) lines.insert(trim(line));
  const auto shared = [&](std::string_view text) {
    return std::ranges::count_if(split(text, '\n'),
                                 [&](std::string_view line) { return lines.contains(trim(line)); });
  };
  return shared(one) > shared(other);
}

bool mixes_encodings(std::string_view text) {
  return !is_utf8(text) && std::ranges::any_of(split(text, '\n'), [](std::string_view line) {
    return !is_ascii(line) && is_utf8(line);
  });
}

}  // namespace hashline
