// Ruby, where what came before decides what `/`, `%`, `<<`, `?` and `if` are.

#include <utility>

#include "lexers.hpp"

namespace hashline::syntax {
namespace {

class Ruby : public Scanner {
 public:
  explicit Ruby(std::string_view text) : Scanner(text) {}

 private:
  /// What the last token leads one to expect.
  enum class After {
    /// An operator or the end of a statement: a value comes next.
    nothing,
    /// `return` or the like: a value or a modifier.
    jump,
    /// A name: an operator, or the argument of a call without parentheses.
    name,
    value,
    /// A dot: a method's name.
    dot,
  };

  struct Heredoc {
    std::size_t at = 0;
    std::string_view name;
    bool indented = false;
  };

  void step() override {
    const char byte = peek();
    if (byte == ' ' || byte == '\t' || byte == '\r') return void(++at_);
    if (byte == '#') return line_comment();
    if (byte == '\n') return new_line();
    if (byte == '\\') {
      ++at_;
      if (byte_at(skip(at_, "\r")) == '\n') pass_line_end();
      return;
    }
    if (byte_at(at_ - 1) == '\n' && aside()) return;
    if (is_word_byte(byte)) return word();
    if (after_ == After::dot && byte != '(' && method_name()) return;
    if (operand()) {
      after_ = After::value;
    } else {
      punctuation();
    }
  }

  void pass_line_end() {
    at_ = line_end(at_) + 1;
    for (const Heredoc& heredoc : std::exchange(heredocs_, {})) {
      here_document(heredoc.at, heredoc.name, heredoc.indented ? " \t" : "");
      at_ = line_end(at_) + 1;
    }
  }

  void new_line() {
    pass_line_end();
    if (after_ == After::dot) return;
    if (after_ != After::nothing) end_statement();
    after_ = After::nothing;
  }

  void end_statement() {
    if (loop_depth_ == depth()) loop_depth_.reset();
  }

  /// At the start of a line, passes over `=begin` or `__END__` and the text after it.
  bool aside() {
    const std::size_t begin = at_;
    if (sees("=begin") && kSpaces.has(peek(6))) {
      at_ = line_end(std::min(text_.find("\n=end", at_), text_.size()) + 1);
    } else if (sees("__END__") && ends_here_document(at_ + 7)) {
      at_ = text_.size();
    }
    literal(Literal::Kind::comment, begin);
    return at_ != begin;
  }

  void punctuation() {
    const char byte = peek();
    if (sees("<%") && Bytes("=- ").has(peek(2))) throw CannotTell();
    if (byte == ';') end_statement();
    if (sees("..")) {
      at_ = skip(at_, ".");
      after_ = After::nothing;
    } else if (byte == '.' || sees("::")) {
      at_ += byte == '.' ? 1 : 2;
      after_ = After::dot;
    } else {
      sees("<<") ? void(at_ += 2) : bracket();
      after_ = byte == ')' || byte == ']' || byte == '}' ? After::value : After::nothing;
    }
  }

  /// Passes over a name with its `?` or `!`.
  std::string_view name() {
    const std::size_t begin = at_;
    at_ += word_from(at_).size();
    const bool has_suffix = (peek() == '?' || peek() == '!') && !is_digit(text_[begin]) &&
                            (peek(1) != '=' || Bytes("~>=").has(peek(2)));
    if (has_suffix) ++at_;
    return text_.substr(begin, at_ - begin);
  }

  /// Passes over the name of a method, which may be a keyword or an operator.
  bool method_name() {
    const std::size_t begin = at_;
    if (is_word_byte(peek())) {
      name();
    } else if (sees("[]")) {
      at_ += 2;
    } else {
      at_ = peek() == '`' ? at_ + 1 : skip(at_, "+-*/%&|^<>=!~");
      if (at_ > begin && peek() == '@') ++at_;
    }
    if (at_ > begin) after_ = After::name;
    return at_ > begin;
  }

  void word() {
    const std::size_t begin = at_;
    const std::string_view word = name();
    const After before = std::exchange(after_, After::name);
    if (before == After::dot) return;
    if (peek() == ':' && peek(1) != ':') {
      ++at_;
      after_ = After::nothing;
    } else if (is_digit(word.front()) || Words("self nil true false").has(word)) {
      after_ = After::value;
    } else {
      keyword(begin, word, before);
    }
  }

  void keyword(std::size_t begin, std::string_view word, After before) {
    const Mark mark{begin, word, "end", word != "end"};
    if (word == "end") {
      marks_.push_back(mark);
      after_ = After::value;
    } else if (word == "def") {
      definition(mark);
    } else if (word == "alias" || word == "undef") {
      for (int names = word == "alias" ? 2 : 1; names > 0; --names) {
        at_ = skip(at_, " \t");
        if (peek() == ':') ++at_;
        if (operand_or_name() && peek() == '=') ++at_;
      }
      after_ = After::value;
    } else if (Words("if unless while until for case begin class module do").has(word)) {
      const bool is_modifier = Words("if unless while until").has(word) && before != After::nothing;
      if (word == "do" && loop_depth_ == depth()) {
        loop_depth_.reset();
      } else if (!is_modifier) {
        marks_.push_back(mark);
        if (Words("while until for").has(word)) loop_depth_ = depth();
      }
      // What follows `class <<` is no here-document.
      after_ = word == "class" ? After::value : After::nothing;
    } else if (Words("return break next rescue").has(word)) {
      after_ = word == "rescue" && before != After::nothing ? After::nothing : After::jump;
    } else if (Words("and or not then else elsif when in ensure").has(word)) {
      after_ = After::nothing;
    }
  }

  /// After `def`. One with `=` after its parameters has no `end`.
  void definition(const Mark& def) {
    const auto index = static_cast<long>(marks_.size());
    at_ = skip(at_, " \t\r\n");
    peek() == '(' ? bracketed() : void(operand_or_name());
    if (peek() == '.' || sees("::")) {
      at_ = skip(at_, ".:");
      method_name();
    }
    if (peek() == '=') ++at_;
    at_ = skip(at_, " \t");
    if (peek() == '(') {
      after_ = After::nothing;
      bracketed();
    }
    if (byte_at(skip(at_, " \t")) != '=') marks_.insert(marks_.begin() + index, def);
    after_ = After::nothing;
  }

  bool operand_or_name() { return peek() == '@' || peek() == '$' ? operand() : method_name(); }

  /// Whether a sign of `length` bytes here starts a value, and so is no operator.
  bool starts_value(std::size_t length) const {
    if (after_ != After::name) return after_ != After::value;
    return kSpaces.has(byte_at(at_ - 1)) && !kSpaces.has(peek(length)) && peek(length) != '=';
  }

  /// Passes over a value that starts with a sign, if one does.
  bool operand() {
    const char byte = peek();
    if (byte == '"' || byte == '\'' || byte == '`' || (byte == '/' && starts_value(1))) {
      delimited(0, byte != '\'');
      if (byte == '/') at_ += word_from(at_).size();
    } else if (byte == '$' && !is_word_byte(peek(1))) {
      at_ += 2;
    } else if (byte == '$' || byte == '@') {
      at_ = skip(at_, "$@");
      at_ += word_from(at_).size();
    } else if (byte == ':') {
      return symbol();
    } else if (byte == '%') {
      return starts_value(1) && percent_literal();
    } else if (byte == '?') {
      return starts_value(1) && character();
    } else {
      return sees("<<") && announce_heredoc();
    }
    return true;
  }

  bool symbol() {
    // A colon that touches a string makes it a label.
    if (peek(1) == ':' || (literal_ends_at(at_) && after_ == After::value)) return false;
    ++at_;
    if (method_name()) return true;
    --at_;
    return false;
  }

  bool character() {
    if (kSpaces.has(peek(1)) || (is_word_byte(peek(1)) && is_word_byte(peek(2)))) return false;
    const std::size_t begin = at_++;
    while (sees("\\C-") || sees("\\M-")) at_ += 3;
    at_ += peek() == '\\' ? 2 : 1;
    literal(Literal::Kind::string, begin);
    return true;
  }

  bool percent_literal() {
    const bool has_type = Bytes("qQwWiIrsx").has(peek(1));
    const char opener = peek(has_type ? 2 : 1);
    if (is_word_byte(opener) || kSpaces.has(opener)) return false;
    delimited(has_type ? 2 : 1, !Bytes("qwis").has(peek(1)));
    return true;
  }

  /// `prefix` bytes stand before the delimiter. Brackets as delimiters nest.
  void delimited(std::size_t prefix, bool interpolates) {
    const std::size_t begin = at_;
    const char opener = peek(prefix);
    const std::size_t kind = std::string_view("([{<").find(opener);
    const char closer = kind == text_.npos ? opener : ")]}>"[kind];
    long open = 1;
    for (at_ += prefix + 1; open > 0 && !done();) {
      if (peek() == '\\') {
        escape();
      } else if (interpolates && sees("#{")) {
        ++at_;
        after_ = After::nothing;
        bracketed();
      } else {
        open += peek() == closer ? -1 : peek() == opener ? 1 : 0;
        ++at_;
      }
    }
    if (open > 0) unended_string(begin, {&closer, 1});
    literal(Literal::Kind::string, begin);
  }

  bool announce_heredoc() {
    const bool indented = peek(2) == '~' || peek(2) == '-';
    const std::size_t start = at_ + (indented ? 3 : 2);
    const char quote = byte_at(start);
    const bool is_quoted = Bytes("\"'`").has(quote);
    const std::size_t end = is_quoted ? text_.find_first_of(std::string{quote, '\n'}, start + 1)
                                      : start + word_from(start).size();
    if (end == start || (is_quoted && byte_at(end) != quote) || !starts_value(2)) return false;
    const std::size_t name = start + (is_quoted ? 1 : 0);
    // After a local variable, `a <<b` appends.
    if (after_ == After::name && !indented && !is_quoted && (quote < 'A' || quote > 'Z')) {
      throw CannotTell();
    }
    heredocs_.push_back({at_, text_.substr(name, end - name), indented});
    at_ = end + (is_quoted ? 1 : 0);
    return true;
  }

  After after_ = After::nothing;
  /// The depth of a loop's condition that is still open, at which `do` opens nothing.
  std::optional<long> loop_depth_;
  /// Those whose text starts on the next line.
  std::vector<Heredoc> heredocs_;
};

}  // namespace

Lexed lex_ruby(std::string_view text) {
  return Ruby(text).run();
}

}  // namespace hashline::syntax
