#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hashline/text/object_id.hpp"
#include "hashline/text/repo_path.hpp"
#include "hashline/text/splice.hpp"

// The `Hashline-Edit:` trailer. Its grammar is in docs/formats.md.

namespace hashline {

inline constexpr std::string_view kTrailerKey = "Hashline-Edit:";
/// Of the field that ends a trailer.
inline constexpr std::string_view kDigestKey = "sum=";

/// How a commit changed one file.
struct Trailer {
  RepoPath path;
  /// Where a moved file was.
  std::optional<RepoPath> from;
  /// Abbreviated blob IDs; empty where there is no file.
  std::string before;
  std::string after;
  /// What recorded edits wrote. Beside other changes only `after` is known, and `before` is empty.
  std::vector<Hunk> hunks;
  bool has_other_changes = false;
  /// `line_sum` of the blob after, less that of the blob before.
  std::uint64_t digest = 0;

  bool operator==(const Trailer&) const = default;
};

/// The sum of the hashes of a blob's lines. A change's effect on it does not depend on where its
/// lines stand, so it survives a rebase and adds up over a squash.
std::uint64_t line_sum(std::string_view blob);

/// What a path may hold without escapes. Only ASCII reads the same in a message of any encoding.
enum class Repertoire { utf8, ascii };

/// Folded at 72 columns, with a final newline.
std::string format_trailer(const Trailer& trailer, Repertoire repertoire = Repertoire::utf8);

/// Reads what follows the key, with all white space taken out.
std::optional<Trailer> parse_trailer(std::string_view value);

/// Whether `line` would be taken for the start of one.
bool opens_trailer(std::string_view line);

struct MessageTrailers {
  std::vector<Trailer> trailers;
  /// The first line of each that could not be read.
  std::vector<std::string> garbled;
  /// The message without any of them.
  std::string rest;
};

/// Finds trailers anywhere in a message, since a squash moves them into the body and indents them.
MessageTrailers find_trailers(std::string_view message);

/// The lines of those `trailers` that `message` does not have yet.
std::string missing_trailers(std::string_view message, std::span<const Trailer> trailers,
                             Repertoire repertoire = Repertoire::utf8);

}  // namespace hashline
