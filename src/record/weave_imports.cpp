#include "weave_imports.hpp"

#include <algorithm>

#include "hashline/syntax/relayout.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {

void follow_sorted_imports(const Weave& weave, const RepoPath& path, const Lines& lines,
                           Following& found) {
  const auto is_import = [&](std::string_view text) { return is_sorted_import(path.text, text); };
  const auto is_passable = [&](const WeaveLine& old) {
    return !old.in(View::worktree) || trim(old.text).empty() || is_import(old.text);
  };
  std::map<std::string_view, std::size_t> lost;
  for (const Gap& gap : found.gaps) {
    for (std::size_t index = gap.lines.before.begin;
         !gap.only_layout && index < gap.lines.before.end; ++index) {
      const WeaveLine& old = weave.lines[index];
      if (old.in(View::worktree) && old.added_by != 0 && is_import(old.text))
        lost.emplace(trim(old.text), index);
    }
  }
  for (const Gap& gap : found.gaps) {
    for (std::size_t at = gap.lines.after.begin; !gap.only_layout && at < gap.lines.after.end;
         ++at) {
      const auto moved = lost.find(trim(lines.text(at)));
      if (moved == lost.end()) continue;
      const std::size_t index = moved->second;
      const std::size_t place = std::clamp(index, gap.lines.before.begin, gap.lines.before.end);
      const auto [from, to] = std::minmax(index, place);
      if (!std::ranges::all_of(std::span(weave.lines).subspan(from, to - from), is_passable))
        continue;
      found.removers[index] = weave.lines[index].added_by;
      found.writers[at] = {weave.lines[index].added_by, weave.lines[index].reworked};
      lost.erase(moved);
    }
  }
}

}  // namespace hashline
