// YAML, where a quote or bracket counts only at the start of a value.

#include <utility>

#include "hashline/text/strings.hpp"
#include "lexers.hpp"

namespace hashline::syntax {
namespace {

constexpr const char* kMisplaced = "the indentation does not fit the entries above";

class Yaml : public Scanner {
 public:
  explicit Yaml(std::string_view text) : Scanner(text), line_(at_) {}

 private:
  struct Level {
    long column = 0;
    bool is_list = false;

    bool operator==(const Level&) const = default;
  };

  void step() override {
    const char byte = peek();
    if (byte == '\n') {
      line_ = at_ + 1;
      has_tab_ = byte_at(skip(line_, " ")) == '\t';
    }
    if (kSpaces.has(byte)) return void(++at_);
    if (byte == '#') return line_comment();
    reject_placeholder();
    if (byte == '"' || byte == '\'') {
      const std::size_t begin = at_;
      if (depth() <= 0) start_node();
      do {
        string(1, {.closer = text_.substr(at_, 1), .escapes = byte == '"', .multiline = true});
      } while (byte == '\'' && peek() == byte);
      literal(Literal::Kind::string, begin);
      after_quoted(begin);
    } else if (Bytes("[]{}").has(byte)) {
      if (depth() <= 0 && (byte == '[' || byte == '{')) start_node();
      bracket();
      end_node();
    } else if (byte == '&' || byte == '!') {
      if (depth() <= 0) start_node();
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

  /// After quotes or brackets, which hold a key or a value.
  void end_node() {
    if (depth() == 0 && byte_at(skip(at_, " ")) != ':') has_value_ = true;
  }

  void block_token() {
    if (at_ == line_ && (sees("---") || sees("...")) && kSpaces.has(peek(3))) {
      at_ += 3;
      levels_.clear();
      has_value_ = false;
    } else if (at_ == line_ && peek() == '%') {
      at_ = line_end(at_);
    } else if (Bytes("-?:").has(peek()) && kSpaces.has(peek(1))) {
      if (peek() != ':') node_ = text_.npos;
      start_node();
      entry(std::exchange(node_, text_.npos));
      ++at_;
    } else if (peek() == '|' || peek() == '>') {
      at_ = line_end(at_);
      deeper_lines();
      has_value_ = true;
    } else {
      start_node();
      plain();
      if (peek() != ':') plain_value();
    }
  }

  void suspect(std::size_t at, const char* cause) { fault(Fault::Kind::suspect, at, cause); }

  long parent_column() const { return levels_.empty() ? -1 : levels_.back().column; }

  /// At the colon of the key that starts at `start`, or at a dash.
  void entry(std::size_t start) {
    const Level level{static_cast<long>(start - line_), peek() == '-'};
    const bool dedents = level.column < parent_column();
    while (level.column < parent_column()) levels_.pop_back();
    // A list may stand at the column of its key.
    if (!level.is_list && levels_.size() > 1 && levels_.back().is_list &&
        levels_[levels_.size() - 2].column == level.column) {
      levels_.pop_back();
    }
    const bool is_sibling = !levels_.empty() && levels_.back() == level;
    if (peek() == ':' && start < at_ && std::exchange(key_line_, line_) == line_) {
      suspect(at_, "a value with ': ' in it needs quotes");
    } else if (has_tab_) {
      suspect(at_, "YAML is not indented with tabs");
    } else if (!is_sibling &&
               (dedents || has_value_ || (level.column == parent_column() && !level.is_list))) {
      suspect(at_, kMisplaced);
    }
    if (!is_sibling) levels_.push_back(level);
    has_value_ = false;
  }

  /// After the first line of a value without quotes.
  void plain_value() {
    if (has_value_ || static_cast<long>(node_ - line_) <= parent_column()) {
      suspect(node_, "this line has no key and no dash");
    }
    has_value_ = true;
    if (peek() != '\n') return;
    const std::size_t begin = at_;
    deeper_lines();
    for (std::size_t end = begin; end < at_;) {
      const std::size_t start = skip(end, " \t\r\n");
      end = line_end(start);
      const std::string_view line = trim(text_.substr(start, end - start));
      const std::string_view code = line.substr(0, line.find('#'));
      if (code.ends_with(':') || code.find(": ") != code.npos) return suspect(start, kMisplaced);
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
      if (static_cast<long>(start - at_ - 1) <= parent_column() || from(at_ + 1).starts_with("---"))
        break;
      end = line_end(start);
    }
    at_ = end;
    literal(Literal::Kind::string, begin);
  }

  /// A quote that lost its partner pairs with the next string's, and text follows that.
  void after_quoted(std::size_t begin) {
    end_node();
    const std::string_view quoted = text_.substr(begin, at_ - begin);
    // The quotes inside a template's tag are not YAML's.
    const std::size_t tag = quoted.rfind("{{");
    if (tag != quoted.npos && quoted.find("}}", tag) == quoted.npos) throw CannotTell();
    const bool spans_lines = quoted.find('\n') != quoted.npos;
    if (spans_lines && !Bytes("\n#:,]}").has(byte_at(skip(at_, " \t\r")))) {
      unended_string(begin, text_.substr(begin, 1));
      at_ = line_end(at_);
    }
  }

  /// Where the current line starts.
  std::size_t line_;
  /// Whether its indentation has a tab.
  bool has_tab_ = false;
  /// Where the node starts that a colon would make a key.
  std::size_t node_ = std::string_view::npos;
  /// The mappings and lists that are open.
  std::vector<Level> levels_;
  /// Whether the latest key or dash has its value.
  bool has_value_ = false;
  /// Where the line of the latest key starts.
  std::size_t key_line_ = std::string_view::npos;
};

}  // namespace

Lexed lex_yaml(std::string_view text) {
  return Yaml(text).run();
}

}  // namespace hashline::syntax
