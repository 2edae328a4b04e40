#include "c_prefixes.hpp"

#include "c_line_break.hpp"
#include "words.hpp"

namespace hashline::syntax {
namespace {

constexpr Bytes kStatementMarks = ";{}";

std::size_t after_word(const Layout& layout, std::size_t at) {
  return layout.code_from(at + word_from(layout.code(), at).size());
}

/// Past a `requires` clause that has its lines to itself.
std::size_t after_requires(const Layout& layout, std::size_t at) {
  std::size_t end = layout.next_outer_line(at);
  while (end < layout.code().size() && (Bytes("&|").has(layout.at(layout.code_until(end) - 1)) ||
                                        Bytes("&|").has(layout.at(end)))) {
    end = layout.next_outer_line(end);
  }
  return kStatementMarks.next_in(layout.code().substr(0, end), at) < end ? at : end;
}

std::size_t after_attribute(const Layout& layout, std::size_t at) {
  const std::string_view word = word_from(layout.code(), at);
  const std::size_t opener = after_word(layout, at);
  if (word == "requires") return after_requires(layout, at);
  if (word == "template" && layout.at(opener) == '<') {
    const std::size_t end = after_angles(layout, opener);
    return end > opener ? end : at;
  }
  const bool has_brackets = Words("__attribute__ __declspec alignas").has(word) ||
                            layout.code().substr(at).starts_with("[[");
  const std::optional<std::size_t> closer = has_brackets ? layout.closer_of(opener) : std::nullopt;
  return closer ? *closer + 1 : at;
}

}  // namespace

std::size_t after_angles(const Layout& layout, std::size_t at) {
  // A longer search would make many `<` that never close take quadratic time.
  constexpr std::size_t kLongest = 4096;
  std::size_t open = 0;
  for (std::size_t end = at; end < at + kLongest && !kStatementMarks.has(layout.at(end)); ++end) {
    if (layout.at(end) == '(') end = layout.closer_of(end).value_or(end);
    if (layout.at(end) == '<') ++open;
    if (layout.at(end) == '>' && layout.at(end - 1) != '-' && --open == 0) return end + 1;
  }
  return at;
}

std::size_t after_attributes(const Layout& layout, std::size_t at) {
  for (std::size_t end = 0; (end = after_attribute(layout, at)) > at;) at = layout.code_from(end);
  return at;
}

std::size_t after_label(const Layout& layout, std::size_t at) {
  const std::string_view word = word_from(layout.code(), at);
  const bool is_access = Words("public protected private").has(word);
  if (word.empty() || (is_c_keyword(word) && !is_access)) return at;
  std::size_t end = after_word(layout, at);
  // Qt has `public slots:`.
  if (is_access) end = after_word(layout, end);
  const auto is_colon = [&] { return layout.at(end) == ':' && layout.at(end + 1) != ':'; };
  while (word == "case" && !is_colon() && !Bytes(";\n").has(layout.at(end)))
    end += layout.at(end) == ':' ? 2 : 1;
  return is_colon() ? end + 1 : at;
}

}  // namespace hashline::syntax
