// C, C++ and C#, in which each branch of an `#if` may open or close the same bracket.

#include <algorithm>
#include <span>
#include <utility>

#include "braces.hpp"
#include "hashline/text/strings.hpp"
#include "lexers.hpp"

namespace hashline::syntax {
namespace {

class Preprocessed : public BraceScanner {
 protected:
  explicit Preprocessed(std::string_view text) : BraceScanner(text, Nesting::flat) {}

  /// Passes over what follows the name of a directive.
  virtual void rest_of_directive(std::string_view name) = 0;

  bool directive() {
    if (peek() != '#' || !starts_code_line()) return false;
    const std::size_t begin = at_;
    const std::string_view name = name_of_directive(at_);
    at_ = skip(at_ + 1, " \t") + name.size();
    const std::size_t argument = at_;
    rest_of_directive(name);
    literal(Literal::Kind::directive, begin);

    const std::string_view condition = trim(text_.substr(argument, at_ - argument));
    const bool starts = name.starts_with("if");
    const bool continues = name.starts_with("el") && !conditionals_.empty();
    if (starts) {
      if (conditionals_.size() == kMaxConditionals) throw CannotTell();
      conditionals_.push_back({.at = begin,
                               .condition = text_.substr(begin, at_ - begin),
                               .first_mark = marks_.size(),
                               .is_linkage = condition.find("__cplusplus") != condition.npos});
    }
    if (continues) end_branch();
    if (name == "endif") end_conditional(begin);
    if ((starts || continues) && Words("0 false").has(condition.substr(0, condition.find(' '))) &&
        condition.find("||") == condition.npos) {
      pass_dead_branch();
    }
    return true;
  }

  /// The marks from `first` on that have no partner among them.
  std::vector<Mark> unpaired_since(std::size_t first) const {
    std::vector<Mark> left;
    for (const Mark& mark : std::span(marks_).subspan(first)) {
      if (!mark.opens && !left.empty() && left.back().opens && left.back().kind == mark.kind) {
        left.pop_back();
      } else {
        left.push_back(mark);
      }
    }
    return left;
  }

 private:
  static constexpr std::size_t kMaxConditionals = 200;

  struct Conditional {
    std::size_t at = 0;
    /// The directive, unless the first branch was balanced.
    std::string_view condition;
    /// Of the current branch.
    std::size_t first_mark = 0;
    /// Whether it may hold half of `extern "C" { }`, whose other half is sure to be kept with it.
    bool is_linkage = false;
    /// What the first branch that is not balanced leaves unpaired.
    std::vector<Mark> unpaired;
    /// Whether a conditional inside it accounts for that.
    bool inherited = false;
  };

  /// A comment may stand before a directive.
  bool starts_code_line() const {
    if (starts_line(at_) || lexed_.literals.empty()) return starts_line(at_);
    const Literal& last = lexed_.literals.back();
    return last.kind == Literal::Kind::comment && at_ - last.end <= 1 && starts_line(last.begin);
  }

  std::string_view name_of_directive(std::size_t hash) const {
    return word_from(skip(hash + 1, " \t"));
  }

  /// Of branches that all open the same bracket, only the first counts.
  void end_branch() {
    Conditional& conditional = conditionals_.back();
    std::vector<Mark> unpaired = unpaired_since(conditional.first_mark);
    if (conditional.unpaired.empty()) {
      if (unpaired.empty()) conditional.condition = {};
      conditional.unpaired = std::move(unpaired);
    } else if (!unpaired.empty()) {
      lexed_.preprocessed |=
          !std::ranges::equal(unpaired, conditional.unpaired, {}, &Mark::token, &Mark::token);
      const auto is_unpaired = [&](const Mark& mark) {
        return std::ranges::binary_search(unpaired, mark.at, {}, &Mark::at);
      };
      marks_.erase(std::remove_if(marks_.begin() + static_cast<long>(conditional.first_mark),
                                  marks_.end(), is_unpaired),
                   marks_.end());
    }
    conditional.first_mark = marks_.size();
  }

  void end_conditional(std::size_t at) {
    if (conditionals_.empty()) return fault(Fault::Kind::stray, at, "#endif");
    end_branch();
    const Conditional ended = std::move(conditionals_.back());
    conditionals_.pop_back();
    if (ended.unpaired.empty() || ended.is_linkage) return;
    if (!conditionals_.empty()) conditionals_.back().inherited = true;
    if (ended.inherited) return;
    // Two with different conditions may or may not be compiled together.
    lexed_.preprocessed |= lopsided_ && (lopsided_ != ended.condition || lopsided_->empty());
    lopsided_ = ended.condition;
  }

  /// `#if 0` holds any text.
  void pass_dead_branch() {
    const std::size_t begin = at_;
    for (std::size_t nested = 0; !done(); at_ = line_end(at_ + 1)) {
      const std::size_t start = skip(at_ + 1, " \t");
      if (byte_at(start) != '#') continue;
      const std::string_view name = name_of_directive(start);
      if (nested == 0 && (name == "endif" || name.starts_with("el"))) break;
      if (name.starts_with("if")) ++nested;
      if (name == "endif") --nested;
    }
    literal(Literal::Kind::comment, begin);
  }

  void finish() override {
    for (const Conditional& open : conditionals_) fault(Fault::Kind::unclosed, open.at, "#if");
  }

  std::vector<Conditional> conditionals_;
  /// The condition of the latest conditional that was not balanced.
  std::optional<std::string_view> lopsided_;
};

class C : public Preprocessed {
 public:
  explicit C(std::string_view text) : Preprocessed(text) {}

 private:
  bool special() override {
    if (peek() == '#') return !in_directive_ && directive();
    if (peek() == '\'' && separates_digits()) return false;
    if (peek() != '"' || !Words("R LR uR UR u8R").has(word_until(at_))) return plain_string();
    constexpr std::size_t kLongestDelimiter = 16;
    const std::size_t length = from(at_ + 1).substr(0, kLongestDelimiter + 1).find('(');
    if (length == text_.npos) return plain_string();
    string(length + 2, {.closer = ')' + std::string(text_.substr(at_ + 1, length)) + '"',
                        .escapes = false,
                        .multiline = true});
    return true;
  }

  bool separates_digits() const {
    const std::string_view before = word_until(at_);
    return !before.empty() && is_word_byte(peek(1)) &&
           (is_digit(before.front()) ||
            (Bytes("'.").has(byte_at(at_ - before.size() - 1)) && peek(2) != '\''));
  }

  void line_comment() override {
    const std::size_t begin = at_;
    while (!done() && peek() != '\n') peek() == '\\' && is_continuation() ? escape() : void(++at_);
    literal(Literal::Kind::comment, begin);
  }

  bool is_continuation() const { return peek(1) == '\n' || sees("\\\r\n"); }

  void rest_of_directive(std::string_view name) override {
    const std::size_t marks = marks_.size();
    const std::size_t faults = lexed_.faults.size();
    static constexpr Bytes kSpecial = "\"'/()[]{}";
    const std::string_view first_line = text_.substr(at_, line_end(at_) - at_);
    in_directive_ = true;
    if (name == "include" && byte_at(skip(at_, " \t")) == '<') {
      at_ = std::min(text_.find_first_of(">\n", at_), text_.size());
    }
    while (!done() && peek() != '\n') {
      if (peek() == '\\' && is_continuation()) {
        escape();
      } else {
        kSpecial.has(peek()) ? step() : void(++at_);
      }
    }
    in_directive_ = false;
    // Code that uses such a macro need not balance.
    if (name == "define" && !unpaired_since(marks).empty()) {
      lexed_.preprocessed = true;
      lexed_.lopsided_macros.push_back(first_line);
    }
    marks_.resize(marks);
    // A lone quote is at home in `#error`.
    if (!done()) lexed_.faults.resize(faults);
  }

  bool in_directive_ = false;
};

class CSharp : public Preprocessed {
 public:
  explicit CSharp(std::string_view text) : Preprocessed(text) {}

 private:
  bool special() override {
    if (peek() != '"') return directive() || plain_string();
    const std::size_t prefix = text_.substr(0, at_).find_last_not_of("$@") + 1;
    const std::string_view signs = text_.substr(prefix, at_ - prefix);
    const auto has = [&](char byte) { return signs.find(byte) != signs.npos; };
    const std::size_t begin = at_;
    const std::size_t quotes = skip(at_, "\"") - at_;
    const bool verbatim = has('@');
    if (quotes >= 3 && !verbatim) {
      string(quotes, {.closer = text_.substr(at_, quotes), .escapes = false, .multiline = true});
      return true;
    }
    const Quoting quoting{
        .closer = "\"", .escapes = !verbatim, .multiline = verbatim, .field = has('$') ? "{" : ""};
    do {
      string(1, quoting);
    } while (verbatim && peek() == '"');
    literal(Literal::Kind::string, begin);
    return true;
  }

  void field(const Quoting& /*quoting*/) override {
    sees("{{") ? void(at_ += 2) : formatted_field();
  }

  void rest_of_directive(std::string_view /*name*/) override { at_ = line_end(at_); }
};

}  // namespace

Lexed lex_c(std::string_view text) {
  return C(text).run();
}

Lexed lex_csharp(std::string_view text) {
  return CSharp(text).run();
}

}  // namespace hashline::syntax
