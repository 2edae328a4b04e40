#include "c_line_break.hpp"

#include <algorithm>
#include <optional>

#include "hashline/text/strings.hpp"
#include "words.hpp"

namespace hashline::syntax {
namespace {

using Meaning = LineBreak::Meaning;

/// Keywords that neither end a statement nor start one.
constexpr Words kTails = "noexcept override final requires";

std::string_view past_blanks(std::string_view code, std::size_t from) {
  return code.substr(std::min(code.find_first_not_of(kWhitespace, from), code.size()));
}

/// Whether `code` starts with the arguments of a type, as `(int) f()` does after `VECTOR`.
bool precedes_name(std::string_view code) {
  const std::string_view line = code.substr(0, code.find('\n'));
  const std::size_t closer = line.find(')');
  if (!line.starts_with('(') || closer == line.npos) return false;
  const std::string_view word = word_from(line, line.find_first_not_of(" \t*&", closer + 1));
  return !word.empty() && !is_capitals(word) && !is_c_keyword(word) && !kTails.has(word);
}

/// A declarator with no type before it, such as `*Box<T>::get(void)`.
struct Declarator {
  std::string_view scope;
  std::string_view name;
  /// What follows the name.
  std::string_view rest;
};

std::optional<Declarator> declarator_at(std::string_view code) {
  Declarator found{.rest = code.substr(std::min(code.find_first_not_of("*& "), code.size()))};
  while (true) {
    found.name = word_from(found.rest, 0);
    if (found.name == "operator" || found.rest.starts_with('~')) return found;
    if (found.name.empty() || is_c_keyword(found.name)) return std::nullopt;
    found.rest = past_blanks(found.rest, found.name.size());
    if (found.rest.starts_with('<')) {
      const std::size_t end = found.rest.substr(0, found.rest.find_first_of("(\n")).rfind(">::");
      if (end == code.npos) return std::nullopt;
      found.rest.remove_prefix(end + 1);
    }
    if (!found.rest.starts_with("::")) break;
    found.scope = found.name;
    found.rest.remove_prefix(2);
  }
  const bool declares = found.rest.find_first_of("([=;,") == 0 && !precedes_name(found.rest);
  return declares ? std::optional(found) : std::nullopt;
}

bool needs_no_type(const Declarator& declarator, const Scope& scope) {
  if (declarator.rest.starts_with('~') || declarator.name == declarator.scope) return true;
  for (std::size_t at = 0; at < scope.header.size(); ++at) {
    const std::string_view word = word_from(scope.header, at);
    if (word == declarator.name) return true;
    at += word.size();
  }
  return false;
}

/// Whether the brackets at the start of `code` hold parameters, which a macro's arguments seldom
/// resemble.
bool has_parameters(std::string_view code) {
  if (!code.starts_with('(')) return false;
  const std::string_view first = trim(code.substr(1, code.find_first_of(",)") - 1));
  return first.empty() || is_c_keyword(first) || first.find_first_of(" \t*&") != first.npos;
}

/// What a macro outside functions is to the next line, which starts at its margin or deeper.
Meaning among_declarations(const LineBreak& gap, const Scope& scope) {
  const bool has_arguments = gap.before.ends_with(')');
  const std::string_view next_word = word_from(gap.after, 0);
  const std::optional<Declarator> next = declarator_at(gap.after);
  if (next && !needs_no_type(*next, scope)) {
    const bool is_macro = is_capitals(next->name) && next->rest.starts_with('(');
    if (gap.has_gap) return has_arguments || is_macro ? Meaning::kEnds : Meaning::kUnclear;
    if (is_macro) return gap.is_deeper || !has_arguments ? Meaning::kUnclear : Meaning::kEnds;
    const bool is_type = has_parameters(next->rest) || !has_arguments;
    return is_type ? Meaning::kContinues : Meaning::kUnclear;
  }
  if (gap.has_gap) return Meaning::kEnds;
  // In `size_t` / `WINAPI f()` the first line is a type, and in `BEGIN` / `BOOL f()` it is not.
  const bool may_be_type =
      !has_arguments && !is_c_keyword(next_word) &&
      (!is_capitals(gap.before) || gap.after.substr(next_word.size()).find_first_of("\r\n") == 0);
  if (may_be_type) return Meaning::kUnclear;
  if (Words("public protected private").has(next_word)) return Meaning::kEnds;
  return gap.is_deeper ? Meaning::kUnclear : Meaning::kMayDecorate;
}

}  // namespace

bool is_capitals(std::string_view word) {
  return word.size() > 1 &&
         std::ranges::none_of(word, [](char byte) { return byte >= 'a' && byte <= 'z'; });
}

bool is_c_keyword(std::string_view word) {
  constexpr Words kKeywords =
      "auto bool char class const consteval constexpr constinit co_await co_return co_yield "
      "decltype delete double enum explicit extern float friend goto inline int long mutable "
      "namespace new register return short signed static struct template thread_local throw "
      "typedef typename union unsigned using virtual void volatile __inline __inline__ "
      "__extension__ "
      "_Noreturn _Thread_local public protected private "
      "__attribute__ __declspec alignas asm static_assert _Static_assert";
  return kKeywords.has(word);
}

Meaning LineBreak::meaning(const Scope& scope) const {
  const std::string_view last_word = word_until(before, before.size());
  const bool could_end = before.ends_with(')') || (!last_word.empty() && !is_c_keyword(last_word));
  if (!could_end || kTails.has(word_from(after, 0))) return Meaning::kContinues;
  const bool is_operator = after.find_first_of("*&(+-") == 0 && !after.starts_with("->");
  const bool could_start = is_name_byte(after.front()) || after.starts_with('~') ||
                           after.starts_with("[[") || after.starts_with("::") ||
                           (is_operator && follows_macro && (has_gap || !is_deeper));
  if (after.starts_with('{') && follows_macro && (has_blank || (has_gap && !before.ends_with(')'))))
    return Meaning::kUnclear;
  if (!could_start) return Meaning::kContinues;

  if (follows_macro && !scope.is_function) return among_declarations(*this, scope);
  if (follows_macro) {
    if (word_from(after, 0) == "else") return Meaning::kEnds;
    if (is_deeper) return has_gap ? Meaning::kUnclear : Meaning::kHeads;
    return has_gap ? Meaning::kEnds : Meaning::kMayDecorate;
  }
  if (is_deeper) return has_blank ? Meaning::kUnclear : Meaning::kContinues;
  const bool has_name = declarator_at(after).has_value();
  // Two macros on one line, or `static DEFINE_LOCK(a)`.
  if (has_gap || (!has_name && is_capitals(before)))
    return has_name ? Meaning::kUnclear : Meaning::kMayDecorate;
  return has_name || !before.ends_with(')') ? Meaning::kContinues : Meaning::kUnclear;
}

}  // namespace hashline::syntax
