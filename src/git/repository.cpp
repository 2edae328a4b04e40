#include "hashline/git/repository.hpp"

#include <cstdlib>
#include <filesystem>

#include "discovery.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {

namespace {

namespace fs = std::filesystem;

std::string without_symlinks(const fs::path& path) {
  std::error_code failure;
  const fs::path resolved = fs::weakly_canonical(path, failure);
  return failure ? path : resolved;
}

}  // namespace

Repository Repository::discover(const std::string& directory) {
  Repository repository;
  repository.start_ = directory.empty() ? fs::current_path() : fs::canonical(directory);
  if (!directory.empty()) repository.environment_ = repository_variables();
  Discovery found = ask_git_about(repository.start_, repository.environment_);
  repository.layout_ = std::move(found.layout);
  repository.config_ = std::move(found.config);
  const char* index = directory.empty() ? std::getenv("GIT_INDEX_FILE") : nullptr;
  repository.index_name_ = index != nullptr ? index : repository.git_dir() + "/index";
  // These may be relative to a directory that git no longer runs in.
  if (directory.empty() &&
      (std::getenv("GIT_DIR") != nullptr || std::getenv("GIT_WORK_TREE") != nullptr)) {
    repository.environment_ = {"GIT_DIR=" + repository.git_dir(),
                               "GIT_WORK_TREE=" + repository.root()};
  }
  return repository;
}

void Repository::reload_config() {
  config_ = Config(output_of(ask_for_config(root(), environment_)));
  hooks_dir_.clear();
}

const std::string& Repository::index_file() const {
  if (index_name_.empty()) throw Error(Code::fatal, "GIT_INDEX_FILE is set, but empty");
  if (index_file_.empty()) index_file_ = without_symlinks(fs::path(root()) / index_name_);
  return index_file_;
}

const std::string& Repository::hooks_dir() const {
  if (!hooks_dir_.empty()) return hooks_dir_;
  if (!config_.get("core.hookspath")) return hooks_dir_ = without_symlinks(common_dir() + "/hooks");
  hooks_dir_ = run({"rev-parse", "--path-format=absolute", "--git-path", "hooks"});
  hooks_dir_.pop_back();
  return hooks_dir_;
}

Command Repository::command(Arguments arguments, std::vector<std::string> environment) const {
  arguments.insert(arguments.begin(), "git");
  environment.insert(environment.end(), environment_.begin(), environment_.end());
  // These would hold back answers, or change what `literal_pathspec` means.
  environment.insert(environment.end(), {"GIT_FLUSH", "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS",
                                         "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"});
  return {std::move(arguments), std::move(environment), root()};
}

std::string Repository::run(Arguments arguments, std::string_view input) const {
  return output_of(Process(command(std::move(arguments))), input);
}

std::vector<std::string> repository_variables() {
  return {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"};
}

std::string output_of(Process process, std::string_view input) {
  process.send(input);
  Finished finished = process.finish();
  if (finished.status != 0) throw git_failure(finished);
  return std::move(finished.output);
}

Error git_failure(const Finished& finished) {
  std::string_view words = trim(finished.errors);
  if (words.starts_with("fatal: ")) take_until(words, ' ');
  return {Code::fatal, words.empty() ? formatted("git failed with exit code {}", finished.status)
                                     : std::string(words)};
}

std::string literal_pathspec(const RepoPath& path) {
  return ":(top,literal)" + path.text;
}

}  // namespace hashline
