// JavaScript and TypeScript, where what came before decides what `/` and `<` start.

#include <set>
#include <utility>

#include "lexers.hpp"

namespace hashline::syntax {
namespace {

enum class Tags { none, jsx };

class JavaScript : public Scanner {
 public:
  JavaScript(std::string_view text, Tags tags) : Scanner(text), tags_(tags) {}

 private:
  void step() override {
    static constexpr Bytes kSpecial = "\"'`/<()[]{}";
    const char byte = peek();
    if (!kSpecial.has(byte)) {
      at_ = kSpecial.next_in(text_, at_);
    } else if (byte == '"' || byte == '\'') {
      string(1, {.closer = text_.substr(at_, 1)});
    } else if (byte == '`') {
      string(1, {.closer = "`", .multiline = true, .field = "${"});
    } else if (byte == '/') {
      if (!comment() && (follows_operand() || !regular_expression())) ++at_;
    } else if (byte == '<') {
      angle();
    } else {
      if (byte == '(') {
        const std::size_t end = code_until(at_);
        const std::string_view word = keyword_until(end);
        conditions_.push_back(
            word == "if" || word == "while" || word == "for" ||
            (word == "await" && word_until(code_until(end - word.size())) == "for"));
      } else if (byte == ')' && !conditions_.empty()) {
        if (conditions_.back()) condition_end_ = at_ + 1;
        conditions_.pop_back();
      }
      bracket();
    }
  }

  bool comment() {
    if (sees("//")) {
      line_comment();
    } else if (sees("/*")) {
      block_comment(Nesting::flat);
    } else {
      return false;
    }
    return true;
  }

  /// The word that ends at `end`, unless it names a property.
  std::string_view keyword_until(std::size_t end) const {
    const std::string_view word = word_until(end);
    const std::string_view before = text_.substr(0, end - word.size());
    const bool is_name = before.ends_with('$') || before.ends_with('#') ||
                         (before.ends_with('.') && !before.ends_with("..."));
    return is_name ? "" : word;
  }

  bool follows_operand() const {
    std::size_t end = code_until(at_);
    // TypeScript's `a!` touches its operand.
    while (byte_at(end - 1) == '!') --end;
    const char last = byte_at(end - 1);
    if (is_word_byte(last)) {
      return !word_until(end).empty() &&
             !Words(
                  "return typeof instanceof in of new delete void throw case default do else "
                  "yield await")
                  .has(keyword_until(end));
    }
    if (last == ')') return end != condition_end_;
    if (last == '+' || last == '-') return byte_at(end - 2) == last;
    if (last == '.') return byte_at(end - 2) != '.';
    return last == ']' || last == '$' || literal_ends_at(end);
  }

  void angle() {
    if (sees("<%") || sees("<!--")) throw CannotTell();
    if (tags_ == Tags::jsx && starts_tag() && !follows_operand() && !starts_type_parameters()) {
      element();
    } else {
      at_ = skip(at_, "<");
    }
  }

  bool starts_tag() const {
    const char next = byte_at(skip(at_ + 1, " \t\r\n"));
    return next == '>' || next == '$' || (is_word_byte(next) && !is_digit(next));
  }

  std::string_view name_from(std::size_t begin) const {
    static constexpr Bytes kJoiners = "$.-:";
    std::size_t end = begin;
    while (is_word_byte(byte_at(end)) || kJoiners.has(byte_at(end))) ++end;
    return from(begin).substr(0, end - begin);
  }

  /// As in `<T,>(a: T) => a`, or in Flow and in types `<T>(a: T) => T`.
  bool starts_type_parameters() {
    const std::size_t begin = skip(at_ + 1, " \t\r\n");
    const std::string_view name = name_from(begin);
    const std::size_t next = skip(begin + name.size(), " \t\r\n");
    if (name.empty()) return false;
    if (name == "const" || name.ends_with(':') || Bytes(",=:").has(byte_at(next))) return true;
    if (word_from(next) == "extends") return !Bytes("=>/").has(byte_at(next + 7));
    const std::size_t parameters = skip(next + 1, " \t\r\n");
    return byte_at(next) == '>' && byte_at(parameters) == '(' &&
           (!is_ever_closed(name) || arrow_follows(parameters));
  }

  /// Whether `=>` comes before any tag or brace. An element's text cannot hold it.
  bool arrow_follows(std::size_t position) const {
    const std::size_t next = text_.find_first_of("<>{", position);
    return byte_at(next) == '>' && byte_at(next - 1) == '=';
  }

  bool is_ever_closed(std::string_view name) {
    if (!closed_) {
      closed_.emplace();
      for (std::size_t at = 0; (at = text_.find("</", at)) != text_.npos; at += 2) {
        closed_->insert(name_from(at + 2));
      }
    }
    return closed_->contains(name);
  }

  void element() {
    const Descent descent(*this);
    static constexpr Bytes kSpecial = "<{}";
    long open = tag();
    while (open > 0 && !done()) {
      const std::size_t begin = std::exchange(at_, kSpecial.next_in(text_, at_));
      const std::size_t words = skip(begin, " \t\r\n");
      if (words < at_) {
        lexed_.literals.push_back({Literal::Kind::string, words, code_until(at_)});
      }
      if (peek() == '<') {
        open += tag();
      } else if (!done()) {
        peek() == '{' ? container() : bracket();
      }
    }
  }

  /// Code in braces. A closing tag ends it too, so that one lost brace is one fault.
  void container() {
    const Descent descent(*this);
    const long outside = open_[2];
    bracket();
    while (!done() && open_[2] > outside) {
      if (sees("</") && (peek(2) == '>' || peek(2 + name_from(at_ + 2).size()) == '>')) break;
      step();
    }
    open_[2] = outside;
  }

  /// Returns by how much the tag changes the number of open elements.
  long tag() {
    const std::size_t begin = at_;
    at_ = skip(at_ + 1, " \t\r\n");
    while (comment()) at_ = skip(at_, " \t\r\n");
    const bool closes = peek() == '/';
    if (closes) at_ = skip(at_ + 1, " \t\r\n");
    const std::string_view name = name_from(at_);
    at_ += name.size();
    const std::size_t index = marks_.size();
    marks_.push_back({begin, text_.substr(begin, at_ - begin), name, !closes});
    if (peek() == '<') type_arguments();
    while (!done() && peek() != '>') {
      if (sees("/>")) {
        marks_.push_back({at_, "/>", name, false});
        at_ += 2;
        return 0;
      }
      if (!attribute()) {
        fault(Fault::Kind::unended, begin, "the tag that starts here has no closing >");
        return closes ? -1 : 1;
      }
    }
    ++at_;
    if (byte_at(begin + marks_[index].token.size()) == '>') {
      marks_[index].token = text_.substr(begin, at_ - begin);
    }
    return closes ? -1 : 1;
  }

  /// Passes over a piece of an attribute. False at the start of another tag.
  bool attribute() {
    const char byte = peek();
    if (byte == '"' || byte == '\'') {
      string(1, {.closer = text_.substr(at_, 1), .escapes = false, .multiline = true});
    } else if (byte == '{') {
      container();
    } else if (byte == '<') {
      if (byte_at(code_until(at_) - 1) != '=') return false;
      element();
    } else if (!comment()) {
      bracket();
    }
    return true;
  }

  void type_arguments() {
    long open = 0;
    do {
      if (peek() == '<') ++open;
      if (peek() == '>' && byte_at(at_ - 1) != '=') --open;
      Bytes("\"'`").has(peek()) ? step() : bracket();
    } while (open > 0 && !done());
  }

  Tags tags_;
  /// For each open parenthesis, whether a statement follows it, as in `if (a) /b/.test(c)`.
  std::vector<bool> conditions_;
  std::size_t condition_end_ = 0;
  /// The names in closing tags.
  std::optional<std::set<std::string_view>> closed_;
};

}  // namespace

Lexed lex_jsx(std::string_view text) {
  return JavaScript(text, Tags::jsx).run();
}

Lexed lex_typescript(std::string_view text) {
  return JavaScript(text, Tags::none).run();
}

}  // namespace hashline::syntax
