#include "scanner.hpp"

#include <algorithm>
#include <utility>

#include "hashline/text/format.hpp"
#include "hashline/text/lines.hpp"
#include "hashline/text/quote.hpp"
#include "pairing.hpp"

namespace hashline::syntax {
namespace {

constexpr std::size_t kMaxDescents = 200;
constexpr std::size_t kMaxMarks = 2'000'000;
constexpr std::string_view kOpeners = "([{";
constexpr std::string_view kClosers = ")]}";

}  // namespace

Scanner::Descent::Descent(Scanner& scanner) : scanner_(scanner) {
  if (++scanner_.descents_ > kMaxDescents) throw CannotTell();
}

Scanner::Scanner(std::string_view text)
    : text_(text), begin_(text.starts_with(kUtf8Bom) ? kUtf8Bom.size() : 0), at_(begin_) {
  marks_.reserve(text.size() / 16);
}

Lexed Scanner::run() {
  // In Rust, `#![` starts an attribute.
  if (sees("#!") && peek(2) != '[') line_comment();
  while (!done()) step();
  finish();
  pair_up(marks_, lexed_);
  return std::move(lexed_);
}

std::size_t Scanner::skip(std::size_t position, std::string_view bytes) const {
  return std::min(text_.find_first_not_of(bytes, position), text_.size());
}

std::size_t Scanner::line_end(std::size_t position) const {
  return std::min(text_.find('\n', position), text_.size());
}

bool Scanner::starts_line(std::size_t position) const {
  const std::size_t end = text_.substr(0, position).find_last_not_of(" \t\f") + 1;
  return byte_at(end - 1) == '\n';
}

std::string_view Scanner::word_from(std::size_t begin) const {
  std::size_t end = begin;
  while (is_word_byte(byte_at(end))) ++end;
  return from(begin).substr(0, end - begin);
}

std::string_view Scanner::word_until(std::size_t end) const {
  std::size_t begin = end;
  while (is_word_byte(byte_at(begin - 1))) --begin;
  return text_.substr(begin, end - begin);
}

std::size_t Scanner::code_until(std::size_t position) const {
  for (auto last = lexed_.literals.rbegin();; ++last) {
    while (position > 0 && kSpaces.has(text_[position - 1])) --position;
    while (last != lexed_.literals.rend() && last->begin >= position) ++last;
    if (last == lexed_.literals.rend() || last->kind == Literal::Kind::string ||
        last->end < position) {
      return position;
    }
    position = last->begin;
  }
}

bool Scanner::literal_ends_at(std::size_t position) const {
  const auto found = std::ranges::lower_bound(lexed_.literals, position, {}, &Literal::end);
  return found != lexed_.literals.end() && found->end == position;
}

void Scanner::literal(Literal::Kind kind, std::size_t begin) {
  at_ = std::min(at_, text_.size());
  std::vector<Literal>& literals = lexed_.literals;
  while (!literals.empty() && literals.back().begin >= begin) literals.pop_back();
  if (begin < at_) literals.push_back({kind, begin, at_});
}

void Scanner::fault(Fault::Kind kind, std::size_t at, std::string cause) {
  lexed_.faults.push_back({kind, at, std::move(cause)});
}

void Scanner::bracket() {
  const char byte = peek();
  for (std::size_t kind = 0; kind < open_.size(); ++kind) {
    const bool opens = byte == kOpeners[kind];
    if (!opens && byte != kClosers[kind]) continue;
    if (marks_.size() >= kMaxMarks) throw CannotTell();
    if (byte == '{') reject_template_tag();
    open_[kind] += opens ? 1 : -1;
    marks_.push_back({at_, text_.substr(at_, 1), kClosers.substr(kind, 1), opens});
  }
  ++at_;
}

void Scanner::bracketed() {
  const Descent descent(*this);
  const long& open = open_.at(kOpeners.find(peek()));
  const long outside = open;
  bracket();
  while (!done() && open > outside) step();
}

void Scanner::field(const Quoting& quoting) {
  at_ += quoting.field.size() - 1;
  bracketed();
}

void Scanner::line_comment() {
  const std::size_t begin = std::exchange(at_, line_end(at_));
  literal(Literal::Kind::comment, begin);
}

void Scanner::block_comment(Nesting nesting) {
  static constexpr Bytes kSpecial = "*/";
  const std::size_t begin = at_;
  std::size_t open = 1;
  for (at_ += 2; open > 0 && (at_ = kSpecial.next_in(text_, at_)) < text_.size(); ++at_) {
    if (sees("*/")) {
      --open;
      ++at_;
    } else if (nesting == Nesting::nested && sees("/*")) {
      ++open;
      ++at_;
    }
  }
  if (open > 0) fault(Fault::Kind::unended, begin, "the comment that starts here is never closed");
  literal(Literal::Kind::comment, begin);
}

void Scanner::string(std::size_t opener, const Quoting& quoting) {
  const std::size_t begin = at_;
  const char closer = quoting.closer.front();
  const char starts_field = quoting.field.empty() ? closer : quoting.field.front();
  for (at_ += opener; !done();) {
    const char byte = text_[at_];
    if (byte == closer && sees(quoting.closer)) {
      at_ += quoting.closer.size();
      return literal(Literal::Kind::string, begin);
    }
    if (byte == '\n' && !quoting.multiline) break;
    if (byte == starts_field && !quoting.field.empty() && sees(quoting.field)) {
      field(quoting);
    } else if (byte == '\\' && quoting.escapes) {
      escape();
    } else {
      ++at_;
    }
  }
  unended_string(begin, quoting.closer);
  literal(Literal::Kind::string, begin);
}

void Scanner::unended_string(std::size_t begin, std::string_view closer) {
  fault(Fault::Kind::unended, begin,
        formatted("the string that starts here has no closing {}", closer));
}

void Scanner::formatted_field() {
  const Descent descent(*this);
  const long outside = depth();
  bracket();
  while (!done() && depth() > outside) {
    if (depth() > outside + 1 || peek() != ':') {
      step();
    } else if (sees("::") && word_until(at_) == "global") {  // C#'s root namespace.
      at_ += 2;
    } else {
      while (!done() && peek() != '}') peek() == '{' ? formatted_field() : void(++at_);
    }
  }
}

bool Scanner::regular_expression() {
  bool in_class = false;
  std::size_t end = at_ + 1;
  for (; byte_at(end) != '\n'; ++end) {
    const char byte = text_[end];
    if (byte == '/' && !in_class) {
      literal(Literal::Kind::string, std::exchange(at_, end + 1));
      return true;
    }
    if (byte == '[' || byte == ']') in_class = byte == '[';
    if (byte == '\\') ++end;
  }
  reread(end - at_);
  return false;
}

void Scanner::reread(std::size_t bytes) {
  if ((reread_ += bytes) > 8 * text_.size()) throw CannotTell();
}

void Scanner::here_document(std::size_t announced, std::string_view name,
                            std::string_view indentation) {
  const std::size_t begin = at_;
  for (; !done(); at_ = line_end(at_) + 1) {
    const std::size_t start = skip(at_, indentation);
    if (from(start).starts_with(name) && ends_here_document(start + name.size())) {
      at_ = start + name.size();
      return literal(Literal::Kind::string, begin);
    }
  }
  fault(Fault::Kind::unended, announced,
        formatted("no line {} ends the here-document that starts here", in_quotes(name)));
  literal(Literal::Kind::string, begin);
}

bool Scanner::ends_here_document(std::size_t position) const {
  return byte_at(position) == '\n' || from(position).starts_with("\r\n");
}

void Scanner::reject_template_tag() const {
  if (peek(1) != '%' && peek(1) != '{') return;
  const std::size_t start = skip(at_ + 2, "-+ ");
  const std::string_view word = word_from(start);
  // Ruby's `{%w[a]}` has only one letter.
  const bool is_jinja = peek(1) == '%' && word.size() > 1;
  const bool is_go = Words("end else").has(word) && starts_line(at_) &&
                     from(skip(start + word.size(), "- ")).starts_with("}}");
  const bool is_mustache = sees("{{#") && is_word_byte(peek(3));
  if (is_jinja || is_go || is_mustache || sees("{{- ")) throw CannotTell();
}

}  // namespace hashline::syntax
