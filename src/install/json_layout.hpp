#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Where the members of a JSON object lie in its text, which JSON libraries do not tell. Comments
// and trailing commas are allowed, as in the settings of several agents.

namespace hashline {

/// Offsets into the text.
struct JsonMember {
  std::string key;
  std::size_t begin = 0;
  std::size_t value = 0;
  std::size_t end = 0;
  /// The one after it.
  std::optional<std::size_t> comma;
};

struct JsonObject {
  /// The offsets of its braces.
  std::size_t open = 0;
  std::size_t close = 0;
  std::vector<JsonMember> members;

  /// Null when there is none. Throws `unsafe_to_edit` when there are two.
  const JsonMember* find(std::string_view key) const;
};

class JsonLayout {
 public:
  /// Throws `unsafe_to_edit` unless `text`, which must outlive this, is one JSON object.
  explicit JsonLayout(std::string_view text);

  JsonObject root() const { return object_at(tokens_.front().begin); }
  /// Throws `unsafe_to_edit` when the member's value is not an object.
  JsonObject object_of(const JsonMember& member) const;
  /// The text between two offsets as standard JSON: no comments, and no trailing commas.
  std::string standard(std::size_t begin, std::size_t end) const;

 private:
  struct Token {
    std::size_t begin;
    std::string_view text;
  };

  std::vector<Token>::const_iterator token_at(std::size_t offset) const;
  JsonObject object_at(std::size_t offset) const;

  std::vector<Token> tokens_;
};

}  // namespace hashline
