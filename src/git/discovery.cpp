// Starting git is most of a small command's time, and no git command tells both the layout and the
// configuration. But where `.git` is a plain folder, the origins of the settings tell the layout.

#include "discovery.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

/// git names the file so only once it has accepted that `.git` and gone to the folder above it.
constexpr std::string_view kPlainConfigFile = ".git/config";

ObjectFormat format_named(std::string_view name) {
  return name == "sha256" ? ObjectFormat::sha256 : ObjectFormat::sha1;
}

Process ask_for_layout(const std::string& start, const Arguments& environment) {
  return Process({{"git", "rev-parse", "--show-object-format", "--path-format=absolute",
                   "--show-toplevel", "--git-dir", "--git-common-dir"},
                  environment,
                  start});
}

Layout parse_layout(std::string_view answer) {
  Layout layout{.format = format_named(take_until(answer, '\n'))};
  for (std::string* path : {&layout.root, &layout.git_dir, &layout.common_dir}) {
    if (!answer.starts_with('/')) throw Error(Code::fatal, "git 2.31 or later is needed");
    // A folder's name may hold a newline.
    *path = answer.substr(0, std::min(answer.find("\n/"), answer.size() - 1));
    answer.remove_prefix(path->size() + 1);
  }
  return layout;
}

bool steers_discovery(const Arguments& environment) {
  constexpr std::array kNames{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR"};
  return std::ranges::any_of(kNames, [&](const char* name) {
    return std::getenv(name) != nullptr && std::ranges::count(environment, name) == 0;
  });
}

/// The nearest folder from `start` up that holds a `.git`, if that is a plain folder.
std::optional<std::string> likely_root(std::string start) {
  for (; !start.empty(); start.resize(start.rfind('/'))) {
    std::error_code unreadable;
    const auto status = std::filesystem::symlink_status(start + "/.git", unreadable);
    if (unreadable) continue;
    // A list of ceilings cannot hold a colon.
    const bool plain = is_directory(status) && start.find(':') == start.npos && start != "/";
    return plain ? std::optional(start) : std::nullopt;
  }
  return std::nullopt;
}

/// Nothing unless git, kept from looking any higher, takes `root` for an ordinary worktree.
std::optional<Discovery> confirm_root(const std::string& root, const std::string& start,
                                      Arguments environment) {
  const char* ceilings = std::getenv("GIT_CEILING_DIRECTORIES");
  environment.push_back(
      formatted("GIT_CEILING_DIRECTORIES={}/..:{}", root, ceilings != nullptr ? ceilings : ""));
  Config config(output_of(ask_for_config(start, std::move(environment))));
  const Config own = config.from_file(kPlainConfigFile);
  if (own.empty() || config.get("core.worktree") || config.get_bool("core.bare") == true ||
      own.get_bool("core.bare") == true) {
    return std::nullopt;
  }
  const std::string git_dir = root + "/.git";
  const ObjectFormat format = format_named(own.get("extensions.objectformat").value_or(""));
  return Discovery{{root, git_dir, git_dir, format}, std::move(config)};
}

}  // namespace

Process ask_for_config(const std::string& start, Arguments environment) {
  // It would make this one command read another file than all the others do.
  environment.emplace_back("GIT_CONFIG");
  return Process({{"git", "config", "--list", "-z", "--show-origin"}, environment, start});
}

Discovery ask_git_about(const std::string& start, const Arguments& environment) {
  if (const auto root = steers_discovery(environment) ? std::nullopt : likely_root(start)) {
    if (std::optional<Discovery> found = confirm_root(*root, start, environment)) {
      return *std::move(found);
    }
  }
  Process layout = ask_for_layout(start, environment);
  Process config = ask_for_config(start, environment);
  return {parse_layout(output_of(std::move(layout))), Config(output_of(std::move(config)))};
}

}  // namespace hashline
