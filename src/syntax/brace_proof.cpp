// Between braces, whole statements or members can be left out of a list, and the others are read as
// before. So the stand-in is the file with only the items around the edit, and those that enclose
// them. An unchanged item on each side shows that the changed ones still fit between their
// neighbours.

#include <algorithm>

#include "brace_scopes.hpp"
#include "literals.hpp"
#include "node.hpp"
#include "stand_in.hpp"

namespace hashline::syntax {
namespace {

/// Whether `code`, which follows a `;` or `}`, is sure to be no part of what that ends.
bool starts_item(std::string_view code) {
  constexpr Words kContinuations =
      "else catch finally while in instanceof of as satisfies from extends implements where with "
      "assert";
  const std::string_view word = word_from(code, 0);
  return word.empty() ? code.starts_with('#') || code.starts_with('@') : !kContinuations.has(word);
}

bool starts_case(std::string_view code) {
  return Words("case default").has(word_from(code, 0));
}

bool is_switch(const BraceScopes::Scope& scope, std::string_view text) {
  return starts_case(text.substr(scope.first_code.value_or(scope.end)));
}

/// C's grammar lets a `case` stand anywhere, and it then takes in the items after it, however many.
bool may_hold_label(Lexis lexis, std::string_view code) {
  return lexis == Lexis::kC &&
         (code.find("case ") != code.npos || code.find("default:") != code.npos);
}

/// The offsets at which `scope` can be cut between items, with its own start and end.
std::vector<std::size_t> cuts_in(const BraceScopes& found, std::size_t scope,
                                 std::string_view text) {
  const auto [begin, end, parent, first_code] = found.scopes[scope];
  // A statement in a `switch` cannot stand without its label.
  const auto can_cut = is_switch(found.scopes[scope], text) ? starts_case : starts_item;
  std::vector<std::size_t> cuts{begin};
  for (auto stop = std::ranges::upper_bound(found.stops, begin, {}, &BraceScopes::Stop::offset);
       stop != found.stops.end() && stop->next_code < end; ++stop) {
    if (stop->scope == scope && can_cut(text.substr(stop->next_code))) cuts.push_back(stop->offset);
  }
  cuts.push_back(end);
  return cuts;
}

/// The whole items that hold `range`, and `margin` more on each side.
ByteRange items_around(const std::vector<std::size_t>& cuts, ByteRange range,
                       std::ptrdiff_t margin) {
  const auto first = std::ranges::upper_bound(cuts, range.begin) - 1;
  const auto last = std::ranges::lower_bound(cuts, range.end);
  return {*(first - std::min(margin, first - cuts.begin())),
          *(last + std::min(margin, cuts.end() - 1 - last))};
}

std::size_t innermost_scope(const BraceScopes& found, ByteRange range) {
  std::size_t scope = found.scopes.size() - 1;
  while (found.scopes[scope].begin > range.begin || found.scopes[scope].end < range.end) --scope;
  return scope;
}

}  // namespace

std::optional<std::string> stand_in_by_braces(Lexis lexis, const Lines& before, const Lines& after,
                                              std::span<const Splice> splices) {
  const std::string_view text = after.raw(after.all());
  const std::string_view old_text = before.raw(before.all());
  const std::optional<BraceScopes> found = brace_scopes(lexis, text);
  if (!found || before.offset(0) != after.offset(0)) return std::nullopt;

  const std::size_t gained = text.size() - old_text.size();  // Wraps around when bytes were lost.
  const ByteRange changed{
      splices.front().offset - before.offset(0),
      splices.back().offset - before.offset(0) + splices.back().removed.size() + gained};
  std::size_t scope = innermost_scope(*found, changed);
  if (!is_switch(found->scopes[scope], text) &&
      may_hold_label(lexis, text.substr(changed.begin, changed.end - changed.begin))) {
    return std::nullopt;
  }
  const ByteRange kept = items_around(cuts_in(*found, scope, text), changed, 1);
  // What follows is read as before only if the old items too left nothing open.
  if (!brace_scopes(lexis, old_text.substr(kept.begin, kept.end - gained - kept.begin))) {
    return std::nullopt;
  }

  std::vector<std::string_view> heads;
  std::string tail(text.substr(kept.begin, kept.end - kept.begin));
  for (; scope != 0; scope = found->scopes[scope].parent) {
    const auto [begin, end, parent, first_code] = found->scopes[scope];
    const ByteRange owner = items_around(cuts_in(*found, parent, text), {begin - 1, end + 1}, 0);
    heads.push_back(text.substr(owner.begin, begin - owner.begin));
    tail.append("\n").append(text.substr(end, owner.end - end));
    // Each level looks over all that it holds, so deep nesting is left to the parser.
    constexpr std::size_t kDeepest = 32;
    // Without the constants that open it, the members of a Java enum would be read as constants.
    const bool may_be_enum = lexis == Lexis::kJava && heads.back().find("enum") != text.npos;
    if (heads.size() > kDeepest || may_be_enum) return std::nullopt;
  }
  std::string stand_in;
  for (auto head = heads.rbegin(); head != heads.rend(); ++head) stand_in.append(*head) += '\n';
  stand_in += tail;
  // It would save too little to be worth a second parse when it fails.
  return stand_in.size() > text.size() / 2 ? std::nullopt : std::optional(stand_in);
}

}  // namespace hashline::syntax
