// The languages that differ only in their strings.

#include "braces.hpp"

#include "lexers.hpp"

namespace hashline::syntax {
namespace {

constexpr std::string_view kTriple = R"(""")";

class Go : public BraceScanner {
 public:
  explicit Go(std::string_view text) : BraceScanner(text, Nesting::flat) {}

 private:
  bool special() override {
    if (peek() != '`') return plain_string();
    string(1, {.closer = "`", .escapes = false, .multiline = true});
    return true;
  }
};

class Java : public BraceScanner {
 public:
  explicit Java(std::string_view text) : BraceScanner(text, Nesting::flat) {}

 private:
  bool special() override {
    // An escape outside strings, such as \u007B, may be a bracket or a quote.
    if (sees("\\u00")) throw CannotTell();
    if (!sees(kTriple)) return plain_string();
    string(kTriple.size(), {.closer = kTriple, .multiline = true});
    return true;
  }
};

class Rust : public BraceScanner {
 public:
  explicit Rust(std::string_view text) : BraceScanner(text, Nesting::nested) {}

 private:
  bool special() override {
    if (peek() == '\'') return !is_lifetime() && plain_string();
    if (peek() != '"') return false;
    const std::size_t hashes = run_before('#');
    const bool raw = Words("r br cr").has(word_until(at_ - hashes));
    const std::string closer = '"' + std::string(raw ? hashes : 0, '#');
    string(1, {.closer = closer, .escapes = !raw, .multiline = true});
    return true;
  }

  bool is_lifetime() const {
    const std::size_t name = word_from(at_ + 1).size();
    return name > 0 && peek(1 + name) != '\'';
  }
};

class Kotlin : public BraceScanner {
 public:
  explicit Kotlin(std::string_view text) : BraceScanner(text, Nesting::nested) {}

 private:
  bool special() override {
    if (peek() == '`') {
      string(1, {.closer = "`", .escapes = false});
      return true;
    }
    if (peek() != '"') return plain_string();
    // In $$"...", a field starts with as many dollars.
    const std::string field = std::string(std::max<std::size_t>(run_before('$'), 1), '$') + '{';
    if (sees(kTriple)) {
      string(kTriple.size(),
             {.closer = kTriple, .escapes = false, .multiline = true, .field = field});
      at_ = skip(at_, "\"");
    } else {
      string(1, {.closer = "\"", .field = field});
    }
    return true;
  }
};

class Swift : public BraceScanner {
 public:
  explicit Swift(std::string_view text) : BraceScanner(text, Nesting::nested) {}

 private:
  bool special() override {
    if (peek() == '`') {
      string(1, {.closer = "`", .escapes = false});
      return true;
    }
    if (peek() == '/') return starts_operand() && regular_expression();
    if (peek() != '#' && peek() != '"') return false;
    const std::string hashes(skip(at_, "#") - at_, '#');
    const char quote = peek(hashes.size());
    if (quote == '/') {
      string(hashes.size() + 1, {.closer = '/' + hashes, .multiline = true});
    } else if (quote == '"') {
      // #"""# is a string of one quote.
      const std::size_t text = at_ + hashes.size() + kTriple.size();
      const bool is_long =
          from(at_ + hashes.size()).starts_with(kTriple) && byte_at(skip(text, " \t\r")) == '\n';
      const std::string closer = std::string(is_long ? kTriple : "\"") + hashes;
      string(closer.size(), {.closer = closer,
                             .escapes = hashes.empty(),
                             .multiline = is_long,
                             .field = '\\' + hashes + '('});
    } else {
      at_ += hashes.size();
    }
    return true;
  }

  /// An operator has blanks on both sides or on neither.
  bool starts_operand() const {
    static constexpr Bytes kBefore = " \t\n([{,:;";
    static constexpr Bytes kAfter = " \t\r\n),";
    return kBefore.has(byte_at(at_ - 1)) && !kAfter.has(peek(1)) && !sees("/= ") &&
           !Words("func operator").has(word_until(code_until(at_)));
  }
};

}  // namespace

Lexed lex_go(std::string_view text) {
  return Go(text).run();
}

Lexed lex_java(std::string_view text) {
  return Java(text).run();
}

Lexed lex_rust(std::string_view text) {
  return Rust(text).run();
}

Lexed lex_kotlin(std::string_view text) {
  return Kotlin(text).run();
}

Lexed lex_swift(std::string_view text) {
  return Swift(text).run();
}

}  // namespace hashline::syntax
