#pragma once

#include <exception>
#include <vector>

#include "../lexer.hpp"
#include "../words.hpp"

namespace hashline::syntax {

/// An opener or a closer.
struct Mark {
  std::size_t at = 0;
  /// As a message shows it.
  std::string_view token;
  /// The same for an opener and the closers that fit it.
  std::string_view kind;
  bool opens = false;
};

/// Thrown where a lexer meets what it has no rule for.
struct CannotTell : std::exception {};

inline constexpr Bytes kSpaces = " \t\r\n\f\v";

inline bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

inline bool is_word_byte(char byte) {
  const auto value = static_cast<unsigned char>(byte);
  return static_cast<unsigned>((value | 0x20) - 'a') < 26 || is_digit(byte) || byte == '_' ||
         value >= 0x80;
}

/// How a kind of string ends.
struct Quoting {
  std::string_view closer;
  /// Whether a backslash hides the byte after it.
  bool escapes = true;
  bool multiline = false;
  /// What starts interpolated code, up to its opening bracket if it has one.
  std::string_view field;
};

/// What all lexers share: a place in the text, and what was found before it. Functions that pass
/// over a piece of text start at its first byte, unless they say otherwise, and stop after its
/// last.
class Scanner {
 public:
  explicit Scanner(std::string_view text);
  virtual ~Scanner() = default;

  /// Call it once. Throws `CannotTell`.
  Lexed run();

 protected:
  /// Passes over one token or more. Brackets go through `bracket`.
  virtual void step() = 0;
  /// Called at the end of the text.
  virtual void finish() {}
  /// Passes over a string's interpolated code.
  virtual void field(const Quoting& quoting);

  bool done() const { return at_ >= text_.size(); }
  /// A line end stands for a BOM and for all that lies outside the text.
  char byte_at(std::size_t position) const {
    return position >= begin_ && position < text_.size() ? text_[position] : '\n';
  }
  char peek(std::size_t ahead = 0) const { return byte_at(at_ + ahead); }
  std::string_view from(std::size_t position) const {
    return text_.substr(std::min(position, text_.size()));
  }
  bool sees(std::string_view piece) const { return from(at_).starts_with(piece); }
  /// The first position from `position` on that holds none of `bytes`, or the end of the text.
  std::size_t skip(std::size_t position, std::string_view bytes) const;
  std::size_t line_end(std::size_t position) const;
  /// Whether only blanks stand before `position` on its line.
  bool starts_line(std::size_t position) const;
  std::string_view word_from(std::size_t begin) const;
  std::string_view word_until(std::size_t end) const;
  /// Where the last code before `position` ends. Comments are not code; strings are.
  std::size_t code_until(std::size_t position) const;
  bool literal_ends_at(std::size_t position) const;

  /// Notes a literal from `begin` up to here, in place of those inside it.
  void literal(Literal::Kind kind, std::size_t begin);
  void fault(Fault::Kind kind, std::size_t at, std::string cause);
  /// Passes over one byte, and notes it if it is a bracket.
  void bracket();
  /// Steps until the bracket here is closed.
  void bracketed();
  /// Passes over a backslash and the byte or line end after it.
  virtual void escape() { at_ += from(at_ + 1).starts_with("\r\n") ? 3 : 2; }
  virtual void line_comment();

  enum class Nesting { flat, nested };
  void block_comment(Nesting nesting);
  /// `opener` is the length of what starts the string.
  void string(std::size_t opener, const Quoting& quoting);
  void unended_string(std::size_t begin, std::string_view closer);
  /// Passes over a field such as `{a:>{b}}`, in which a colon starts text again.
  void formatted_field();
  /// Passes over a regular expression that ends on this line, if there is one.
  bool regular_expression();
  /// At the start of a line, passes over the lines before `name`, and over that.
  /// `indentation` holds the bytes that may stand before it.
  void here_document(std::size_t announced, std::string_view name, std::string_view indentation);
  /// Whether a here-document's name that reaches up to `position` is its end.
  virtual bool ends_here_document(std::size_t position) const;
  /// At `{`. Throws `CannotTell` if it starts a tag of Jinja, Go's templates or their like.
  void reject_template_tag() const;

  /// Counts bytes that were read ahead and will be read again. Throws `CannotTell` before that
  /// takes quadratic time.
  void reread(std::size_t bytes);

  /// Bounds the recursion into interpolated code.
  class Descent {
   public:
    explicit Descent(Scanner& scanner);
    Descent(const Descent&) = delete;
    ~Descent() { --scanner_.descents_; }

   private:
    Scanner& scanner_;
  };

  const std::string_view text_;
  /// After the BOM.
  const std::size_t begin_;
  std::size_t at_;
  /// For each of `(`, `[` and `{`, how many more have opened than closed.
  std::array<long, 3> open_{};
  std::vector<Mark> marks_;
  Lexed lexed_;

  long depth() const { return open_[0] + open_[1] + open_[2]; }

 private:
  std::size_t descents_ = 0;
  std::size_t reread_ = 0;
};

}  // namespace hashline::syntax
