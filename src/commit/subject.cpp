#include "hashline/commit/subject.hpp"

#include <algorithm>

#include "hashline/syntax/outline.hpp"
#include "hashline/text/format.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

/// The innermost definitions that the hunks fall in.
std::vector<std::string> definitions_touched(const Transition& transition) {
  const Language* language = language_for(transition.path().text);
  const Lines& lines = transition.after.lines();
  if (language == nullptr || lines.bytes().size() > kMaxSyntaxCheckSize ||
      transition.hunks.size() > 8) {
    return {};
  }
  const std::optional<SyntaxTree> tree = SyntaxTree::parse(*language, lines);
  const std::vector<Definition> definitions =
      tree ? outline(*tree, lines) : std::vector<Definition>{};
  std::vector<std::string> names;
  for (const Hunk& hunk : transition.hunks) {
    const auto inner =
        std::find_if(definitions.rbegin(), definitions.rend(), [&](const Definition& definition) {
          return definition.lines.begin + (hunk.after.empty() ? 1 : 0) <= hunk.after.begin &&
                 hunk.after.end <= definition.lines.end;
        });
    if (inner == definitions.rend() || inner->name.empty()) continue;
    if (std::string name = one_line(inner->name); std::ranges::find(names, name) == names.end()) {
      names.push_back(std::move(name));
    }
  }
  return names;
}

}  // namespace

std::string summarize(std::span<const Transition> transitions) {
  constexpr std::size_t kLongest = 72;
  std::vector<std::string> paths;
  for (const Transition& transition : transitions) {
    paths.push_back(quote_path(transition.path().text));
  }
  if (transitions.size() != 1) {
    std::ranges::sort(paths);
    const std::string listed = "Edit " + join(paths, ", ");
    return listed.size() <= kLongest ? listed : formatted("Edit {}", counted(paths.size(), "file"));
  }
  const Transition& only = transitions.front();
  if (!only.from) return "Add " + paths.front();
  if (!only.to) return "Remove " + paths.front();
  if (only.from != only.to) {
    return formatted("Move {} to {}", quote_path(only.from->text), paths.front());
  }
  const std::vector<std::string> names = definitions_touched(only);
  const std::string detailed = formatted("Edit {} in {}", join(names, ", "), paths.front());
  return !names.empty() && detailed.size() <= kLongest ? detailed : "Edit " + paths.front();
}

}  // namespace hashline
