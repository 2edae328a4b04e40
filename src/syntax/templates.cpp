#include "templates.hpp"

#include <algorithm>
#include <tuple>

#include "hashline/text/strings.hpp"
#include "words.hpp"

namespace hashline::syntax {
namespace {

using Role = Tag::Role;
using Meaning = std::pair<Role, std::string_view>;
constexpr std::size_t kNone = std::string_view::npos;

std::string_view without(std::string_view text, std::string_view marks) {
  text.remove_prefix(std::min(text.find_first_not_of(marks), text.size()));
  return text.substr(0, text.find_last_not_of(marks) + 1);
}

/// `{% body %}`
Meaning of_statement(std::string_view body) {
  const std::string_view word = word_from(body, 0);
  if (word.starts_with("end")) return {Role::kCloses, without(word.substr(3), "_")};
  if (Words("else elif elsif elseif empty when plural pluralize").has(word)) {
    return {Role::kContinues, {}};
  }
  const bool assigns = Words("set assign").has(word) && body.find('=') != kNone;
  return {assigns || Words("load import from do").has(word) ? Role::kSilent : Role::kOpens, word};
}

/// `{{ body }}`
Meaning of_expression(std::string_view body) {
  if (body.starts_with("/*") || body.starts_with('!')) return {Role::kSilent, {}};
  if (body == "^" || word_from(body, 0) == "else") return {Role::kContinues, {}};
  if (body == "end") return {Role::kCloses, "end"};
  // Handlebars' sections, and Hugo's shortcodes.
  if (const std::size_t at = body.find_first_not_of("#^/<%>* "); at != 0 && at != kNone) {
    const bool closes = body.substr(0, at).find('/') != kNone;
    if (body.starts_with('>')) return {Role::kPrints, {}};
    return {closes ? Role::kCloses : Role::kOpens, word_from(body, at)};
  }
  const std::string_view word = word_from(body, 0);
  const std::string_view rest = body.substr(word.size());
  // Go allows `with.Values`, but `block.super` is a variable of Django's.
  const bool has_operand = rest.find_first_of(word == "block" ? " \t\r\n" : " \t\r\n.(") == 0 &&
                           !trim(rest).starts_with('|');
  if (Words("if range with define block").has(word) && has_operand) return {Role::kOpens, "end"};
  const bool assigns = trim(rest).starts_with(":=") || trim(rest).starts_with("= ");
  return {word.starts_with('$') && assigns ? Role::kSilent : Role::kPrints, {}};
}

/// `<% body %>` or `<?php body ?>`, in Ruby, JavaScript or PHP.
Meaning of_code(std::string_view body) {
  if (body.starts_with('#')) return {Role::kSilent, {}};
  const std::string_view word = word_from(body, 0);
  if (Words("else elsif elseif when rescue ensure").has(word)) return {Role::kContinues, {}};
  const bool closes =
      body.starts_with('}') || Words("end endif endfor endforeach endwhile endswitch").has(word);
  // A Ruby block's parameters follow its opener.
  if (body.ends_with('|')) body = trim(body.substr(0, body.rfind('|', body.size() - 2)));
  const std::string_view last = word_until(body, body.size());
  const bool ends_itself = last == "end" || body.ends_with('}') || body.ends_with(';');
  const bool opens = body.ends_with('{') || body.ends_with(':') || last == "do" ||
                     (Words("if unless case while until for begin").has(word) && !ends_itself);
  if (closes) return {opens ? Role::kContinues : Role::kCloses, "end"};
  return {opens ? Role::kOpens : Role::kPrints, "end"};
}

struct Dialect {
  std::string_view opener;
  std::string_view closer;
  Meaning (*meaning)(std::string_view body);
  /// The quotes that hide a closer.
  std::string_view quotes;
};

constexpr Meaning of_comment(std::string_view /*body*/) {
  return {Role::kSilent, {}};
}

constexpr Dialect kDialects[] = {{"{{!--", "--}}", of_comment},      {"{{{", "}}}", of_expression},
                                 {"{{", "}}", of_expression, "\"`"}, {"{%", "%}", of_statement},
                                 {"{#", "#}", of_comment},           {"<%", "%>", of_code},
                                 {"<?php", "?>", of_code},           {"<?=", "?>", of_code}};

/// Where the closer is of the tag whose body starts at `at`. Giving up at the next opener keeps the
/// search of a whole text linear.
std::size_t closer_of(const Dialect& dialect, std::string_view text, std::size_t at) {
  // Go's comments may hold tags.
  if (const std::size_t body = text.find_first_not_of("- ", at);
      body != kNone && text.substr(body).starts_with("/*")) {
    const std::size_t end = text.substr(0, text.find("/*", body + 2)).find("*/", body + 2);
    if (end != kNone) at = end;
  }
  for (; at < text.size(); ++at) {
    if (text.substr(at).starts_with(dialect.closer)) return at;
    if (text.substr(at).starts_with(dialect.opener)) break;
    if (dialect.quotes.find(text[at]) == kNone) continue;
    constexpr std::size_t kLongestString = 4096;
    const std::string_view rest = text.substr(at + 1, kLongestString);
    const std::size_t length = rest.find_first_of(text[at] == '"' ? "\"\n" : "`");
    if (length != kNone && rest[length] == text[at]) at += length + 1;
  }
  return kNone;
}

/// Whether the lines of `bytes` are laid out as one tag, and are no chance meeting of two marks.
bool hangs_together(const Lines& lines, ByteRange bytes) {
  const std::size_t first = lines.line_at(bytes.begin);
  const std::size_t last = lines.line_at(bytes.end - 1);
  if (first == last) return true;
  const std::size_t margin = lines.text(first).find_first_not_of(" \t");
  if (lines.offset(first) + margin == bytes.begin) return true;
  for (std::size_t line = first + 1; line <= last; ++line) {
    const std::size_t depth = lines.text(line).find_first_not_of(" \t");
    if (depth <= margin && is_name_byte(lines.text(line)[depth])) return false;
  }
  return true;
}

std::optional<Tag> tag_at(const Lines& lines, std::size_t at) {
  const std::string_view text = lines.bytes();
  // The shell's `${#a}`, and the `${{ a }}` of workflows, are plain text to their grammars.
  if (at > 0 && text[at - 1] == '$') return std::nullopt;
  for (const Dialect& dialect : kDialects) {
    if (!text.substr(at).starts_with(dialect.opener)) continue;
    const std::size_t body = at + dialect.opener.size();
    const std::size_t closer = closer_of(dialect, text, body);
    if (closer == kNone) continue;
    Tag tag{.bytes = {at, closer + dialect.closer.size()}};
    if (!hangs_together(lines, tag.bytes)) continue;
    std::tie(tag.role, tag.name) =
        dialect.meaning(without(text.substr(body, closer - body), " \t\r\n-+~=_"));
    return tag;
  }
  return std::nullopt;
}

void note_which_are_alone(std::string_view text, std::size_t start, std::span<Tag> tags) {
  for (std::size_t first = 0, last = 0; first < tags.size(); first = ++last) {
    const auto after = [&] { return text.find_first_not_of(kBlanks, tags[last].bytes.end); };
    while (last + 1 < tags.size() && after() == tags[last + 1].bytes.begin) ++last;
    const std::size_t before =
        text.substr(0, tags[first].bytes.begin).find_last_not_of(kBlanks) + 1;
    const bool alone = (before <= start || text[before - 1] == '\n') &&
                       (after() == kNone || text[after()] == '\n');
    for (Tag& tag : tags.subspan(first, last + 1 - first)) tag.alone = alone;
  }
}

}  // namespace

std::vector<Tag> template_tags(const Lines& lines) {
  constexpr Bytes kFirstBytes = "{<";
  const std::string_view text = lines.bytes();
  std::vector<Tag> tags;
  for (std::size_t at = 0; (at = kFirstBytes.next_in(text, at)) < text.size();) {
    std::optional<Tag> tag = tag_at(lines, at);
    at = tag ? tag->bytes.end : at + 1;
    if (!tag) continue;
    // Up to its closer, `{% raw %}` makes tags plain text.
    const bool is_quoted = !tags.empty() && tags.back().role == Role::kOpens &&
                           Words("raw verbatim comment").has(tags.back().name) &&
                           (tag->role != Role::kCloses || tag->name != tags.back().name) &&
                           text[tags.back().bytes.begin + 1] == '%';
    if (!is_quoted) tags.push_back(*tag);
  }
  note_which_are_alone(text, lines.offset(0), tags);
  return tags;
}

void mask(ByteRange bytes, char filler, std::string& text) {
  for (std::size_t at = bytes.begin; at < bytes.end; ++at) {
    if (text[at] == '\n' || text[at] == '\r') {
      filler = ' ';
    } else {
      text[at] = filler;
    }
  }
}

std::optional<std::size_t> printed_indentation(std::string_view tag) {
  constexpr std::string_view kFunction = "indent ";
  const std::size_t at = tag.rfind(kFunction);
  if (at == kNone) return std::nullopt;
  return parse_number(word_from(trim(tag.substr(at + kFunction.size())), 0));
}

}  // namespace hashline::syntax
