#include "hashline/patch/resolve.hpp"
#include "hashline/syntax/check.hpp"
#include "hashline/text/encoding.hpp"
#include "hashline/text/format.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/text/text.hpp"
#include "targets.hpp"

namespace hashline::fuzz {

// The input is a file's extension, the text above the edit, the old text, the new text and the text
// below, with `~` between them.
void proofs(std::string_view input) {
  if (has_nul(input) || !is_utf8(input)) return;
  const std::string path = formatted("a{}", take_until(input, '~'));
  const std::string_view above = take_until(input, '~');
  const std::string_view removed = take_until(input, '~');
  const std::string_view inserted = take_until(input, '~');
  const Text one(formatted("{}{}{}", above, removed, input));
  const Text other(formatted("{}{}{}", above, inserted, input));
  const auto is_refused = [&](const Lines& before, const Lines& after) {
    const std::optional<SyntaxError> error =
        added_error({path, before, after, splices_by_diff(before, after)});
    HASHLINE_REQUIRE(!error || (error->line < after.size() && !error->cause.empty()));
    return error && error->proven;
  };
  // A proof says that the text was sound before, so the way back has none.
  const bool forth = is_refused(one.lines(), other.lines());
  const bool back = is_refused(other.lines(), one.lines());
  HASHLINE_REQUIRE(!forth || !back);
}

}  // namespace hashline::fuzz
