#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hashline/text/rows.hpp"

// What models wrap around and leave out of JSON.

namespace hashline {

struct Envelope {
  /// The header line before the value.
  std::optional<Header> header;
  /// One value, with its keys in quotes, no trailing commas, and the strings of each list of new
  /// lines joined by line ends.
  std::string json;
};

/// Splits input into its top-level values, passing over Markdown fences. Throws `too_large` past
/// the limits on nesting and on values, and `bad_request` for a key given twice or for
/// text that is no JSON value.
std::vector<Envelope> open_envelopes(std::string_view input);

}  // namespace hashline
