#include "discovery.hpp"

#include <algorithm>

#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

Process ask_for_layout(const std::string& start, const Arguments& environment) {
  return Process({{"git", "rev-parse", "--show-object-format", "--path-format=absolute",
                   "--show-toplevel", "--git-dir", "--git-common-dir"},
                  environment,
                  start});
}

Layout parse_layout(std::string_view answer) {
  Layout layout{.format = take_until(answer, '\n') == "sha256" ? ObjectFormat::sha256
                                                               : ObjectFormat::sha1};
  for (std::string* path : {&layout.root, &layout.git_dir, &layout.common_dir}) {
    if (!answer.starts_with('/')) throw Error(Code::fatal, "git 2.31 or later is needed");
    // A folder's name may hold a newline.
    *path = answer.substr(0, std::min(answer.find("\n/"), answer.size() - 1));
    answer.remove_prefix(path->size() + 1);
  }
  return layout;
}

}  // namespace

Process ask_for_config(const std::string& start, Arguments environment) {
  // It would make this one command read another file than all the others do.
  environment.emplace_back("GIT_CONFIG");
  return Process({{"git", "config", "--list", "-z", "--show-origin"}, environment, start});
}

Discovery ask_git_about(const std::string& start, const Arguments& environment) {
  Process layout = ask_for_layout(start, environment);
  Process config = ask_for_config(start, environment);
  return {parse_layout(output_of(std::move(layout))), Config(output_of(std::move(config)))};
}

}  // namespace hashline
