#include "glob.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "hashline/store/worktree.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::mcp {
namespace {

/// The places of `{`, the commas and `}` of the first group to close that has a comma.
std::vector<std::size_t> first_group(std::string_view text) {
  std::vector<std::vector<std::size_t>> open;
  for (std::size_t at = 0; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == '{') open.push_back({at});
    if (open.empty() || (text[at] != ',' && text[at] != '}')) continue;
    open.back().push_back(at);
    if (text[at] == ',') continue;
    if (open.back().size() > 2) return open.back();
    open.pop_back();
  }
  return {};
}

}  // namespace

std::vector<std::string> expand_braces(const std::string& text, std::size_t most) {
  std::vector<std::string> done;
  for (std::vector<std::string> waiting{text}; !waiting.empty();) {
    if (done.size() + waiting.size() > most) {
      throw Error(Code::too_large, "the braces in a glob give too many paths");
    }
    const std::string next = std::move(waiting.back());
    waiting.pop_back();
    const std::vector<std::size_t> marks = first_group(next);
    if (marks.empty()) done.push_back(next);
    for (std::size_t choice = 1; choice < marks.size(); ++choice) {
      const std::size_t begin = marks[choice - 1] + 1;
      waiting.push_back(next.substr(0, marks.front()) + next.substr(begin, marks[choice] - begin) +
                        next.substr(marks.back() + 1));
    }
  }
  return done;
}

bool has_wildcards(std::string_view text) {
  return text.find_first_of("*?[\\") != text.npos;
}

bool Glob::reaches(std::string_view path, bool is_folder) const {
  if (!is_within(path, base)) return false;
  if (parts.empty()) return true;
  path.remove_prefix(std::min(path.size(), base == "/" ? 1 : base.size() + 1));

  // `next[i]` says that the names so far match the first `i` parts.
  std::vector<bool> next(parts.size() + 1);
  next.front() = true;
  while (!path.empty()) {
    const std::string name(take_until(path, '/'));
    std::vector<bool> now(next.size());
    now.swap(next);
    for (std::size_t index = 0; index < parts.size(); ++index) {
      if (!now[index]) continue;
      const std::string& part = parts[index];
      if (part == "**") {
        next[index] = now[index + 1] = true;
        if (index + 1 == parts.size()) return true;
      } else if (part == name ||
                 fnmatch(part.c_str(), name.c_str(), ignore_case ? FNM_CASEFOLD : 0) == 0) {
        next[index + 1] = true;
      }
    }
    if (next.back() && !only_files) return true;
  }
  return is_folder ? std::find(next.begin(), next.end() - 1, true) != next.end() - 1 : next.back();
}

}  // namespace hashline::mcp
