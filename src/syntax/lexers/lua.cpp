#include <utility>

#include "lexers.hpp"

namespace hashline::syntax {
namespace {

class Lua : public Scanner {
 public:
  explicit Lua(std::string_view text) : Scanner(text) {}

 private:
  void step() override {
    const char byte = peek();
    if (is_word_byte(byte)) return word();
    if (byte == '"' || byte == '\'') return string(1, {.closer = text_.substr(at_, 1)});
    if (sees("--")) {
      const std::size_t begin = std::exchange(at_, at_ + 2);
      if (!long_string()) at_ = line_end(at_);
      return literal(Literal::Kind::comment, begin);
    }
    if (!long_string()) bracket();
  }

  void word() {
    const std::string_view word = word_from(at_);
    const bool opens = word == "function" || word == "if" || word == "do";
    if (opens || word == "end") marks_.push_back({at_, word, "end", opens});
    if (word == "repeat" || word == "until")
      marks_.push_back({at_, word, "until", word != "until"});
    at_ += word.size();
  }

  bool long_string() {
    if (peek() != '[') return false;
    const std::size_t level = skip(at_ + 1, "=") - at_ - 1;
    if (peek(level + 1) != '[') return false;
    string(level + 2,
           {.closer = ']' + std::string(level, '=') + ']', .escapes = false, .multiline = true});
    return true;
  }

  void escape() override {
    peek(1) == 'z' ? void(at_ = skip(at_ + 2, " \t\r\n")) : Scanner::escape();
  }
};

}  // namespace

Lexed lex_lua(std::string_view text) {
  return Lua(text).run();
}

}  // namespace hashline::syntax
