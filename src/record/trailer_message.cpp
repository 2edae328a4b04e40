#include <algorithm>
#include <set>

#include "hashline/record/trailer.hpp"
#include "hashline/text/strings.hpp"

// Trailers within a commit message.

namespace hashline {

namespace {

std::size_t indentation(std::string_view line) {
  return std::min(line.find_first_not_of(" \t"), line.size());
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

std::string missing_trailers(std::string_view message, std::span<const Trailer> trailers,
                             Repertoire repertoire) {
  std::set<std::string> present;
  for (const Trailer& trailer : find_trailers(message).trailers) {
    present.insert(format_trailer(trailer));
  }
  std::string added;
  for (const Trailer& trailer : trailers) {
    if (!present.contains(format_trailer(trailer))) added += format_trailer(trailer, repertoire);
  }
  return added;
}

}  // namespace hashline
