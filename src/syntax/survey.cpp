#include "survey.hpp"

#include "templates.hpp"

namespace hashline::syntax {
namespace {

bool is_on_one_line(const Lines& lines, const Tag& tag) {
  return lines.line_at(tag.bytes.begin) == lines.line_at(tag.bytes.end - 1);
}

/// The paired tags of a text. Where its lexer can read it as `lexed`, much that looks like a tag is
/// in a string, or is code, such as `{{1, 2}}`.
std::vector<Tag> real_tags(const Language& language, const Lines& lines,
                           const std::optional<Lexed>& lexed) {
  // YAML's tags do their work in strings too.
  const bool is_code = lexed && language.nesting != Nesting::kEntries;
  std::vector<Tag> tags = template_tags(lines);
  std::erase_if(tags, [&](const Tag& tag) {
    const std::string_view text =
        lines.bytes().substr(tag.bytes.begin, tag.bytes.end - tag.bytes.begin);
    if (text.starts_with("<?") && language.nesting != Nesting::kElements) return true;
    if (!is_code) return false;
    const bool may_be_code = !tag.alone || !is_on_one_line(lines, tag) ||
                             (text.starts_with("{{") && text.find_first_of(",;") != text.npos);
    return may_be_code || literal_at(lexed->literals, tag.bytes.begin) != nullptr;
  });
  pair_tags(tags);
  return tags;
}

TextPtr with_tags_masked(const Language& language, const Lines& lines, std::span<const Tag> tags) {
  std::string text(lines.bytes());
  for (const Tag& tag : tags) {
    // In prose, only a tag that parts two constructs can mislead the grammar.
    const std::string_view start = lines.bytes().substr(tag.bytes.begin, 3);
    const bool is_command = start.starts_with("{%") || start == "{{<" || start == "{{%";
    const bool parts_lines =
        (tag.role != Tag::Role::kPrints || is_command) && tag.alone && is_on_one_line(lines, tag);
    if (language.nesting == Nesting::kHeadings && !parts_lines) continue;
    mask(tag.bytes, tag.alone ? ' ' : language.placeholder, text);
    // In `<li{% if a %}`, the tag is no part of the element's name.
    const std::size_t at = tag.bytes.begin;
    const bool follows_name = at > 0 && is_name_byte(text[at - 1]);
    if (language.nesting == Nesting::kElements && follows_name) text[at] = ' ';
  }
  return make_text(std::move(text));
}

/// The grammar would take such a macro for the type of the next definition, and misread its name.
TextPtr without_bare_macros(const Lines& lines, const CStatements& statements) {
  std::string text;
  for (const CStatement& each : statements.all) {
    if (!each.is_bare_macro || each.is_in_function) continue;
    if (text.empty()) text = lines.bytes();
    mask({each.head, each.end}, ' ', text);
  }
  return text.empty() ? nullptr : make_text(std::move(text));
}

}  // namespace

Survey::Survey(const Language& language, const Lines& original) {
  std::optional<Lexed> lexed = lex(language, original.bytes());
  template_tags = real_tags(language, original, lexed);
  if (!template_tags.empty()) {
    simplified = masked = with_tags_masked(language, original, template_tags);
    lexed = lex(language, masked->bytes());
  }
  if (!lexed) return;
  const Lines& text = lines(original);
  layout.emplace(text, std::move(*lexed));
  conditions = layout->conditions(text);
  pair_tags(conditions);
  if (!language.has_macros) return;
  statements = c_statements(text, *layout);
  if (TextPtr plain = without_bare_macros(text, statements)) simplified = std::move(plain);
}

}  // namespace hashline::syntax
