#include "tokens.hpp"

#include <algorithm>
#include <utility>

#include "hashline/text/strings.hpp"
#include "lexer.hpp"
#include "words.hpp"

namespace hashline::syntax {
namespace {

using Kind = Token::Kind;
using Role = Token::Role;

/// What a line break and the indentation after it mean.
enum class Margin { nothing, python, yaml, make, shell, exact };

Margin margin_of(std::string_view path, std::string_view language, bool is_lexed) {
  const std::string_view file = path.substr(path.rfind('/') + 1);
  if (Words("Makefile makefile GNUmakefile").has(file) || file.ends_with(".mk"))
    return Margin::make;
  if (!Words("Python YAML Bash").has(language)) return Margin::nothing;
  if (!is_lexed) return Margin::exact;
  if (language == "Bash") return Margin::shell;
  return language == "Python" ? Margin::python : Margin::yaml;
}

/// A string's text without the backslashes before quotes. A template's `${a + b}` loses its blanks.
std::string unescaped(std::string_view body, bool is_template) {
  std::string text;
  std::size_t braces = 0;
  char quote = 0;
  for (std::size_t at = 0; at < body.size(); ++at) {
    char byte = body[at];
    if (byte == '\\' && at + 1 < body.size()) {
      byte = body[++at];
      if (byte != '"' && byte != '\'') text += '\\';
    } else if (braces == 0) {
      if (is_template && byte == '{' && text.ends_with('$')) braces = 1;
    } else if (quote == 0 ? Bytes("\"'`").has(byte) : byte == quote) {
      quote = quote == 0 ? byte : '\0';
      if (byte == '\'') byte = '"';
    } else if (quote == 0) {
      if (byte == ' ') continue;
      if (byte == '{') ++braces;
      if (byte == '}') --braces;
    }
    text += byte;
  }
  return text;
}

class Tokenizer {
 public:
  Tokenizer(std::string_view path, const Lines& lines) : lines_(lines), text_(lines.bytes()) {
    language_ = language_for(path);
    if (language_ != nullptr) lexed_ = lex(*language_, text_);
    if (lexed_) name_ = language_name(*language_);
    margin_ = margin_of(path, language_ ? language_name(*language_) : "", lexed_.has_value());
    is_script_ = Words("JavaScript TypeScript TSX").has(name_);
  }

  Tokens run() && {
    tokens_.list.reserve(text_.size() / 5);
    scan(lines_.offset(0), text_.size(), lexed_.value_or(Lexed()).literals, 0);
    if (lexed_) mark_optional_tokens(name_, tokens_.list);
    std::uint32_t count = 0;
    for (std::size_t line = 0; line <= lines_.size(); ++line) {
      while (count < tokens_.list.size() && tokens_.list[count].line < line) ++count;
      tokens_.before_line.push_back(count);
    }
    return std::move(tokens_);
  }

 private:
  /// The positions of `literals` count from `origin`.
  void scan(std::size_t at, std::size_t end, const std::vector<Literal>& literals,
            std::size_t origin) {
    for (const Literal& literal : literals) {
      const std::size_t begin = origin + literal.begin;
      if (begin < at) continue;
      if (is_script_ && begin > at && is_jsx_space(text_.substr(begin - 1, 5))) {
        code(at, begin - 1);
        at = begin + 4;
        continue;
      }
      code(at, begin);
      at = origin + literal.end;
      const std::string_view text = text_.substr(begin, at - begin);
      if (literal.kind == Literal::Kind::comment) {
        comment(text);
      } else if (literal.kind == Literal::Kind::string) {
        string(text);
      } else if (origin == 0) {
        add(Kind::code, text.substr(0, 1));
        scan(begin + 1, at, lex(*language_, text.substr(1)).value_or(Lexed()).literals, begin + 1);
        add(Kind::statement, text.substr(text.size() - 1, 0));
      } else {
        code(begin, at);
      }
    }
    code(at, end);
  }

  /// Prettier writes it for a space at the end of a line.
  bool is_jsx_space(std::string_view text) const {
    return (text == "{\" \"}" || text == "{' '}") &&
           !text_.substr(0, position_of(text)).ends_with('=');
  }

  std::size_t position_of(std::string_view piece) const { return piece.data() - text_.data(); }
  std::string_view after(std::string_view piece) const {
    const std::size_t next = text_.find_first_not_of(kBlanks, position_of(piece) + piece.size());
    return text_.substr(std::min(next, text_.size()));
  }

  /// `text` is a piece of the file, at or after the last one.
  Token& add(Kind kind, std::string_view text, Role role = Role::required) {
    while (line_ + 1 < lines_.size() && lines_.offset(line_ + 1) <= position_of(text)) ++line_;
    if (kind != Kind::comment) last_ = kind == Kind::code ? text : "";
    return tokens_.list.emplace_back(
        Token{.text = text, .line = line_, .kind = kind, .role = role});
  }
  void respell(Token& token, std::string text) {
    if (text != token.text) token.text = tokens_.respelt.emplace_back(std::move(text));
  }
  void close_wrap(std::size_t opener, Kind kind, std::string_view text) {
    tokens_.list[opener].role = Role::opens_wrap;
    tokens_.list[opener].closer = static_cast<std::uint32_t>(tokens_.list.size());
    add(kind, text);
  }

  void code(std::size_t at, std::size_t end) {
    while (at < end) {
      if (static constexpr Bytes kSpace = " \t\f\v\r\n"; kSpace.has(text_[at])) {
        if (text_[at++] == '\n' && brackets_ == 0 && last_ != "\\") starts_line_ = true;
        continue;
      }
      const std::string_view text = first_token(text_.substr(at, end - at));
      at += text.size();
      if (text == "\\" && (lexed_ || margin_ == Margin::make) && after(text).starts_with('\n')) {
        add(Kind::code, text, Role::optional);
        continue;
      }
      start_statement(text);
      const std::string_view previous = last_;
      Token& token = add(Kind::code, text);
      if (!lexed_) continue;
      if (text[0] >= '0' && text[0] <= '9' && margin_ != Margin::shell && margin_ != Margin::yaml) {
        respell(token, to_lower(text));
      }
      count_brackets(text, previous);
      follow_statement(text);
    }
  }

  std::string_view first_token(std::string_view rest) const {
    if (margin_ == Margin::shell) {
      return rest.substr(0, std::max<std::size_t>(rest.find_first_of(" \t\r\n\\|&;<>()"), 1));
    }
    std::size_t size = 0;
    const bool is_css = name_ == "CSS";
    while (size < rest.size() &&
           (is_name_byte(rest[size]) || (is_css && Bytes(".#-").has(rest[size])))) {
      ++size;
    }
    if (size > 0 || !lexed_) return rest.substr(0, std::max<std::size_t>(size, 1));
    if (is_script_ && Bytes("=!.?").has(rest[0])) {
      for (const std::string_view mark : {"===", "!==", "...", "??", "?."}) {
        if (rest.starts_with(mark)) return rest.substr(0, mark.size());
      }
    }
    const std::string_view two = rest.substr(0, 2);
    const bool is_pair = two.size() == 2 && Bytes("=>+-&|:").has(two[1]) &&
                         (Words("== != <= >= => -> :=").has(two) ||
                          (margin_ == Margin::nothing && Words("++ -- && || ::").has(two)));
    return rest.substr(0, is_pair ? 2 : 1);
  }

  /// Adds a statement's token, if `first` starts one.
  void start_statement(std::string_view first) {
    if (margin_ == Margin::nothing || (!starts_line_ && !starts_inline_)) return;
    const bool starts_line = std::exchange(starts_line_, false);
    starts_inline_ = false;
    if (margin_ == Margin::shell && Words("| & { ( then do else").has(last_)) return;
    Token& token = add(Kind::statement, first.substr(0, 0));
    keyword_ = first;
    if (margin_ == Margin::shell) return;
    if (starts_line) {
      token.text = text_.substr(lines_.offset(line_), position_of(first) - lines_.offset(line_));
      const bool is_entry = margin_ == Margin::yaml && first == "-";
      // A list may stand at its key's margin, and is deeper all the same.
      enter_column(2 * token.text.size() + (is_entry ? 1 : 0));
      depth_ = columns_.size();
      if (is_entry) enter_column(2 * (position_of(after(first)) - lines_.offset(line_)));
      if (margin_ == Margin::make) depth_ = token.text.starts_with('\t') ? 1 : 0;
      if (margin_ == Margin::exact) depth_ = token.text.size();
    }
    token.depth = static_cast<std::uint16_t>(depth_);
  }

  void enter_column(std::size_t column) {
    while (!columns_.empty() && columns_.back() >= column) columns_.pop_back();
    columns_.push_back(column);
  }

  /// Inside brackets, a line break starts no statement. YAML's open only at the start of a value.
  void count_brackets(std::string_view text, std::string_view previous) {
    if (margin_ == Margin::python) {
      if (Bytes("([{").has(text[0])) ++brackets_;
      if (Bytes(")]}").has(text[0]) && brackets_ > 0) --brackets_;
    } else if (margin_ == Margin::yaml &&
               (brackets_ > 0 || previous.empty() || Words(": -").has(previous))) {
      if (text == "[" || text == "{") ++brackets_;
      if ((text == "]" || text == "}") && brackets_ > 0) --brackets_;
    }
  }

  /// Notes where `text` lets another statement start on its line, as in `if a: b; c`.
  void follow_statement(std::string_view text) {
    if (brackets_ > 0 || (margin_ != Margin::python && margin_ != Margin::shell)) return;
    if (text == ";") starts_inline_ = true;
    if (text == ":" && margin_ == Margin::python &&
        Words("if elif else for while def class try except finally with async case")
            .has(keyword_)) {
      starts_inline_ = true;
      ++depth_;
    }
  }

  void comment(std::string_view text) {
    const bool is_block = text.size() >= 4 && text.starts_with("/*") && text.ends_with("*/");
    const std::size_t opener = tokens_.list.size();
    const std::string_view leaders = is_block ? "*" : text[0] == '/' ? "/!" : text.substr(0, 1);
    if (is_block) add(Kind::comment, text.substr(0, 2));
    const std::vector<std::string_view> rows =
        split(is_block ? text.substr(2, text.size() - 4) : text, '\n');
    for (std::size_t index = 0; index < rows.size(); ++index) {
      const std::string_view row = trim(rows[index]);
      const std::size_t words = row.find_first_not_of(leaders);
      if (words != row.npos) {
        add_words(Kind::comment, row.substr(words));
      } else if (!row.empty() && (!is_block || (index > 0 && index + 1 < rows.size()))) {
        add(Kind::comment, row.substr(0, 0));  // It parts two paragraphs.
      }
    }
    if (is_block) close_wrap(opener, Kind::comment, text.substr(text.size() - 2));
    // clang-format names the namespace that a brace closes.
    if (name_ == "C++" && last_ == "}" && text.starts_with("// namespace") &&
        tokens_.list.size() <= opener + 2 && tokens_.list[opener - 1].line == line_) {
      for (Token& word : std::span(tokens_.list).subspan(opener)) word.role = Role::optional;
    }
  }

  void add_words(Kind kind, std::string_view text) {
    for (std::size_t at = 0; (at = text.find_first_not_of(kWhitespace, at)) != text.npos;) {
      at += add(kind, text.substr(at, text.find_first_of(kWhitespace, at) - at)).text.size();
    }
  }

  void string(std::string_view text) {
    const std::size_t next = text_.find_first_not_of(kWhitespace, position_of(text) + text.size());
    const char follower = next == text_.npos ? '\n' : text_[next];
    if (is_script_ && (last_ == ">" || last_ == "}") && (follower == '<' || follower == '{')) {
      return add_words(Kind::verbatim, text);  // Between JSX tags.
    }
    if (margin_ == Margin::yaml && text.starts_with('\n')) return scalar(text);
    if (Words("C C++").has(name_) && text.size() > 2 && text[0] == '"' && !last_.ends_with('R') &&
        text.back() == '"' && text.find('\n') == text.npos) {
      return pieces(text.substr(1, text.size() - 2));
    }
    start_statement(text);
    const std::string prefix = take_prefix(text);
    const std::size_t opener = tokens_.list.size();
    const std::string_view quote = quote_of(text);
    const std::string_view body = text.substr(quote.size(), text.size() - 2 * quote.size());
    const bool is_docstring =
        margin_ == Margin::python &&
        tokens_.list[opener - (prefix == "r" ? 2 : 1)].kind == Kind::statement &&
        (after(text).empty() || Bytes("\n#").has(after(text)[0]));
    const bool is_key = is_script_ && follower == ':' && (last_ == "{" || last_ == ",") &&
                        !body.empty() && word_from(body, 0) == body;
    const bool is_wrapped = !quote.empty() && (is_docstring || body.find('\n') != body.npos);
    const Kind kind = quote.empty() ? Kind::verbatim : Kind::string;
    const bool is_template = is_script_ && text.starts_with('`');
    const bool unescapes = is_template || (!quote.empty() && prefix.find('r') == prefix.npos);

    if (is_wrapped) add(Kind::quote, quote);
    for (std::size_t at = 0; at <= body.size();) {
      std::string_view row = body.substr(at, body.find('\n', at) - at);
      at += row.size() + 1;
      if (row.ends_with('\r')) row.remove_suffix(1);
      if (is_docstring && (row = trim(row)).empty()) continue;
      Token& token = add(is_key ? Kind::code : kind, row);
      if (unescapes) respell(token, unescaped(row, is_template));
    }
    if (is_wrapped) close_wrap(opener, Kind::quote, text.substr(text.size() - quote.size()));
  }

  /// C joins strings that follow each other, so a formatter may break one after any word.
  void pieces(std::string_view body) {
    while (!body.empty()) {
      body.remove_prefix(
          add(Kind::string, body.substr(0, word_from(body, 0).size() + 1)).text.size());
    }
  }

  /// Respells the letters before a string of Python, and returns them.
  std::string take_prefix(std::string_view text) {
    if (margin_ != Margin::python || last_.empty() || last_.end() != text.begin()) return "";
    std::string prefix = to_lower(last_);
    if (!Words("u r b f t rb br rf fr rt tr").has(prefix)) return "";
    if (prefix == "u") {
      tokens_.list.pop_back();
    } else {
      respell(tokens_.list.back(), prefix);
    }
    return prefix;
  }

  /// The quotes at each end of `text`, or nothing if other quotes would change its meaning.
  std::string_view quote_of(std::string_view text) const {
    if (text.size() < 2 || (text[0] != '"' && text[0] != '\'') || text.back() != text[0]) return {};
    const bool is_plain =
        Words("Bash PHP Ruby TOML YAML").has(name_) && text.find_first_of("\\$#`") == text.npos;
    if (!is_plain && !is_script_ && !Words("Python CSS Lua").has(name_)) return {};
    return text.substr(0, text.size() >= 6 && text[1] == text[0] && text[2] == text[0] ? 3 : 1);
  }

  /// The lines under YAML's `|` or `>`. Only their indentation beyond the first one's is content.
  void scalar(std::string_view text) {
    std::size_t margin = text.npos;
    for (const std::string_view row : split(text.substr(1), '\n')) {
      const std::size_t blanks = std::min(row.find_first_not_of(" \r"), row.size());
      if (blanks < row.size()) margin = std::min(margin, blanks);
      const std::string_view indentation = row.substr(0, std::min(margin, blanks));
      add(Kind::statement, indentation);
      add(Kind::string, row.substr(indentation.size(), row.find('\r') - indentation.size()));
    }
  }

  const Lines& lines_;
  std::string_view text_;
  const Language* language_ = nullptr;
  std::optional<Lexed> lexed_;
  /// The language's name, if its lexer could read the file.
  std::string_view name_;
  Margin margin_ = Margin::nothing;
  bool is_script_ = false;

  Tokens tokens_;
  std::uint32_t line_ = 0;
  /// The latest token outside comments, if it is code.
  std::string_view last_;
  /// The first token of the latest statement.
  std::string_view keyword_;
  bool starts_line_ = true;
  bool starts_inline_ = false;
  std::size_t brackets_ = 0;
  /// The indentation of each open level.
  std::vector<std::size_t> columns_;
  std::size_t depth_ = 0;
};

}  // namespace

Tokens tokenize(std::string_view path, const Lines& lines) {
  return Tokenizer(path, lines).run();
}

}  // namespace hashline::syntax
