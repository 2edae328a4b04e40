#include "faults.hpp"

#include <algorithm>

#include "hashline/text/format.hpp"
#include "rules.hpp"

namespace hashline::syntax {
namespace {

/// Whether `missing` is the semicolon that the grammar wants in `for_each(item, list) {`.
bool follows_loop_macro(const Source& source, const Node& missing) {
  return source.language.quirk == Quirk::kMacros && missing.kind() == ";" &&
         source.at(missing.begin() - 1) == ')' &&
         source.at(source.skip(missing.begin(), kWhitespace)) == '{';
}

/// A token that the grammar hides can be missing too; it shows only in the node above it.
bool lacks_hidden_token(const Node& node) {
  bool explained = false;
  for_each_child(node, [&](Node child) { explained = explained || child.has_error(); });
  return !explained;
}

TreeFault fault_at(const Source& source, const Node& node) {
  const std::size_t last = source.last_line(node.end());
  const std::size_t first = node.is_error() ? std::min(node.first_line(), last) : last;
  const std::string_view word = source.word_at(source.text_start(first));
  // Only a macro excuses an error; elsewhere, one more of the same is one more error.
  const bool has_signature = source.language.quirk == Quirk::kMacros && !word.empty() &&
                             source.at(source.text_start(first) + word.size()) == '(';
  return {{first, last + 1}, has_signature ? formatted("{} {}", node.kind(), word) : ""};
}

}  // namespace

std::vector<TreeFault> faults_in(const Parsed& version) {
  const Source source(version.tree, version.lines);
  std::vector<TreeFault> faults;
  walk(source.root, {}, [&](Path path) {
    const Node& node = path.back();
    if (!node.has_error()) return Step::kSkip;
    const bool is_fault = node.is_missing() ? !follows_loop_macro(source, node)
                                            : node.is_error() || lacks_hidden_token(node);
    if (is_fault) faults.push_back(fault_at(source, node));
    return Step::kEnter;
  });
  if (version.tree.breaks_rules()) {
    for (const std::size_t line : rule_breaches(source)) faults.push_back({{line, line + 1}});
  }
  std::ranges::stable_sort(faults, {}, [](const TreeFault& fault) { return fault.lines.begin; });
  return faults;
}

}  // namespace hashline::syntax
