#include "hashline/git/commit.hpp"

#include <fcntl.h>

#include <array>
#include <cstdlib>

#include "hashline/text/encoding.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

constexpr const char* kOwnCommitVariable = "GIT_HASHLINE_COMMITTING";
constexpr std::string_view kReady = "hashline-ready";

void rewrite_file(const std::string& path,
                  const std::function<std::string(const std::string&)>& change) {
  const Fd file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file) throw system_failure("open", path);
  const std::string text = change(read_all(file.get(), path));
  if (lseek(file.get(), 0, SEEK_SET) != 0 || !write_all(file.get(), text) ||
      ftruncate(file.get(), static_cast<off_t>(text.size())) != 0) {
    throw system_failure("write", path);
  }
}

}  // namespace

bool is_merging(const Repository& repository) {
  // This one is a file with any kind of ref storage; see "pseudoref" in gitglossary(7).
  return access((repository.git_dir() + "/MERGE_HEAD").c_str(), F_OK) == 0;
}

std::optional<std::string> operation_in_progress(const Repository& repository,
                                                 ObjectReader& objects) {
  if (is_merging(repository)) return "a merge";
  // Asked of git, since reftable keeps these in no file of their own.
  static constexpr auto kHeads = std::to_array<std::pair<const char*, const char*>>(
      {{"CHERRY_PICK_HEAD", "a cherry-pick"}, {"REVERT_HEAD", "a revert"}});
  for (const auto& [head, operation] : kHeads) objects.announce(head);
  for (const auto& [head, operation] : kHeads) {
    if (objects.find(head)) return operation;
  }
  if (access((repository.git_dir() + "/SQUASH_MSG").c_str(), F_OK) == 0) return "a squash merge";
  return std::nullopt;
}

bool has_early_hooks(const Repository& repository) {
  for (const char* hook : {"/pre-commit", "/prepare-commit-msg", "/post-index-change"}) {
    if (access((repository.hooks_dir() + hook).c_str(), X_OK) == 0) return true;
  }
  return repository.config().has_section("hook");
}

bool inside_own_commit() {
  return std::getenv(kOwnCommitVariable) != nullptr;
}

std::string run_commit(const Repository& repository, const CommitOrder& order) {
  const std::string message_file = order.index_file + "-message";
  rewrite_file(message_file, [&](const std::string& /*old*/) { return order.message; });
  Arguments arguments{"commit",
                      "--quiet",
                      "--edit",
                      "--no-status",
                      "--no-verbose",
                      "--cleanup=whitespace",
                      "--file=" + message_file};
  if (is_utf8(order.message) && repository.config().get("i18n.commitencoding")) {
    arguments.insert(arguments.begin(), {"-c", "i18n.commitEncoding=UTF-8"});
  }
  if (order.amend) arguments.insert(arguments.end(), {"--amend", "--allow-empty"});

  // The editor is the one step between the hooks and the commit. Ours only reports that git has
  // come this far, and waits for a line. Hooks get neither of the streams that it uses.
  Process git(repository.command(
      std::move(arguments),
      {"GIT_INDEX_FILE=" + order.index_file, formatted("{}=1", kOwnCommitVariable),
       formatted("GIT_EDITOR=echo {} && read -r _ && :", kReady)}));
  std::string said;
  while (const std::optional<std::string> line = git.read_until('\n')) {
    if (*line != kReady) {
      said.append(*line) += '\n';
      continue;
    }
    rewrite_file(repository.git_dir() + "/COMMIT_EDITMSG", order.settle_message);
    git.send("\n");
    break;
  }
  const Finished finished = git.finish();
  unlink(message_file.c_str());
  said = trim(finished.errors + said + finished.output);
  if (finished.status != 0) {
    throw Error(Code::commit_failed, "git or one of its hooks refused", said);
  }
  return said;
}

}  // namespace hashline
