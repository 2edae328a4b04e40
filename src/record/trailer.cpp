#include "hashline/record/trailer.hpp"

#include <algorithm>

#include "hashline/text/encoding.hpp"
#include "hashline/text/format.hpp"
#include "hashline/text/hash.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

constexpr std::string_view kVersion = "v1";
constexpr std::string_view kNoFile = "none";
constexpr std::size_t kDigestDigits = 16;
constexpr std::size_t kColumns = 72;

/// White space in a trailer means nothing, so that it can be folded and indented anywhere.
std::string encode_path(std::string_view path, Repertoire repertoire) {
  std::string encoded;
  while (!path.empty()) {
    const bool special = std::string_view(" %;:").find(path.front()) != path.npos ||
                         (repertoire == Repertoire::ascii && !is_ascii(path.substr(0, 1)));
    const std::size_t length = special ? 0 : printable_length(path);
    encoded += length > 0 ? std::string(path.substr(0, length))
                          : "%" + to_upper(to_hex(path.substr(0, 1)));
    path.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return encoded;
}

std::optional<RepoPath> decode_path(std::string_view encoded) {
  RepoPath path;
  while (encoded.find('%') != encoded.npos) {
    path.text += take_until(encoded, '%');
    const std::optional<std::string> byte = from_hex(encoded.substr(0, 2));
    if (!byte || byte->empty()) return std::nullopt;
    path.text += *byte;
    encoded.remove_prefix(2);
  }
  path.text += encoded;
  return path.text.empty() || has_nul(path.text) ? std::nullopt : std::optional(path);
}

std::string fold(std::span<const std::string> words) {
  std::string text(kTrailerKey);
  std::size_t column = text.size();
  for (std::string_view word : words) {
    while (!word.empty()) {
      if (column + 1 + word.size() > kColumns && column > 0) {
        text += '\n';
        column = 0;
      }
      std::size_t size = std::min(word.size(), kColumns - 1);
      while (size < word.size() && (word[size] & 0xC0) == 0x80) --size;
      text.append(" ").append(word.substr(0, size));
      column += 1 + size;
      word.remove_prefix(size);
    }
  }
  return text + '\n';
}

bool parse_blob(std::string_view text, std::string& id) {
  if (text != kNoFile) id = text;
  return text == kNoFile || (text.size() >= 12 && is_hex(text));
}

bool parse_hunks(std::string_view list, Trailer& trailer) {
  Hunk last;
  for (std::string_view item : split(list, ',')) {
    const bool says_removed = item.find('-') != item.npos;
    const auto start = parse_number(take_until(item, '+'));
    const auto written = parse_number(take_until(item, '-'));
    const auto removed = says_removed ? parse_number(item) : 0;
    if (!start || !written || !removed || says_removed == trailer.has_other_changes) return false;
    if (*start <= last.after.end || std::max({*start, *written, *removed}) > UINT32_MAX) {
      return false;
    }
    const std::size_t old_start =
        trailer.has_other_changes ? 0 : last.before.end + *start - 1 - last.after.end;
    last = {{old_start, old_start + *removed}, {*start - 1, *start - 1 + *written}};
    trailer.hunks.push_back(last);
  }
  return true;
}

}  // namespace

std::uint64_t line_sum(std::string_view blob) {
  std::uint64_t sum = 0;
  while (!blob.empty()) {
    const std::string_view line = blob.substr(0, std::min(blob.find('\n'), blob.size() - 1) + 1);
    sum += hash_bytes(line);
    blob.remove_prefix(line.size());
  }
  return sum;
}

std::string format_trailer(const Trailer& trailer, Repertoire repertoire) {
  const auto blob = [](std::string_view id) { return id.empty() ? kNoFile : id; };
  std::vector<std::string> words{formatted("{};", kVersion),
                                 formatted("path={};", encode_path(trailer.path.text, repertoire))};
  if (trailer.from)
    words.push_back(formatted("from={};", encode_path(trailer.from->text, repertoire)));
  words.push_back(formatted("blobs={}..{};", blob(trailer.before), blob(trailer.after)));
  if (trailer.has_other_changes) words.emplace_back("other-changes;");
  for (const Hunk& hunk : trailer.hunks) {
    words.push_back(formatted("{}{}+{}{}{}", &hunk == &trailer.hunks.front() ? "lines=" : "",
                              hunk.after.begin + 1, hunk.after.size(),
                              trailer.has_other_changes ? "" : formatted("-{}", hunk.before.size()),
                              &hunk == &trailer.hunks.back() ? ';' : ','));
  }
  words.push_back(formatted("{}{:016x}", kDigestKey, trailer.digest));
  return fold(words);
}

std::optional<Trailer> parse_trailer(std::string_view value) {
  const auto field = [&value](std::string_view key) -> std::optional<std::string_view> {
    if (!value.starts_with(key)) return std::nullopt;
    return take_until(value, ';').substr(key.size());
  };
  if (field(kVersion) != "") return std::nullopt;
  Trailer trailer;
  const std::optional<RepoPath> path = decode_path(field("path=").value_or(""));
  if (!path) return std::nullopt;
  trailer.path = *path;
  if (const auto from = field("from="); from && !(trailer.from = decode_path(*from))) {
    return std::nullopt;
  }

  const std::string_view blobs = field("blobs=").value_or("");
  const std::size_t dots = blobs.find("..");
  if (dots == blobs.npos || !parse_blob(blobs.substr(0, dots), trailer.before) ||
      !parse_blob(blobs.substr(dots + 2), trailer.after)) {
    return std::nullopt;
  }
  trailer.has_other_changes = field("other-changes") == "";
  if (!parse_hunks(field("lines=").value_or(""), trailer)) return std::nullopt;
  const std::string_view digits = field(kDigestKey).value_or("");
  const auto digest = parse_number(digits, 16);
  if (!digest || digits.size() != kDigestDigits || !value.empty()) return std::nullopt;
  trailer.digest = *digest;
  return trailer;
}

}  // namespace hashline
