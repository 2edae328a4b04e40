// YAML, where a quote or bracket counts only at the start of a value.

#include <utility>

#include "lexers.hpp"

namespace hashline::syntax {
namespace {

class Yaml : public Scanner {
 public:
  explicit Yaml(std::string_view text) : Scanner(text), line_(at_) {}

 private:
  void step() override {
    const char byte = peek();
    if (byte == '\n') line_ = at_ + 1;
    if (kSpaces.has(byte)) return void(++at_);
    if (byte == '#') return line_comment();
    reject_placeholder();
    if (byte == '"' || byte == '\'') {
      const std::size_t begin = at_;
      do {
        string(1, {.closer = text_.substr(at_, 1), .escapes = byte == '"', .multiline = true});
      } while (byte == '\'' && peek() == byte);
      literal(Literal::Kind::string, begin);
      after_quoted(begin);
    } else if (Bytes("[]{}").has(byte)) {
      if (depth() <= 0 && (byte == '[' || byte == '{')) start_node();
      bracket();
    } else if (byte == '&' || byte == '!') {
      start_node();
      while (!kSpaces.has(peek()) && !(depth() > 0 && Bytes(",]}").has(peek()))) ++at_;
    } else if (depth() > 0) {
      byte == ',' || byte == ':' || sees("? ") ? void(++at_) : plain();
    } else {
      block_token();
    }
  }

  /// Helm, Jinja and ERB put whole lines in, or leave them out.
  void reject_placeholder() const {
    if (sees("{{") || sees("{%") || sees("{#") || sees("<%")) throw CannotTell();
  }

  void start_node() {
    if (node_ < line_ || node_ == text_.npos) node_ = at_;
  }

  void block_token() {
    if (at_ == line_ && (sees("---") || sees("...")) && kSpaces.has(peek(3))) {
      at_ += 3;
      parent_ = -1;
    } else if (at_ == line_ && peek() == '%') {
      at_ = line_end(at_);
    } else if (Bytes("-?:").has(peek()) && kSpaces.has(peek(1))) {
      if (peek() != ':') node_ = text_.npos;
      start_node();
      parent_ = static_cast<long>(std::exchange(node_, text_.npos) - line_);
      ++at_;
    } else if (peek() == '|' || peek() == '>') {
      at_ = line_end(at_);
      deeper_lines();
    } else {
      start_node();
      plain();
      if (peek() == '\n') deeper_lines();
    }
  }

  void plain() {
    static constexpr Bytes kFlow = ",[]{}";
    const bool in_flow = depth() > 0;
    do {
      ++at_;
      if (peek() == ':' && (kSpaces.has(peek(1)) || (in_flow && kFlow.has(peek(1))))) return;
      if (peek() == '#' && kSpaces.has(byte_at(at_ - 1))) return;
      if (byte_at(at_ - 1) != '$') reject_placeholder();
    } while (in_flow ? !done() && !kFlow.has(peek()) : peek() != '\n');
  }

  /// At a line end, passes over the lines that continue a scalar.
  void deeper_lines() {
    const std::size_t begin = at_;
    std::size_t end = at_;
    for (; !done(); at_ = line_end(at_ + 1)) {
      const std::size_t start = skip(at_ + 1, " ");
      if (byte_at(skip(start, " \t\r")) == '\n') continue;
      if (static_cast<long>(start - at_ - 1) <= parent_ || from(at_ + 1).starts_with("---")) break;
      end = line_end(start);
    }
    at_ = end;
    literal(Literal::Kind::string, begin);
  }

  /// A quote that lost its partner pairs with the next string's, and text follows that.
  void after_quoted(std::size_t begin) {
    if (node_ < line_ || node_ == text_.npos) node_ = begin;
    const bool spans_lines = text_.substr(begin, at_ - begin).find('\n') != text_.npos;
    if (spans_lines && !Bytes("\n#:,]}").has(byte_at(skip(at_, " \t\r")))) {
      unended_string(begin, text_.substr(begin, 1));
      at_ = line_end(at_);
    }
  }

  /// Where the current line starts.
  std::size_t line_;
  /// Where the node starts that a colon would make a key.
  std::size_t node_ = std::string_view::npos;
  /// The column of the latest key or dash.
  long parent_ = -1;
};

}  // namespace

Lexed lex_yaml(std::string_view text) {
  return Yaml(text).run();
}

}  // namespace hashline::syntax
