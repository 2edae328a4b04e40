#pragma once

#include <array>
#include <string_view>

namespace hashline::syntax {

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
