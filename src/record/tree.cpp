#include "hashline/record/tree.hpp"

#include "hashline/diff/diff.hpp"

namespace hashline {

PathSet paths_in(std::span<const Transition> transitions) {
  PathSet paths;
  for (const Transition& one : transitions)
    paths.insert({one.path(), one.from.value_or(one.path())});
  return paths;
}

Tree tree_after(Tree base, std::span<const Transition> transitions) {
  std::map<RepoPath, FileState> changed;
  for (const Transition& transition : transitions) {
    if (transition.from) changed.try_emplace(*transition.from);
    if (transition.to) changed[*transition.to] = transition.after;
  }
  return [base = std::move(base), changed = std::move(changed)](const RepoPath& path) {
    const auto found = changed.find(path);
    return found != changed.end() ? found->second : base(path);
  };
}

void compose(std::vector<Transition>& earlier, std::vector<Transition> later) {
  std::map<RepoPath, std::size_t> places;
  for (std::size_t place = 0; place < earlier.size(); ++place)
    places[earlier[place].path()] = place;
  for (Transition& next : later) {
    const auto place = places.find(next.from.value_or(next.path()));
    if (place == places.end() || earlier[place->second].to != next.from) {
      earlier.push_back(std::move(next));
      continue;
    }
    Transition& whole = earlier[place->second];
    whole.to = next.to;
    whole.after = next.after;
    whole.hunks = diff_lines(whole.before.lines(), whole.after.lines());
  }
  std::erase_if(earlier, [](const Transition& one) { return !one.from && !one.to; });
}

}  // namespace hashline
