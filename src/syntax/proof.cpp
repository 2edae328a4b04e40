// Proofs that an edit adds no syntax error, which spare the parse of the whole file.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hashline/syntax/errors.hpp"
#include "hashline/text/text.hpp"
#include "stand_in.hpp"

namespace hashline {
namespace {

bool stand_in_parses(const Language& language, const Lines& before, const Lines& after,
                     std::span<const Splice> splices) {
  const std::optional<std::string> stand_in =
      language.quirk == Quirk::kIndentation
          ? syntax::stand_in_by_indentation(before, after, splices)
          : syntax::stand_in_by_braces(language.lexis, before, after, splices);
  if (!stand_in) return false;
  const Lines lines(*stand_in);
  const std::optional<SyntaxTree> tree = SyntaxTree::parse(language, lines);
  return tree && !has_errors({*tree, lines});
}

/// Takes off the last splices with less than `gap` bytes between them, as an edit of their own.
std::vector<Splice> take_last_group(std::span<const Splice>& splices, std::size_t gap) {
  auto first = splices.end() - 1;
  while (first != splices.begin() &&
         first->offset - first[-1].offset - first[-1].removed.size() < gap) {
    --first;
  }
  std::vector<Splice> group(first, splices.end());
  splices = {splices.begin(), first};
  const Hunk start = first->hunk;
  for (Splice& splice : group) {
    LineSpan& after = splice.hunk.after;
    after = {after.begin - start.after.begin + start.before.begin,
             after.end - start.after.begin + start.before.begin};
  }
  return group;
}

}  // namespace

bool provably_adds_no_error(const Language& language, const Lines& before, const Lines& after,
                            std::span<const Splice> splices) {
  if (splices.empty() || language.quirk == Quirk::kForgiving) return true;
  if (language.lexis == Lexis::kJson) return nlohmann::json::accept(after.bytes());
  if (language.quirk != Quirk::kIndentation && language.lexis == Lexis::kUnknown) return false;

  // One stand-in would hold all that lies between distant splices, so they are made group by group.
  // Each group costs a pass over the file, which is why the gap grows with it.
  const std::size_t gap = std::max<std::size_t>(before.bytes().size() / 16, 2048);
  TextPtr reached;
  while (true) {
    const Lines& from = reached ? reached->lines() : before;
    const std::vector<Splice> group = take_last_group(splices, gap);
    if (splices.empty()) return stand_in_parses(language, from, after, group);
    TextPtr next = make_text(apply_splices(from.bytes(), group));
    if (!stand_in_parses(language, from, next->lines(), group)) return false;
    reached = std::move(next);
  }
}

}  // namespace hashline
