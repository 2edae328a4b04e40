#include "hashline/git/commit.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

#include "hashline/git/hooks.hpp"
#include "hashline/os/fd.hpp"
#include "hashline/os/files.hpp"
#include "hashline/text/encoding.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/strings.hpp"
#include "private_index.hpp"

namespace hashline {
namespace {

constexpr const char* kOwnCommitVariable = "GIT_HASHLINE_COMMITTING";
constexpr std::string_view kReady = "hashline-ready";

void rewrite_file(const std::string& path,
                  const std::function<std::string(const std::string&)>& change) {
  const Fd file = Fd::open(path, Opening::read_and_write_or_create);
  if (!file) throw system_failure("open", path);
  const std::string text = change(read_all(file.get(), path));
  if (!file.seek(0) || !write_all(file.get(), text) || !file.resize(text.size())) {
    throw system_failure("write", path);
  }
}

/// Gemini CLI passes a variable that is not set on as an empty one, which git would take for the
/// author's name or address.
void drop_empty_variables(Arguments& environment) {
  for (const char* name : kAuthorVariables) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value == 0) environment.emplace_back(name);
  }
}

/// The maintenance that `git commit` would start, to be run on the real index. Nothing where that
/// is turned off, or where this process was itself given another index.
std::optional<Arguments> maintenance_after_commit(const Repository& repository) {
  const Config& config = repository.config();
  std::error_code missing;
  if (!config.get_bool("maintenance.auto").value_or(config.get("gc.auto") != "0") ||
      !std::filesystem::equivalent(repository.index_file(), repository.git_dir() + "/index",
                                   missing)) {
    return std::nullopt;
  }
  const bool detaches = config.get_bool("maintenance.autodetach")
                            .value_or(config.get_bool("gc.autodetach").value_or(true));
  return Arguments{"maintenance", "run", "--auto", "--quiet",
                   detaches ? "--detach" : "--no-detach"};
}

/// Returns what git said. As for git, a failure does not undo the commit.
std::string run_maintenance(const Repository& repository, Arguments arguments) {
  constexpr int kUnknownOption = 129;
  const Finished finished = Process(repository.command(arguments)).finish();
  if (finished.status != kUnknownOption) return finished.errors;
  // Before git 2.47 there is no option for it, and `git gc` detaches by itself.
  arguments.pop_back();
  return Process(repository.command(std::move(arguments))).finish().errors;
}

}  // namespace

bool is_merging(const Repository& repository) {
  // This one is a file with any kind of ref storage; see "pseudoref" in gitglossary(7).
  return can_reach(repository.git_dir() + "/MERGE_HEAD");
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
  if (can_reach(repository.git_dir() + "/SQUASH_MSG")) return "a squash merge";
  return std::nullopt;
}

std::string message_file(const Repository& repository) {
  return repository.git_dir() + "/COMMIT_EDITMSG";
}

std::string edit_in_editor(const Repository& repository, const std::string& message) {
  const std::string editor(trim(repository.run({"var", "GIT_EDITOR"})));
  const std::string file = message_file(repository);
  const std::string help =
      repository.run({"stripspace", "--comment-lines"},
                     "Enter the message for these edits. Lines like this one are ignored,\nand an "
                     "empty message aborts the commit.\n");
  rewrite_file(file, [&](const std::string& /*old*/) { return message + "\n\n" + help; });
  // The user's own command line, run as git runs it.
  const Command command{.arguments = {"sh", "-c", editor + " \"$@\"", editor, file},
                        .directory = repository.root(),
                        .shares_terminal = true,
                        .shares_input = true};
  if (Process(command).finish().status != 0) throw Error(Code::bad_request, "the editor failed");
  std::string edited =
      repository.run({"stripspace", "--strip-comments"}, read_file(file, kMaxFileSize));
  if (edited.empty()) throw Error(Code::bad_request, "the commit's message is empty");
  return edited;
}

bool has_early_hooks(const Repository& repository) {
  return std::ranges::any_of(kEarlyHooks,
                             [&](const char* hook) { return has_hook(repository, hook); });
}

bool inside_own_commit() {
  return std::getenv(kOwnCommitVariable) != nullptr;
}

std::string run_commit(const Repository& repository, const CommitOrder& order) {
  const std::string draft = order.index_file + "-message";
  rewrite_file(draft, [&](const std::string& /*old*/) { return order.message; });
  Arguments arguments{"commit",         "--quiet",      "--edit",
                      "--no-status",    "--no-verbose", "--cleanup=whitespace",
                      "--file=" + draft};
  if (is_utf8(order.message) && repository.config().get("i18n.commitencoding")) {
    arguments.insert(arguments.begin(), {"-c", "i18n.commitEncoding=UTF-8"});
  }
  if (order.amend) arguments.insert(arguments.end(), {"--amend", "--allow-empty"});

  const std::optional<Arguments> maintenance = maintenance_after_commit(repository);
  const HookRelay relay(repository, order.index_file);
  Arguments environment = private_index_environment(order.index_file, relay.overrides());
  drop_empty_variables(environment);

  // The editor is the one step between the hooks and the commit. Ours only reports that git has
  // come this far, and waits for a line. Hooks get neither of the streams that it uses.
  environment.push_back(formatted("GIT_EDITOR=echo {} && read -r _ && :", kReady));
  environment.push_back(formatted("{}=1", kOwnCommitVariable));
  Process git(repository.command(std::move(arguments), std::move(environment)));
  std::string said;
  while (const std::optional<std::string> line = git.read_until('\n')) {
    if (*line != kReady) {
      said.append(*line) += '\n';
      continue;
    }
    rewrite_file(message_file(repository), order.settle_message);
    git.send("\n");
    break;
  }
  const Finished finished = git.finish();
  remove_file(draft);
  said = finished.errors + said + finished.output;
  if (finished.status != 0) {
    throw Error(Code::commit_failed, "git or one of its hooks refused", std::string(trim(said)));
  }
  if (maintenance) said += run_maintenance(repository, *maintenance);
  return std::string(trim(said));
}

}  // namespace hashline
