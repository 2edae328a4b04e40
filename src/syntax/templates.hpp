#pragma once

#include <optional>

#include "tags.hpp"

namespace hashline::syntax {

/// All that looks like a tag of Django, Jinja, Liquid, Twig, Go, Helm, Hugo, Handlebars, Vue, ERB,
/// EJS or PHP, in order and not yet paired.
std::vector<Tag> template_tags(const Lines& lines);

/// Overwrites `bytes` of `text` with `filler`, and from their first line end on with blanks. Line
/// ends stay, so every position still holds.
void mask(ByteRange bytes, char filler, std::string& text);

/// The N of Helm's `| indent N` or `| nindent N`, which decides where a tag's text stands.
std::optional<std::size_t> printed_indentation(std::string_view tag);

}  // namespace hashline::syntax
