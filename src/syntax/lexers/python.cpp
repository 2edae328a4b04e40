#include "hashline/text/strings.hpp"
#include "lexers.hpp"
#include "suites.hpp"

namespace hashline::syntax {
namespace {

class Python : public Scanner {
 public:
  explicit Python(std::string_view text) : Scanner(text) {}

 private:
  void step() override {
    if (!statement_) return start_statement();
    static constexpr Bytes kSpecial = "\"'#\\\n:()[]{}";
    const char byte = peek();
    if (!kSpecial.has(byte)) {
      at_ = kSpecial.next_in(text_, at_);
    } else if (byte == '"' || byte == '\'') {
      quoted();
    } else if (byte == '#') {
      line_comment();
    } else if (byte == '\\') {
      escape();
    } else if (byte == '\n' && depth() <= 0) {
      end_statement();
    } else {
      if (byte == ':' && depth() == 0) statement_->has_colon = true;
      bracket();
    }
  }

  void start_statement() {
    const std::size_t line = at_;
    at_ = skip(at_, " \t\f\r");
    if (peek() == '#') line_comment();
    if (peek() == '\n') return void(++at_);
    // Versions of Python differ on which line's indentation counts then.
    if (peek() == '\\' || sees("<%")) throw CannotTell();
    const std::string_view blanks = text_.substr(line, at_ - line);
    statement_ = {.at = at_,
                  .indentation = blanks.substr(blanks.rfind('\f') + 1),
                  .keyword = peek() == '@' ? "@" : word_from(at_)};
    statement_->second = word_from(skip(at_ + word_from(at_).size(), " \t"));
  }

  void end_statement() {
    statement_->last = byte_at(code_until(std::min(at_, text_.size())) - 1);
    // After a bracket or quote too few or too many, it is not known where statements start.
    if (depth() != 0 || !lexed_.faults.empty()) lost_ = true;
    if (!lost_) suites_.add(*statement_);
    statement_.reset();
    open_ = {};
  }

  void finish() override {
    if (statement_) end_statement();
    if (!lost_) lexed_.faults = std::move(suites_).faults();
  }

  void quoted() {
    const std::string prefix = to_lower(word_until(at_));
    const bool is_long = peek(1) == peek() && peek(2) == peek();
    const std::string_view closer = text_.substr(at_, is_long ? 3 : 1);
    const bool has_fields = Words("f fr rf t tr rt").has(prefix);
    string(closer.size(), {.closer = closer, .multiline = is_long, .field = has_fields ? "{" : ""});
  }

  void field(const Quoting& /*quoting*/) override {
    sees("{{") ? void(at_ += 2) : formatted_field();
  }

  /// A backslash does not hide a brace. Read as a field, the name in `\N{DASH}` does no harm.
  void escape() override { peek(1) == '{' ? void(++at_) : Scanner::escape(); }

  std::optional<Statement> statement_;
  Suites suites_;
  bool lost_ = false;
};

}  // namespace

Lexed lex_python(std::string_view text) {
  return Python(text).run();
}

}  // namespace hashline::syntax
