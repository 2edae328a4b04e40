#pragma once

#include <string_view>

// A blob that was committed before its filter or encoding changed is not in the form that git would
// store today. Lines in today's form must not be added to it.

namespace hashline {

/// Whether `file` has more of its lines in common with `one` than with `other`.
bool is_closer(std::string_view file, std::string_view one, std::string_view other);

/// Whether the two have a line in common that has a letter.
bool share_words(std::string_view one, std::string_view other);

/// Whether `text` has both lines of UTF-8 beyond ASCII and lines that are not UTF-8.
bool mixes_encodings(std::string_view text);

}  // namespace hashline
