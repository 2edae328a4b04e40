#include "selection.hpp"

#include <algorithm>
#include <climits>
#include <filesystem>

#include "hashline/os/files.hpp"
#include "hashline/store/worktree.hpp"
#include "hashline/text/encoding.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/rows.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::mcp {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  return can_reach(path);
}

const std::string& checked(const std::string& text) {
  if (text.size() < PATH_MAX && !has_nul(text)) return text;
  throw Error(Code::bad_request, formatted("{} is not a path", in_quotes(text)));
}

bool any_matches(const std::vector<Glob>& globs, std::string_view path) {
  return std::ranges::any_of(globs, [&](const Glob& glob) { return glob.matches(path); });
}

}  // namespace

/// git's words for how to read a pathspec.
struct Selection::Magic {
  bool exclude = false;
  bool top = false;
  bool icase = false;
  bool literal = false;
  /// Without it, and without a `**`, a `*` that starts a name also stands for folders.
  bool glob = false;
};

Selection::Magic Selection::take_magic(std::string_view& text) {
  Magic magic;
  if (text.starts_with(":(")) {
    text.remove_prefix(2);
    for (const std::string_view word : split(take_until(text, ')'), ',')) {
      if (word == "exclude")
        magic.exclude = true;
      else if (word == "top")
        magic.top = true;
      else if (word == "icase")
        magic.icase = true;
      else if (word == "literal")
        magic.literal = true;
      else if (word == "glob")
        magic.glob = true;
      else
        throw Error(Code::bad_request,
                    formatted("the pathspec magic {} is not supported here", in_quotes(word)));
    }
  } else if (text.starts_with(':')) {
    const std::string_view marks = text.substr(0, text.find_first_not_of("!^/", 1));
    magic.exclude = marks.find_first_of("!^") != marks.npos;
    magic.top = marks.find('/') != marks.npos;
    text.remove_prefix(marks.size());
    if (text.starts_with(':')) text.remove_prefix(1);
  } else if (text.starts_with('!')) {
    magic.exclude = true;
    text.remove_prefix(1);
  }
  return magic;
}

std::vector<Glob> Selection::parse(std::string_view text, const std::string& from,
                                   const Magic& magic) {
  if (globs_left_ == 0) throw Error(Code::too_large, "the search has too many paths");
  const Workspace* home = worktrees_.home();
  const fs::path origin = magic.top && home != nullptr ? home->repository().root() : from;
  const bool literal = magic.literal || is_there(origin / text);
  std::vector<Glob> globs;
  for (const std::string& choice :
       literal ? std::vector{std::string(text)} : expand_braces(std::string(text), globs_left_)) {
    const bool deep = !magic.glob && choice.find("**/") == choice.npos;
    fs::path base = choice.starts_with('/') ? "/" : "";
    Glob glob{.ignore_case = magic.icase};
    for (const std::string_view name : split(choice, '/')) {
      if (name.empty() || name == ".") continue;
      // Such as Next.js's folder `[id]`.
      const bool plain = literal || (!magic.icase && !has_wildcards(name)) || name == ".." ||
                         (has_wildcards(name) && is_there(origin / base / name));
      if (plain && glob.parts.empty()) {
        base /= name;
        continue;
      }
      if (deep && name.starts_with('*')) glob.parts.emplace_back("**");
      glob.parts.emplace_back(name);
      glob.only_files = !magic.exclude && name.starts_with('*') && !name.ends_with('*');
    }
    glob.base = resolve_path(base.empty() ? "." : base.native(), origin);
    globs.push_back(std::move(glob));
    --globs_left_;
  }
  return globs;
}

Selection::Selection(Worktrees& worktrees, const std::vector<std::string>& paths)
    : worktrees_(worktrees) {
  const std::string& start = worktrees.start();
  const bool in_repository = worktrees.find(start) != nullptr;
  for (const std::string& given : paths) {
    const bool is_name = is_there(fs::path(start) / checked(given));
    // Agents also pass the header that they were shown.
    const std::string path = is_name ? given : parse_header(given).path;
    std::string_view text = path;
    const Magic magic = is_name ? Magic{} : take_magic(text);
    std::vector<Glob> globs = parse(text, start, magic);
    if (magic.exclude) {
      std::ranges::move(globs, std::back_inserter(excluded_));
      continue;
    }
    for (Glob& glob : globs) glob.base = worktrees.admit(glob.base);
    included_.push_back({given, std::move(globs)});
  }
  if (!included_.empty()) return;

  std::vector<std::string> folders = in_repository ? std::vector<std::string>{} : worktrees.roots();
  // Some clients start their servers in the home folder, and name the project as a root.
  if (std::ranges::none_of(folders, [&](const auto& root) { return is_within(root, start); })) {
    folders.push_back(start);
  }
  Included& all = included_.emplace_back();
  for (std::string& folder : folders) all.globs.push_back({std::move(folder)});
}

void Selection::narrow(const std::vector<std::string>& globs, Narrowing how) {
  // Models write a glob from the start folder, or from the folder that they search in.
  std::set<std::string> origins{worktrees_.start()};
  for (const std::string& base : bases()) {
    std::error_code missing;
    origins.insert(fs::is_directory(base, missing) ? base : fs::path(base).parent_path().native());
  }
  std::vector<Glob> filter;
  for (const std::string& given : globs) {
    // Several may come in one string.
    std::string list = checked(given);
    for (std::size_t gap = 0; (gap = list.find(" *", gap)) != list.npos;) list[gap] = ',';
    for (const std::string& choice : expand_braces(list, globs_left_)) {
      for (std::string_view text : split(choice, ',')) {
        Magic magic = take_magic(text = trim(text));
        magic.glob = true;
        magic.exclude = magic.exclude || how == Narrowing::drop;
        if (text.empty()) continue;
        const bool is_name = text.find('/') >= text.size() - 1;
        for (const std::string& origin : origins) {
          std::ranges::move(parse(formatted("{}{}", is_name ? "**/" : "", text), origin, magic),
                            std::back_inserter(magic.exclude ? excluded_ : filter));
        }
      }
    }
  }
  if (!filter.empty()) filters_.push_back(std::move(filter));
}

std::vector<std::string> Selection::bases() const {
  std::set<std::string> all;
  for (const Included& entry : included_) {
    for (const Glob& glob : entry.globs) all.insert(glob.base);
  }
  return {all.begin(), all.end()};
}

bool Selection::takes(std::string_view file) {
  bool included = false;
  for (Included& entry : included_) {
    if (any_matches(entry.globs, file)) included = entry.matched = true;
  }
  return included && !any_matches(excluded_, file) &&
         std::ranges::all_of(filters_, [&](const auto& globs) { return any_matches(globs, file); });
}

bool Selection::may_take_from(std::string_view folder) const {
  const auto reaches = [&](const Included& entry) {
    return std::ranges::any_of(entry.globs,
                               [&](const Glob& glob) { return glob.may_match_in(folder); });
  };
  return std::ranges::any_of(included_, reaches) && !any_matches(excluded_, folder);
}

std::vector<std::string> Selection::unmatched() const {
  std::vector<std::string> texts;
  for (const Included& entry : included_) {
    if (!entry.matched && !entry.text.empty()) texts.push_back(entry.text);
  }
  return texts;
}

}  // namespace hashline::mcp
