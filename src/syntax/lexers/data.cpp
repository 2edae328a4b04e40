// CSS, TOML and JSON.

#include <utility>

#include "hashline/text/strings.hpp"
#include "lexers.hpp"

namespace hashline::syntax {
namespace {

/// A format in which two braces never open together, unless a template fills in the text.
class DataScanner : public Scanner {
 protected:
  using Scanner::Scanner;

  void structure() {
    if (sees("<%") || (sees("{{") && peek(2) != '"' && byte_at(skip(at_ + 2, " \r")) != '\n')) {
      throw CannotTell();
    }
    bracket();
  }
};

class Css : public DataScanner {
 public:
  explicit Css(std::string_view text) : DataScanner(text) {}

 private:
  void step() override {
    const char byte = peek();
    if (byte == '"' || byte == '\'') return string(1, {.closer = text_.substr(at_, 1)});
    if (byte == '\\') return escape();
    if (sees("/*")) return block_comment(Nesting::flat);
    // Not CSS, but its preprocessors take it.
    if (sees("//") && starts_comment()) return line_comment();
    const bool is_url = byte == '(' && to_lower(word_until(at_)) == "url";
    structure();
    if (is_url && !Bytes("\"'").has(byte_at(skip(at_, " \t\r\n")))) bare_url();
  }

  bool starts_comment() const { return open_[0] == 0 && Bytes(" \t\n;{}").has(byte_at(at_ - 1)); }

  void bare_url() {
    const std::size_t begin = at_;
    // Preprocessors allow calls in it, as in `url(var(--a))`.
    for (long open = 0; !done() && (peek() != ')' || open-- > 0);) {
      if (peek() == '(') ++open;
      peek() == '\\' ? escape() : void(++at_);
    }
    literal(Literal::Kind::string, begin);
  }
};

class Toml : public DataScanner {
 public:
  explicit Toml(std::string_view text) : DataScanner(text) {}

 private:
  void step() override {
    const char byte = peek();
    if (byte == '#') return line_comment();
    if (depth() == 0) follow_pair();
    if (byte != '"' && byte != '\'') return structure();
    const bool is_long = peek(1) == byte && peek(2) == byte;
    const std::string_view closer = text_.substr(at_, is_long ? 3 : 1);
    string(closer.size(), {.closer = closer, .escapes = byte == '"', .multiline = is_long});
    // The text may end with quotes of its own.
    if (is_long) at_ = skip(at_, closer);
  }

  /// Outside brackets, a line is a table's header or `key = value`.
  void follow_pair() {
    if (peek() == '\n') {
      finish();
    } else if (peek() == '=' && std::exchange(key_, std::nullopt)) {
      in_value_ = true;
      const std::size_t value = skip(at_ + 1, " \t\r");
      if (!is_digit(byte_at(value)) && !Bytes("\"'[{+-<").has(byte_at(value)) &&
          !Words("true false inf nan").has(word_from(value))) {
        fault(Fault::Kind::suspect, at_, "the value is missing, or lacks its quotes");
      }
    } else if (!key_ && !in_value_ && !kSpaces.has(peek())) {
      peek() == '[' ? void(in_value_ = true) : void(key_ = at_);
    }
  }

  void finish() override {
    if (key_) fault(Fault::Kind::suspect, *key_, "this line has no '='");
    key_.reset();
    in_value_ = false;
  }

  /// Where the key starts that awaits its `=`.
  std::optional<std::size_t> key_;
  bool in_value_ = false;
};

class Json : public DataScanner {
 public:
  explicit Json(std::string_view text) : DataScanner(text) {}

 private:
  void step() override {
    if (peek() == '"' || peek() == '\'') return string(1, {.closer = text_.substr(at_, 1)});
    if (sees("//")) return line_comment();
    if (sees("/*")) return block_comment(Nesting::flat);
    // Placeholders of envsubst and CMake.
    if (sees("${") || ((peek() == '$' || peek() == '@') && peek(1) >= 'A' && peek(1) <= 'Z')) {
      throw CannotTell();
    }
    structure();
  }
};

}  // namespace

Lexed lex_css(std::string_view text) {
  return Css(text).run();
}

Lexed lex_toml(std::string_view text) {
  return Toml(text).run();
}

Lexed lex_json(std::string_view text) {
  return Json(text).run();
}

}  // namespace hashline::syntax
