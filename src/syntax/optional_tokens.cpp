// The commas, semicolons and brackets that a formatter may add or drop.

#include <algorithm>

#include "tokens.hpp"
#include "words.hpp"

namespace hashline::syntax {
namespace {

using Kind = Token::Kind;
using Role = Token::Role;

/// How the start of a statement, and each end of the file, is spelt in the sets below.
constexpr std::string_view kStatement = "\n";

/// JavaScript's operators, from those that bind least. A shift counts as two comparisons.
constexpr Words kOperators[] = {"= => ? : yield",
                                "??",
                                "||",
                                "&&",
                                "|",
                                "^",
                                "&",
                                "== != === !==",
                                "< > <= >= in instanceof as satisfies",
                                "+ -",
                                "* / %"};
constexpr std::size_t kSums = 9;
constexpr std::size_t kNoOperator = std::size(kOperators);

std::size_t precedence(std::string_view token) {
  return std::ranges::find_if(kOperators, [&](Words words) { return words.has(token); }) -
         kOperators;
}

/// An open bracket, and what stands directly inside it.
struct Bracket {
  std::size_t at = 0;
  std::size_t commas = 0;
  bool has_semicolon = false;
  bool has_arrow = false;
  /// In JavaScript, the lowest precedence.
  std::size_t loosest = kNoOperator;
  /// Where its latest statement starts.
  std::size_t statement = 0;
};

class Marker {
 public:
  Marker(std::string_view language, std::vector<Token>& tokens)
      : tokens_(tokens),
        is_python_(language == "Python"),
        is_rust_(language == "Rust"),
        is_typescript_(Words("TypeScript TSX").has(language)),
        is_script_(is_typescript_ || language == "JavaScript"),
        is_data_(Words("Bash CSS JSON TOML YAML").has(language)),
        is_shell_(language == "Bash"),
        needs_semicolons_(Words("C C++ C# Java PHP Rust YAML").has(language)) {
    for (std::uint32_t index = 0; index < tokens.size(); ++index) {
      const Token& token = tokens[index];
      if (token.kind != Kind::comment && token.role != Role::optional) code_.push_back(index);
    }
  }

  void run() {
    for (std::size_t at = 0; at < code_.size(); ++at) {
      const std::string_view here = text(at);
      if (here == kStatement) open_.back().statement = at + 1;
      if (here == "=>") open_.back().has_arrow = true;
      if (is_script_ && enclosing() == "(") {
        open_.back().loosest = std::min(open_.back().loosest, precedence(here));
      }
      if (here == "return" && !needs_semicolons_ && !is_python_) mark_bare_return(at);
      if (here.size() != 1) continue;
      if (here == "(" || here == "[" || here == "{") {
        open_.push_back({.at = at, .statement = at + 1});
      } else if ((here == ")" || here == "]" || here == "}") && open_.size() > 1) {
        close(at);
      } else if (here == ",") {
        if (is_trailing_comma(at)) token(at).role = Role::optional;
        ++open_.back().commas;
      } else if (here == ";") {
        semicolon(at);
      } else if (here == "|" && is_typescript_ && Words("= : ( < [ ,").has(text(at - 1))) {
        token(at).role = Role::optional;  // Before the first member of a union.
      }
    }
  }

 private:
  Token& token(std::size_t at) const { return tokens_[code_[at]]; }
  std::string_view text(std::size_t at) const {
    if (at >= code_.size() || token(at).kind == Kind::statement) return kStatement;
    return token(at).kind == Kind::code ? token(at).text : "\"\"";
  }
  bool ends_line(std::size_t at) const {
    return at + 1 >= code_.size() || token(at + 1).line > token(at).line;
  }
  std::string_view enclosing() const { return open_.size() > 1 ? text(open_.back().at) : ""; }

  /// Whether a bracket after `at` calls or indexes it.
  bool is_operand(std::size_t at) const {
    const std::string_view word = text(at);
    if (Words(") ] > ! \"\"").has(word)) return true;
    return is_name_byte(word[0]) &&
           !Words(
                "return yield in if elif else while and or not is assert await for let mut "
                "match except del lambda")
                .has(word);
  }

  /// A `return` at the end of a line returns nothing, whatever the next line holds.
  void mark_bare_return(std::size_t at) const {
    if (ends_line(at) || Words("; }").has(text(at + 1))) token(at).text = "return;";
  }

  bool is_trailing_comma(std::size_t at) const {
    const Bracket& bracket = open_.back();
    const std::string_view next = text(at + 1);
    if (is_shell_ || Words(", [").has(text(at - 1))) return false;
    if (is_rust_ && enclosing() == "{" && bracket.has_arrow) return true;  // Ends a match arm.
    if (is_rust_ && (next == "{" || next == ";") && ends_line(at)) return true;  // Ends a `where`.
    if (next == ">") return is_rust_ || is_typescript_;
    if (next != ")" && next != "]" && next != "}") return false;
    if (bracket.commas > 0 || next == "}" || !(is_python_ || is_rust_)) return true;
    // `(a,)` is a tuple, and so is the index in `a[b,]`.
    return next == ")" ? is_operand(bracket.at - 1) : is_rust_ || !is_operand(bracket.at - 1);
  }

  void semicolon(std::size_t at) {
    Bracket& bracket = open_.back();
    bool is_optional = !needs_semicolons_ && enclosing() != "(" && at != after_condition_;
    if (is_shell_) is_optional = text(at - 1) != ";" && text(at + 1) != ";";
    if (is_rust_)
      is_optional =
          text(at + 1) == "}" && Words("return break continue").has(text(bracket.statement));
    bracket.statement = at + 1;
    if (!is_optional) return void(bracket.has_semicolon = true);
    token(at).role = Role::optional;
    // Either one parts the members of a type.
    if (is_typescript_) token(at).text = ",";
  }

  void close(std::size_t at) {
    const Bracket bracket = open_.back();
    open_.pop_back();
    const std::string_view previous = text(bracket.at - 1);
    if (text(at) == "}") open_.back().statement = at + 1;
    if (text(at) == ")" && is_script_ && Words("if for").has(previous)) after_condition_ = at + 1;
    bool wraps = false;
    if (text(bracket.at) == "(") {
      wraps = !is_data_ && only_wraps(bracket, at);
    } else if (text(bracket.at) == "{" && is_rust_) {
      // The body of a match arm or a closure, if it is one expression.
      wraps = Words("=> | ||").has(previous) && !bracket.has_semicolon && at > bracket.at + 1 &&
              (previous == "=>" || Words(") , ; }").has(text(at + 1)));
    }
    if (!wraps) return;
    token(bracket.at).role = Role::opens_wrap;
    token(bracket.at).closer = code_[at];
  }

  /// Whether the parentheses hold a whole expression, between tokens that bind less than any in it.
  bool only_wraps(const Bracket& bracket, std::size_t closer) const {
    const std::string_view previous = text(bracket.at - 1);
    const std::string_view first = text(bracket.at + 1);
    const std::string_view next = text(closer + 1);
    if (closer == bracket.at + 1)
      return is_python_ && next == ":" && text(bracket.at - 2) == "class";
    if (text(bracket.at - 2) == "." && is_name_byte(previous[0])) return false;
    if (is_python_) return only_wraps_python(bracket, previous, next);
    if (bracket.commas > 0 || bracket.has_semicolon) return false;
    if (is_script_) {
      if (next == "=>" && closer == bracket.at + 2) return true;
      if (first == "<" && text(closer - 1) == ">" && Words("&& || ?").has(previous)) return true;
      if (first == "{" && previous == "=>") return false;
      if (repeats_precedence(bracket, closer)) return true;
    }
    if (Words("if while switch match in range").has(previous)) return next == "{" && !is_script_;
    if (!Words("= := => ( [ , : ? ... return throw yield").has(previous)) return false;
    return ends_expression(closer);
  }

  bool ends_expression(std::size_t at) const {
    const std::string_view next = text(at + 1);
    return Words("; , ) ] } : \n").has(next) ||
           (!needs_semicolons_ && ends_line(at) && is_name_byte(next[0]) &&
            precedence(next) == kNoOperator);
  }

  /// Prettier adds the parentheses in `(a && b) || c`, and drops those in `(a * b) + c`.
  bool repeats_precedence(const Bracket& bracket, std::size_t closer) const {
    const std::string_view previous = text(bracket.at - 1);
    const std::size_t left = precedence(previous);
    const std::size_t right = precedence(text(closer + 1));
    // After `>` they may call a generic function, and `-` may have no left operand.
    const bool is_left_looser =
        Words("( [ , return").has(previous) ||
        (left < bracket.loosest && previous != ">" && (left < kSums || is_operand(bracket.at - 2)));
    const bool is_right_looser = ends_expression(closer) || right < bracket.loosest ||
                                 (right == bracket.loosest && right >= kSums &&
                                  right != kNoOperator && text(closer + 2) != "*");
    return is_left_looser && is_right_looser && bracket.loosest > 0 && text(closer + 1) != "=>";
  }

  bool only_wraps_python(const Bracket& bracket, std::string_view previous,
                         std::string_view next) const {
    const bool is_nested = open_.size() > 1;
    const std::string_view keyword = text(open_.back().statement);
    if (previous == "for") return next == "in";
    if (previous == "in" && (is_nested || !Words("for async").has(keyword))) return false;
    if (bracket.commas > 0) {
      return !is_nested && Words("= return yield import in with del \n").has(previous) &&
             Words("= : ; \n").has(next);
    }
    if (previous == "if" && keyword != "if" && !is_nested) return false;
    return Words("= ( [ { , : -> return yield import in with del assert if elif while except \n")
               .has(previous) &&
           Words("= , ) ] } : ; for as \n").has(next);
  }

  std::vector<Token>& tokens_;
  const bool is_python_;
  const bool is_rust_;
  const bool is_typescript_;
  const bool is_script_;
  const bool is_data_;
  const bool is_shell_;
  const bool needs_semicolons_;
  /// The tokens outside comments. Positions here count these.
  std::vector<std::uint32_t> code_;
  /// The first stands for the file.
  std::vector<Bracket> open_{1};
  /// Where a semicolon would be the whole body of an `if` or `for`.
  std::size_t after_condition_ = SIZE_MAX;
};

}  // namespace

void mark_optional_tokens(std::string_view language, std::vector<Token>& tokens) {
  Marker(language, tokens).run();
}

}  // namespace hashline::syntax
