#include "unseen_macros.hpp"

#include <algorithm>
#include <map>

#include "c_line_break.hpp"
#include "hashline/text/strings.hpp"
#include "layout.hpp"
#include "words.hpp"

namespace hashline::syntax {
namespace {

bool speaks_of_brackets(std::string_view name) {
  constexpr Words kSigns = "begin start open end close done try catch foreach endif endfor endtry";
  const std::string lower = to_lower(name);
  return std::ranges::any_of(split(lower, '_'),
                             [&](std::string_view part) { return kSigns.has(part); });
}

/// Whether the `name` at `at`, which starts a statement, is written as such a macro is: with no
/// semicolon or body of its own, or else with a telling name in capitals.
bool could_be_bracket(const Layout& layout, std::size_t at, std::string_view name) {
  std::size_t end = at + name.size();
  if (const std::size_t opener = layout.code_from(end); layout.at(opener) == '(') {
    const std::optional<std::size_t> closer = layout.closer_of(opener);
    if (!closer) return false;
    end = *closer + 1;
  }
  const std::size_t next = layout.code_from(end);
  const char following = layout.at(next);
  if (is_capitals(name) && speaks_of_brackets(name)) {
    return is_name_byte(following) || Bytes(";{}*(\n").has(following);
  }
  const bool ends_line =
      following == '\n' || layout.code().substr(end, next - end).find('\n') != std::string::npos;
  const bool stands_alone = ends_line && (is_name_byte(following) || Bytes("}*(\n").has(following));
  return stands_alone &&
         (is_capitals(name) || (name.find('_') != name.npos && speaks_of_brackets(name)));
}

std::map<std::string, std::size_t> count_uses(const Lines& lines, const Lexed& lexed) {
  const Layout layout(lines, lexed);
  std::map<std::string, std::size_t> uses;
  std::size_t end = 0;
  for (std::size_t at = layout.code_from(0); at < layout.code().size();
       at = layout.code_from(end)) {
    const std::string_view name = word_from(layout.code(), at);
    const char last = end == 0 ? ';' : layout.at(end - 1);
    const bool starts_line = layout.code().substr(end, at - end).find('\n') != std::string::npos;
    const bool starts_statement = Bytes(";{}):").has(last) || (starts_line && is_name_byte(last));
    if (!name.empty() && starts_statement && could_be_bracket(layout, at, name)) {
      ++uses[std::string(name)];
    }
    end = at + std::max<std::size_t>(name.size(), 1);
  }
  return uses;
}

}  // namespace

bool changes_bracket_macros(const TextChange& change, const Lexed& before, const Lexed& after) {
  return count_uses(change.before, before) != count_uses(change.after, after);
}

}  // namespace hashline::syntax
