#pragma once

#include <optional>
#include <span>
#include <string>

#include "hashline/text/splice.hpp"

namespace hashline {

struct SyntaxError {
  /// In the new version, counted from 0.
  std::size_t line = 0;
  /// Such as "'{' is never closed".
  std::string cause;
  /// Whether the text is surely invalid, and was valid before. Only then may an edit be refused.
  bool proven = false;

  /// The cause and what follows from it. `culprit_adds` is a phrase such as "the edit adds".
  std::string describe(std::string_view culprit_adds) const;
};

/// The two versions of a file, and the splices between them.
struct TextChange {
  std::string_view path;
  const Lines& before;
  const Lines& after;
  std::span<const Splice> splices;
};

bool has_syntax_check(std::string_view path);

/// The first syntax error that `change` adds, as far as it shows in brackets, quotes, Python's
/// indentation or JSON's structure. It takes time linear in the size of the file.
std::optional<SyntaxError> added_error(const TextChange& change);

}  // namespace hashline
