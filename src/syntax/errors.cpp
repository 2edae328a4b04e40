#include "hashline/syntax/errors.hpp"

#include <algorithm>
#include <set>

#include "brackets.hpp"
#include "faults.hpp"
#include "source.hpp"

namespace hashline {
namespace {

using syntax::TreeFault;

syntax::Node root_of(const Parsed& version) {
  return syntax::Source(version.tree, version.lines).root;
}

/// The lines that stand for `line` after `hunks`: itself moved, or all that replaced it.
LineSpan carried(std::size_t line, std::span<const Hunk> hunks) {
  const auto next =
      std::ranges::upper_bound(hunks, line, {}, [](const Hunk& hunk) { return hunk.before.begin; });
  if (next == hunks.begin()) return {line, line + 1};
  const Hunk& hunk = *(next - 1);
  if (hunk.before.contains(line)) return hunk.after;
  const std::size_t moved = line - hunk.before.end + hunk.after.end;
  return {moved, moved + 1};
}

/// The faults of `after` that no fault of `before` accounts for. Recovery may draw an old error a
/// little differently, so each old one accounts for one new one on any of its lines.
std::vector<TreeFault> unexplained(const std::vector<TreeFault>& before,
                                   const std::vector<TreeFault>& after,
                                   std::span<const Hunk> hunks) {
  std::set<std::string_view> known;
  std::vector<LineSpan> old;
  for (const TreeFault& fault : before) {
    if (!fault.signature.empty()) known.insert(fault.signature);
    old.push_back(
        {carried(fault.lines.begin, hunks).begin, carried(fault.lines.end - 1, hunks).end});
  }
  std::vector<TreeFault> added;
  std::multiset<std::size_t> unused_ends;
  auto next = old.begin();
  for (const TreeFault& fault : after) {
    for (; next != old.end() && next->begin < fault.lines.end; ++next) {
      unused_ends.insert(next->end);
    }
    const auto match = unused_ends.upper_bound(fault.lines.begin);
    if (match != unused_ends.end()) {
      unused_ends.erase(match);
    } else if (!known.contains(fault.signature)) {
      added.push_back(fault);
    }
  }
  return added;
}

/// Recovery may skip from far above the cause, so an edited line in the fault is the better guess.
std::size_t line_to_blame(const TreeFault& fault, std::span<const Hunk> hunks) {
  const auto hunk = std::ranges::upper_bound(hunks, fault.lines.begin, {},
                                             [](const Hunk& each) { return each.after.end; });
  const bool inside = hunk != hunks.end() && fault.lines.contains(hunk->after.begin);
  return inside ? hunk->after.begin : fault.lines.begin;
}

}  // namespace

bool has_errors(const Parsed& version) {
  return version.tree.language().quirk != Quirk::kForgiving &&
         syntax::Source(version.tree, version.lines).has_errors;
}

std::optional<std::size_t> first_added_error(const Parsed& before, const Parsed& after,
                                             std::span<const Splice> splices) {
  if (splices.empty() || after.lines.empty() || !has_errors(after)) return std::nullopt;
  const std::vector<Hunk> hunks = hunks_of(splices);
  const std::vector<TreeFault> old_faults = syntax::faults_in(before);
  const std::vector<TreeFault> new_faults = syntax::faults_in(after);
  const std::vector<TreeFault> added = unexplained(old_faults, new_faults, hunks);
  if (!added.empty()) return line_to_blame(added.front(), hunks);
  if (syntax::BracketBalance(root_of(after)).worse_than(syntax::BracketBalance(root_of(before)))) {
    return std::min(hunks.front().after.begin, after.lines.size() - 1);
  }
  return std::nullopt;
}

}  // namespace hashline
