#pragma once

#include <array>
#include <string_view>

namespace hashline::syntax {

inline constexpr std::string_view kBlanks = " \t\f\v\r";
inline constexpr std::string_view kWhitespace = " \t\f\v\r\n";

constexpr bool is_name_byte(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
         (byte >= '0' && byte <= '9') || byte == '_' || byte == '$' || (byte & 0x80) != 0;
}

/// The word that starts at `begin`. It may be empty.
constexpr std::string_view word_from(std::string_view text, std::size_t begin) {
  std::size_t end = begin;
  while (end < text.size() && is_name_byte(text[end])) ++end;
  return end > begin ? text.substr(begin, end - begin) : std::string_view();
}

/// The word that ends at `end`. It may be empty.
constexpr std::string_view word_until(std::string_view text, std::size_t end) {
  std::size_t begin = end;
  while (begin > 0 && is_name_byte(text[begin - 1])) --begin;
  return text.substr(begin, end - begin);
}

/// A set of words, written with single spaces between them, that needs no work at start-up.
class Words {
 public:
  constexpr Words() = default;
  constexpr Words(const char* words) : words_(words) {}

  constexpr bool empty() const { return words_.empty(); }

  constexpr bool has(std::string_view word) const {
    if (word.empty()) return false;
    for (std::size_t at = words_.find(word); at != words_.npos; at = words_.find(word, at + 1)) {
      const std::size_t end = at + word.size();
      if ((at == 0 || words_[at - 1] == ' ') && (end == words_.size() || words_[end] == ' ')) {
        return true;
      }
    }
    return false;
  }

 private:
  std::string_view words_;
};

/// A set of bytes, for lexers to hurry over all others.
class Bytes {
 public:
  constexpr Bytes(const char* members) {
    for (; *members != '\0'; ++members) has_[static_cast<unsigned char>(*members)] = true;
  }

  constexpr bool has(char byte) const { return has_[static_cast<unsigned char>(byte)]; }

  /// The first member in `text` from `at` on, or else its end.
  constexpr std::size_t next_in(std::string_view text, std::size_t at) const {
    while (at < text.size() && !has(text[at])) ++at;
    return at;
  }

 private:
  std::array<bool, 256> has_{};
};

}  // namespace hashline::syntax
