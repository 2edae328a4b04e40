// Bash, where a keyword or a brace counts only at the start of a command.

#include <utility>

#include "lexers.hpp"

namespace hashline::syntax {
namespace {

constexpr Bytes kEndsWord = " \t\r\n;&|<>()";

class Bash : public Scanner {
 public:
  explicit Bash(std::string_view text) : Scanner(text) {}

  /// Where the script first ends itself, outside any indented block.
  std::size_t leaves_at() const { return leaves_; }

 private:
  /// What the next word is.
  enum class Place { command, argument, function_name, loop_variable, subject, pattern };

  struct Heredoc {
    std::size_t at = 0;
    std::string name;
    bool indented = false;
  };

  void step() override {
    const char byte = peek();
    if (byte == ' ' || byte == '\t' || byte == '\r') {
      ++at_;
    } else if (sees("\\\n") || sees("\\\r\n")) {
      escape();
    } else if (byte == '#') {
      line_comment();
    } else if (byte == '\n') {
      new_line();
    } else if (!kEndsWord.has(byte) || sees("<(") || sees(">(")) {
      word();
    } else if (place_ == Place::pattern) {
      if (byte == ')') place_ = Place::command;
      ++at_;
    } else {
      punctuation();
    }
  }

  void new_line() {
    ++at_;
    for (const Heredoc& heredoc : std::exchange(heredocs_, {})) {
      here_document(heredoc.at, heredoc.name, heredoc.indented ? "\t" : "");
      if (peek() != ')') at_ = line_end(at_) + 1;
    }
    if (place_ != Place::pattern && place_ != Place::subject) place_ = Place::command;
  }

  bool ends_here_document(std::size_t position) const override {
    return Scanner::ends_here_document(position) || (open_[0] > 0 && byte_at(position) == ')');
  }

  void punctuation() {
    if (sees("<<<")) return void(at_ += 3);
    if (sees("<<")) return announce_heredoc();
    if (sees("<%")) throw CannotTell();
    if (sees(">&") || sees("<&") || sees(">|") || sees("&>")) return void(at_ += 2);
    if (peek() == '<' || peek() == '>') {
      place_ = Place::argument;
      return void(++at_);
    }
    if (sees(";;") || sees(";&")) {
      place_ = Place::pattern;
      return void(at_ = skip(at_, ";&"));
    }
    sees("((") && is_arithmetic() ? enclosed('(', ')') : bracket();
    place_ = Place::command;
  }

  void announce_heredoc() {
    Heredoc heredoc{.at = at_, .indented = peek(2) == '-'};
    char quote = 0;
    for (at_ = skip(at_ + (heredoc.indented ? 3 : 2), " \t");
         quote != 0 ? peek() != '\n' : !kEndsWord.has(peek()); ++at_) {
      if (quote == 0 && (peek() == '"' || peek() == '\'')) {
        quote = peek();
      } else if (peek() == quote) {
        quote = 0;
      } else if (peek() != '\\' || quote != 0) {
        heredoc.name += peek();
      }
    }
    heredocs_.push_back(std::move(heredoc));
  }

  /// Whether the `((` here ends with `))`, and so is not two subshells.
  bool is_arithmetic() {
    std::size_t end = at_ + 2;
    for (long open = 1; open > 0 && end < text_.size(); ++end) {
      open += text_[end] == '(' ? 1 : text_[end] == ')' ? -1 : 0;
    }
    reread(end - at_);
    return byte_at(end) == ')';
  }

  void word() {
    const std::size_t begin = at_;
    const Place place = place_;
    if (peek() == '{' && peek(1) != ' ') reject_template_tag();
    do {
      part_of_word();
    } while (!done() && (!kEndsWord.has(peek()) || opens_inside_word()) && !ends_at_continuation());
    at_ = std::min(at_, text_.size());
    place_ = after_word(place, begin, text_.substr(begin, at_ - begin));
  }

  bool ends_at_continuation() const {
    return (sees("\\\n") && kEndsWord.has(peek(2))) || (sees("\\\r\n") && kEndsWord.has(peek(3)));
  }

  /// As in `a=(b c)` and `@(a|b)`.
  bool opens_inside_word() const {
    const char last = byte_at(at_ - 1);
    return peek() == '(' && Bytes("=@?*+!").has(last) && (last == '=' || peek(1) != ')') &&
           (last != '!' || place_ != Place::command);
  }

  Place after_word(Place place, std::size_t begin, std::string_view word) {
    if (place == Place::subject) return word == "in" ? Place::pattern : place;
    if (place == Place::function_name) return Place::command;
    if (place == Place::loop_variable) return Place::command;
    if (place == Place::argument || (place == Place::pattern && word != "esac")) return place;

    for (const auto& [opener, closer] :
         {std::pair{"if", "fi"}, {"do", "done"}, {"case", "esac"}, {"{", "}"}}) {
      if (word == opener || word == closer) marks_.push_back({begin, word, closer, word == opener});
    }
    if (word == "exit" || (word == "exec" && is_word_byte(peek(1)) && !is_digit(peek(1)))) {
      if (byte_at(begin - 1) == '\n' || byte_at(begin - 2) == '\n')
        leaves_ = std::min(leaves_, at_);
    }
    if (word == "[[") condition();
    if (word == "case") return Place::subject;
    if (word == "function") return Place::function_name;
    if (word == "coproc" && !from(skip(at_, " \t")).starts_with('{')) return Place::function_name;
    if (word == "for" || word == "select") return Place::loop_variable;
    return Words("if then elif else fi while until do done esac { } ! time coproc [[").has(word)
               ? Place::command
               : Place::argument;
  }

  /// After `[[`. Its parentheses may be those of a regular expression.
  void condition() {
    const std::size_t begin = at_ - 2;
    while (!done() && !(sees("]]") && Bytes(" \t\n)").has(byte_at(at_ - 1)) &&
                        (kEndsWord.has(peek(2)) || peek(2) == '`'))) {
      if (peek() == '#' && kSpaces.has(byte_at(at_ - 1)) && starts_line(at_)) line_comment();
      kEndsWord.has(peek()) ? void(++at_) : part_of_word();
    }
    if (done()) fault(Fault::Kind::unclosed, begin, "[[");
    at_ += 2;
  }

  void part_of_word() {
    const char byte = peek();
    if (byte == '\\') {
      escape();
    } else if (byte == '\'' || sees("$'")) {
      string(byte == '$' ? 2 : 1, {.closer = "'", .escapes = byte == '$', .multiline = true});
    } else if (byte == '"') {
      double_quoted();
    } else if (byte == '(') {
      byte_at(at_ - 1) == '=' ? array() : enclosed('(', ')');
    } else if (sees("<(") || sees(">(")) {
      substitution();
    } else if (!expansion()) {
      ++at_;
    }
  }

  void double_quoted() {
    const std::size_t begin = at_;
    for (++at_; !done() && peek() != '"';) {
      if (!expansion()) peek() == '\\' ? escape() : void(++at_);
    }
    if (done()) unended_string(begin, "\"");
    ++at_;
    literal(Literal::Kind::string, begin);
  }

  bool expansion() {
    if (peek() == '`') {
      string(1, {.closer = "`", .multiline = true});
    } else if (sees("$$")) {
      at_ += 2;
    } else if (sees("${")) {
      parameter();
    } else if (sees("$[")) {
      ++at_;
      enclosed('[', ']');
    } else if (sees("$(")) {
      substitution();
    } else {
      return false;
    }
    return true;
  }

  void parameter() {
    const Descent descent(*this);
    const std::size_t begin = at_;
    // Whether a single quote in "${a:-'}" is one depends on the shell, so it needs a partner.
    for (at_ += 2; !done() && peek() != '}';) {
      const bool is_lone_quote =
          peek() == '\'' && byte_at(text_.find_first_of("'\n", at_ + 1)) != '\'';
      is_lone_quote || kEndsWord.has(peek()) ? void(++at_) : part_of_word();
    }
    if (done()) fault(Fault::Kind::unclosed, begin, "${");
    ++at_;
  }

  /// At the byte before the parenthesis.
  void substitution() {
    ++at_;
    if (sees("((") && is_arithmetic()) return enclosed('(', ')');
    const Place outside = std::exchange(place_, Place::command);
    std::vector<Heredoc> waiting = std::exchange(heredocs_, {});
    bracketed();
    heredocs_.insert(heredocs_.begin(), waiting.begin(), waiting.end());
    place_ = outside;
  }

  void array() {
    const Descent descent(*this);
    bracket();
    while (!done() && peek() != ')') {
      if (peek() == '#' && kEndsWord.has(byte_at(at_ - 1))) {
        line_comment();
      } else {
        kEndsWord.has(peek()) && peek() != '(' && peek(1) != '(' ? void(++at_) : part_of_word();
      }
    }
    if (!done()) bracket();
  }

  /// Arithmetic or a pattern, which holds no commands of its own.
  void enclosed(char opener, char closer) {
    const Descent descent(*this);
    long open = 0;
    do {
      if (peek() == opener || peek() == closer) {
        open += peek() == opener ? 1 : -1;
        bracket();
      } else {
        kEndsWord.has(peek()) ? void(++at_) : part_of_word();
      }
    } while (open > 0 && !done());
  }

  Place place_ = Place::command;
  std::size_t leaves_ = std::string_view::npos;
  /// Those whose text starts on the next line.
  std::vector<Heredoc> heredocs_;
};

}  // namespace

Lexed lex_bash(std::string_view text) {
  const std::string_view first_line = text.substr(0, text.find('\n'));
  const auto has = [&](std::string_view part) { return first_line.find(part) != text.npos; };
  const bool is_ours = has("ash") || has("/sh") || has(" sh");
  if ((has("#!") && !is_ours) || has("#compdef")) throw CannotTell();
  Bash bash(text);
  Lexed lexed = bash.run();
  // The shell reads no further, so an archive or a program in another language may follow.
  if (!lexed.faults.empty() && lexed.faults.front().at > bash.leaves_at()) throw CannotTell();
  return lexed;
}

}  // namespace hashline::syntax
