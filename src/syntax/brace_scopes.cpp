#include "brace_scopes.hpp"

#include <utility>

#include "literals.hpp"

namespace hashline::syntax {
namespace {

// What closes a template's field and an `#if`, beside the brackets that stand for themselves.
constexpr char kFieldEnd = '`';
constexpr char kBranchEnd = '#';

bool is_space(char byte) {
  return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/// Each function that takes a token's offset gives where the token ends, or `kUnsure`.
class Lexer {
 public:
  Lexer(Lexis lexis, std::string_view text)
      : lexis_(lexis),
        is_script_(lexis == Lexis::kTypeScript || lexis == Lexis::kJsx),
        text_(text) {
    found_.scopes.push_back({0, text.size()});
  }

  std::optional<BraceScopes> run() && {
    std::size_t at = is_script_ && text_.starts_with("#!") ? text_.find('\n') : 0;
    while (at < text_.size()) {
      if (is_space(text_[at])) {
        ++at;
      } else if (text_[at] == '/' && (byte_at(at + 1) == '/' || byte_at(at + 1) == '*')) {
        at = pass_comment(lexis_, text_, at);
      } else {
        if (std::exchange(after_stop_, false)) found_.stops.push_back({code_end_, at, scope_});
        if (auto& first = found_.scopes[scope_].first_code; !first) first = at;
        code_end_ = at = token(at);
      }
    }
    if (at == kUnsure || !open_.empty()) return std::nullopt;
    return std::move(found_);
  }

 private:
  struct Open {
    char closer = 0;
    /// Where the code before it ends.
    std::size_t follows = 0;
  };
  enum class Expected { kOperand, kOperator, kEither };

  char byte_at(std::size_t at) const { return at < text_.size() ? text_[at] : '\n'; }
  static bool closes_scope(char closer) { return closer == '}' || closer == kBranchEnd; }

  std::size_t token(std::size_t at) {
    switch (const char byte = text_[at]) {
      case '(':
        return open(')', at + 1);
      case '[':
        return open(']', at + 1);
      case '{':
        return open('}', at + 1);
      case ')':
      case ']':
        return close(byte, at) ? at + 1 : kUnsure;
      case '}':
        if (close(kFieldEnd, at)) return template_text(at);
        return close(byte, at) ? stop(at + 1) : kUnsure;
      case ';':
        // In Go it parts the header of an `if`, `for` or `switch`.
        return lexis_ == Lexis::kGo ? at + 1 : stop(at + 1);
      case '`':
        if (lexis_ != Lexis::kGo) return is_script_ ? template_text(at) : kUnsure;
        [[fallthrough]];
      case '"':
      case '\'':
        return pass_quoted(lexis_, text_, at);
      case '/':
      case '<':
        return is_script_ ? operator_or_literal(at) : at + 1;
      case '#':
        return lexis_ == Lexis::kC ? directive(at) : at + 1;
      case '\\':
        return kUnsure;
      default:
        return plain_code(at);
    }
  }

  /// Words and operators, as one token.
  std::size_t plain_code(std::size_t at) const {
    static constexpr Bytes kSpecial = "()[]{};`\"'/<#\\\n";
    at = kSpecial.next_in(text_, at + 1);
    while (is_space(text_[at - 1])) --at;
    return at;
  }

  std::size_t open(char closer, std::size_t end) {
    open_.push_back({closer, code_end_});
    if (closes_scope(closer)) {
      found_.scopes.push_back({end, end, std::exchange(scope_, found_.scopes.size())});
    }
    return end;
  }

  bool close(char closer, std::size_t at) {
    if (open_.empty() || open_.back().closer != closer) return false;
    last_closed_ = open_.back();
    open_.pop_back();
    if (closes_scope(closer)) {
      found_.scopes[scope_].end = at;
      scope_ = found_.scopes[scope_].parent;
    }
    return true;
  }

  std::size_t stop(std::size_t end) {
    after_stop_ = open_.empty() || closes_scope(open_.back().closer);
    return end;
  }

  std::size_t template_text(std::size_t at) {
    const std::size_t end = pass_template_text(text_, at);
    return end != kUnsure && text_[end - 1] == '{' ? open(kFieldEnd, end) : end;
  }

  std::size_t directive(std::size_t at) {
    const std::size_t end = pass_directive(text_, at);
    const std::size_t name_at = text_.find_first_not_of(" \t", at + 1);
    const bool starts_line = code_end_ == 0 || text_.find('\n', code_end_) < at;
    if (end == kUnsure || name_at >= end || !starts_line) return kUnsure;
    const std::string_view name = word_from(text_, name_at);
    if ((name == "endif" || name.starts_with("el")) && !close(kBranchEnd, at)) return kUnsure;
    return name.starts_with("if") || name.starts_with("el") ? open(kBranchEnd, end) : stop(end);
  }

  /// Where an operand is due, `/` opens a regular expression and `<` an element of JSX.
  std::size_t operator_or_literal(std::size_t at) const {
    if (text_[at] == '<' && lexis_ == Lexis::kTypeScript) return at + 1;
    const Expected expected = expected_after(code_end_);
    if (expected == Expected::kOperator) return at + (text_.substr(at).starts_with("<<") ? 2 : 1);
    const bool is_literal = expected == Expected::kOperand && text_[at] == '/';
    return is_literal ? pass_regular_expression(text_, at) : kUnsure;
  }

  Expected expected_after(std::size_t end) const {
    if (end == 0) return Expected::kOperand;
    const char last = text_[end - 1];
    const char before_last = end > 1 ? text_[end - 2] : ' ';
    if (is_name_byte(last)) {
      const std::string_view word = word_until(text_, end);
      // Each of these can also be a property's name.
      if (word == "return" && (end == word.size() || is_space(text_[end - word.size() - 1]))) {
        return Expected::kOperand;
      }
      constexpr Words kKeywords =
          "return typeof instanceof in of new delete void throw case do else yield await default "
          "extends break continue";
      return kKeywords.has(word) ? Expected::kEither : Expected::kOperator;
    }
    if (last == ')') {
      return Words("if while for with await").has(word_until(text_, last_closed_.follows))
                 ? Expected::kEither
                 : Expected::kOperator;
    }
    if (std::string_view("]\"'`").find(last) != text_.npos) return Expected::kOperator;
    // TypeScript also has a `!` that follows its operand.
    const bool opens_operand = std::string_view("([{,;:=?&|*%^~").find(last) != text_.npos ||
                               (last == '>' && before_last == '=') ||
                               (last == '!' && (before_last == '(' || before_last == ' ')) ||
                               ((last == '+' || last == '-') && before_last != last);
    return opens_operand ? Expected::kOperand : Expected::kEither;
  }

  Lexis lexis_;
  bool is_script_;
  std::string_view text_;
  BraceScopes found_;
  std::vector<Open> open_;
  Open last_closed_;
  std::size_t scope_ = 0;
  std::size_t code_end_ = 0;
  bool after_stop_ = false;
};

}  // namespace

std::optional<BraceScopes> brace_scopes(Lexis lexis, std::string_view text) {
  return Lexer(lexis, text).run();
}

}  // namespace hashline::syntax
