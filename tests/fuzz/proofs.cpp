#include <array>

#include "hashline/patch/resolve.hpp"
#include "hashline/syntax/errors.hpp"
#include "hashline/text/encoding.hpp"
#include "hashline/text/strings.hpp"
#include "targets.hpp"

namespace hashline::fuzz {

// The input is a file's extension, the text above the edit, the old text, the new text and the text
// below, with `~` between them.
void proofs(std::string_view input) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kFillers{
      {{".c", "void f() {}"},
       {".cpp", "void f() {}"},
       {".go", "func f() {}"},
       {".java", "class F {}"},
       {".js", "class F {}"},
       {".ts", "class F {}"},
       {".rs", "fn f() {}"},
       {".py", "pass"}}};
  const std::string_view extension = take_until(input, '~');
  if (has_nul(input) || !is_utf8(input)) return;
  for (const auto& [name, filler] : kFillers) {
    if (name != extension) continue;
    // A proof is tried only where it leaves out much of the file.
    const std::string above =
        formatted("{0}\n{1}{0}\n{0}\n{0}\n{2}", filler, std::string(input.size() + 64, '\n'),
                  take_until(input, '~'));
    const std::string_view removed = take_until(input, '~');
    const std::string_view inserted = take_until(input, '~');
    const Text before(formatted("{}{}{}", above, removed, input));
    const Text after(formatted("{}{}{}", above, inserted, input));
    const Language& language = *language_for(name);
    const auto parses = [&](const Lines& lines) {
      const std::optional<SyntaxTree> tree = SyntaxTree::parse(language, lines);
      return tree && !has_errors({*tree, lines});
    };
    const bool proven = provably_adds_no_error(language, before.lines(), after.lines(),
                                               splices_by_diff(before.lines(), after.lines()));
    HASHLINE_REQUIRE(!proven || parses(after.lines()) || !parses(before.lines()));
  }
}

}  // namespace hashline::fuzz
