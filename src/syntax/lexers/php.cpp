#include <utility>

#include "hashline/text/strings.hpp"
#include "lexers.hpp"

namespace hashline::syntax {
namespace {

class Php : public Scanner {
 public:
  explicit Php(std::string_view text) : Scanner(text) {}

 private:
  void step() override {
    const char byte = peek();
    if (!in_code_) {
      page_text();
    } else if (is_word_byte(byte)) {
      word();
    } else if (sees("?>")) {
      in_code_ = false;
    } else if (byte == '\'') {
      string(1, {.closer = "'", .multiline = true});
    } else if (byte == '"' || byte == '`') {
      string(1, {.closer = text_.substr(at_, 1), .multiline = true, .field = "{$"});
    } else if (sees("//") || (byte == '#' && peek(1) != '[')) {
      const std::size_t begin = at_;
      while (peek() != '\n' && !sees("?>")) ++at_;
      literal(Literal::Kind::comment, begin);
    } else if (sees("/*")) {
      block_comment(Nesting::flat);
    } else if (sees("<<<")) {
      heredoc();
    } else {
      bracket();
    }
  }

  void page_text() {
    const std::size_t begin = at_;
    for (; (at_ = text_.find("<?", at_)) != text_.npos; at_ += 2) {
      if (peek(2) == '=' || to_lower(word_from(at_ + 2)) == "php") break;
      // Whether a bare `<?` starts code depends on a setting.
      if (word_from(at_ + 2).empty()) throw CannotTell();
    }
    literal(Literal::Kind::string, begin);
    at_ += 2;
    in_code_ = true;
  }

  void word() {
    const std::size_t begin = at_;
    const std::string word = to_lower(word_from(at_));
    at_ += word.size();
    const std::string_view before = text_.substr(0, code_until(begin));
    if (before.ends_with('$') || before.ends_with("->") || before.ends_with("::")) return;
    if (word == "__halt_compiler") {
      literal(Literal::Kind::string, std::exchange(at_, text_.size()));
    }
    if (Words("function const case").has(word_until(before.size()))) return;
    const char next = byte_at(skip(at_, " \t\r\n"));
    // As in `if ($a): ... endif;`.
    for (const std::string_view closer :
         {"endif", "endforeach", "endfor", "endwhile", "endswitch"}) {
      const Mark mark{begin, text_.substr(begin, word.size()), closer, word != closer};
      if (word == closer && next != ':' && next != '(') marks_.push_back(mark);
      if (word == closer.substr(3) && next == '(') header(mark);
    }
  }

  void header(const Mark& keyword) {
    const auto index = static_cast<long>(marks_.size());
    at_ = skip(at_, " \t\r\n");
    bracketed();
    while ((at_ = skip(at_, " \t\r\n")) < text_.size() && sees("/*")) step();
    if (peek() == ':') marks_.insert(marks_.begin() + index, keyword);
  }

  void heredoc() {
    const std::size_t begin = at_;
    const std::string_view name = word_from(skip(at_ + 3, " \t\"'"));
    if (name.empty()) return void(at_ = skip(at_, "<"));
    at_ = line_end(at_) + 1;
    here_document(begin, name, " \t");
    literal(Literal::Kind::string, begin);
  }

  bool ends_here_document(std::size_t position) const override {
    return !is_word_byte(byte_at(position));
  }

  void field(const Quoting& /*quoting*/) override { bracketed(); }

  bool in_code_ = false;
};

}  // namespace

Lexed lex_php(std::string_view text) {
  return Php(text).run();
}

}  // namespace hashline::syntax
