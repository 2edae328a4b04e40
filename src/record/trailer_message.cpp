#include <algorithm>
#include <cctype>
#include <set>

#include "hashline/record/trailer.hpp"
#include "hashline/text/format.hpp"
#include "hashline/text/strings.hpp"

// Trailers within a commit message.

namespace hashline {

namespace {

std::size_t indentation(std::string_view line) {
  return std::min(line.find_first_not_of(" \t"), line.size());
}

/// Whether a paragraph consists of `Key: value` lines, so that more trailers belong right below.
bool is_trailer_block(std::string_view paragraph) {
  return indentation(paragraph) == 0 &&
         std::ranges::all_of(split(paragraph, '\n'), [](std::string_view line) {
           const auto key_end = std::ranges::find_if_not(
               line, [](unsigned char c) { return std::isalnum(c) != 0 || c == '-'; });
           return indentation(line) > 0 ||
                  (key_end != line.begin() && key_end != line.end() && *key_end == ':');
         });
}

}  // namespace

bool opens_trailer(std::string_view line) {
  return to_lower(trim(line).substr(0, kTrailerKey.size())) == to_lower(kTrailerKey);
}

MessageTrailers find_trailers(std::string_view message) {
  MessageTrailers found;
  const std::vector<std::string_view> lines = split(message, '\n');
  for (std::size_t next = 0; next < lines.size();) {
    const std::string_view first = lines[next++];
    if (!opens_trailer(first)) {
      found.rest.append(first) += '\n';
      continue;
    }
    // The digest comes last, so the value ends with its line, whatever became of the indentation.
    std::string value(trim(first).substr(kTrailerKey.size()));
    std::size_t digest_at = value.find(kDigestKey);
    for (; next < lines.size() && !trim(lines[next]).empty() && !opens_trailer(lines[next]);
         ++next) {
      if (digest_at != value.npos && indentation(lines[next]) <= indentation(first)) break;
      const std::size_t from = value.size();
      value += lines[next];
      digest_at = std::min(digest_at, value.find(kDigestKey, from));
    }
    std::erase_if(value, [](char c) { return c == ' ' || c == '\t' || c == '\r'; });
    if (std::optional<Trailer> trailer = parse_trailer(value)) {
      found.trailers.push_back(*std::move(trailer));
    } else {
      found.garbled.emplace_back(trim(first));
    }
  }
  return found;
}

std::string with_trailers(std::string_view message, std::span<const Trailer> trailers,
                          std::string_view comment, Repertoire repertoire) {
  std::size_t text_end = 0;
  bool has_own_text = false;
  for (std::string_view rest = message; !rest.empty();) {
    const std::string_view line = take_until(rest, '\n');
    const bool is_comment = !comment.empty() && line.starts_with(comment);
    if (is_comment && line.ends_with("-- >8 ------------------------")) break;
    if (is_comment || trim(line).empty()) continue;
    text_end = static_cast<std::size_t>(line.end() - message.begin());
    // git takes a message with nothing but a sign-off for an empty one.
    has_own_text = has_own_text || !line.starts_with("Signed-off-by: ");
  }
  const std::string_view text = message.substr(0, text_end);
  std::set<std::string> present;
  for (const Trailer& trailer : find_trailers(text).trailers) {
    present.insert(format_trailer(trailer));
  }
  std::string added;
  for (const Trailer& trailer : trailers) {
    if (!present.contains(format_trailer(trailer))) added += format_trailer(trailer, repertoire);
  }
  if (!has_own_text || added.empty()) return std::string(message);

  const std::size_t blank = text.rfind("\n\n");
  const bool joins_block = blank != text.npos && is_trailer_block(text.substr(blank + 2));
  return formatted("{}\n{}{}{}", text, joins_block ? "" : "\n", added,
                   message.substr(std::min(text_end + 1, message.size())));
}

}  // namespace hashline
