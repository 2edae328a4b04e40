#include "hashline/git/history.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "hashline/git/hooks.hpp"
#include "hashline/os/files.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

constexpr const char* kRemergeOption = "--remerge-diff";

Command log_command(const Repository& repository, const Arguments& options,
                    const std::vector<std::string>& revisions) {
  // Most of these undo something that a user's configuration may turn on. A range overrides
  // --no-walk.
  Arguments arguments{"-c",
                      "log.mailmap=false",
                      "log",
                      "--no-walk",
                      "--root",
                      "--raw",
                      "-z",
                      "--no-abbrev",
                      "--no-renames",
                      "--no-relative",
                      "--no-color",
                      "--no-notes",
                      "--no-show-signature",
                      "--no-decorate",
                      "--ignore-submodules=none",
                      "--encoding=UTF-8",
                      "--format=%H %P%n%B"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  arguments.emplace_back("--end-of-options");
  arguments.insert(arguments.end(), revisions.begin(), revisions.end());
  arguments.emplace_back("--");
  return repository.command(std::move(arguments));
}

/// A shallow clone shows its oldest commits as roots, though their objects name parents.
void refuse_cut_history(const Repository& repository, const Commit& commit) {
  if (!commit.parents.empty()) return;
  const std::string object = repository.run({"cat-file", "commit", commit.id.hex()});
  if (object.substr(0, object.find("\n\n")).find("\nparent ") == std::string::npos) return;
  throw Error(
      Code::fatal,
      formatted("this shallow clone lacks the parent of commit {}", commit.id.abbreviated()),
      "run 'git fetch --unshallow' or 'git fetch --deepen=N'; in GitHub Actions set 'fetch-depth: "
      "0', in GitLab CI 'GIT_DEPTH: 0'");
}

}  // namespace

std::string Commit::subject() const {
  std::string_view rest = trim(message);
  return std::string(take_until(rest, '\n'));
}

class CommitWalk::Log {
 public:
  Log(const Repository& repository, const Arguments& options,
      const std::vector<std::string>& revisions)
      : repository_(repository),
        git_(log_command(repository, options, revisions)),
        ahead_(field()) {}

  std::optional<Commit> next() {
    if (!ahead_) return std::nullopt;
    std::string_view text = *ahead_;
    const std::vector<std::string_view> ids = split(take_until(text, '\n'), ' ');
    Commit commit{.id = expect_id(ids.at(0)), .message = std::string(text)};
    std::transform(ids.begin() + 1, ids.end(), std::back_inserter(commit.parents), expect_id);
    while ((ahead_ = field())) {
      const std::string_view record = trim(*ahead_);
      if (ObjectId::parse(record.substr(0, record.find_first_of(" \n")))) break;
      if (!record.starts_with(':')) continue;
      const std::string path = field().value_or("");
      const std::string raw = std::string(record) + '\0' + path;
      std::string_view unparsed = raw;
      commit.changes.merge(commit.is_merge() ? EntryChanges{{{path}, {}}}
                                             : parse_raw_diff(unparsed));
    }
    return commit;
  }

 private:
  std::optional<std::string> field() {
    std::optional<std::string> text = git_.read_until('\0');
    if (text) return text;
    const Finished finished = git_.finish();
    if (finished.status == 0) return std::nullopt;
    if (finished.errors.find(kRemergeOption) != std::string::npos) {
      throw Error(Code::fatal, "checking a merge commit needs git 2.36 or later",
                  "upgrade git, or name commits that are not merges");
    }
    const bool shallow = can_reach(repository_.common_dir() + "/shallow");
    throw Error(Code::fatal, git_failure(finished).what(),
                shallow
                    ? "this clone is shallow; 'git fetch --unshallow' gets the rest of its history"
                    : "");
  }

  const Repository& repository_;
  Process git_;
  std::optional<std::string> ahead_;
};

CommitWalk::CommitWalk(const Repository& repository, const std::vector<std::string>& revisions)
    : repository_(repository),
      revisions_(revisions),
      log_(std::make_unique<Log>(repository, Arguments{"--reverse", "--topo-order"}, revisions)) {}

CommitWalk::~CommitWalk() = default;

std::optional<Commit> CommitWalk::next() {
  std::optional<Commit> commit = log_->next();
  if (commit) refuse_cut_history(repository_, *commit);
  if (!commit || !commit->is_merge()) return commit;
  if (!merges_) {
    merges_.emplace();
    // Under --reverse, older gits redo a merge from the wrong base. None redoes an octopus, so
    // there every file that equals no parent's counts as the merge's own.
    for (const Arguments& options : {Arguments{"--merges", "--max-parents=2", kRemergeOption},
                                     Arguments{"--min-parents=3", "-c"}}) {
      Log merges(repository_, options, revisions_);
      while (std::optional<Commit> merge = merges.next()) {
        (*merges_)[merge->id] = std::move(merge->changes);
      }
    }
  }
  commit->changes = merges_->at(commit->id);
  return commit;
}

ObjectId resolve_commit(const Repository& repository, const std::string& revision) {
  const std::optional<Object> commit = ObjectReader(repository).find(revision + "^{commit}");
  if (!commit) throw Error(Code::fatal, formatted("{} names no commit", in_quotes(revision)));
  return commit->id;
}

std::uint64_t author_time(const Repository& repository, const ObjectId& commit) {
  return parse_number(trim(repository.run({"log", "-1", "--no-show-signature", "--format=%at",
                                           commit.hex(), "--"})))
      .value_or(0);
}

std::uint64_t parse_date(const Repository& repository, const std::string& date) {
  // The answer is `--max-age=SECONDS`.
  const std::string option = repository.run({"rev-parse", "--since=" + date});
  return parse_number(trim(std::string_view(option).substr(option.find('=') + 1))).value_or(0);
}

TemporaryWorktree::TemporaryWorktree(const Repository& repository)
    : repository_(repository), path_(make_temporary_folder()) {
  try {
    output_of(Process(
        repository.command({"worktree", "add", "--quiet", "--detach", path_, "HEAD"},
                           {"GIT_INDEX_FILE", config_variable(without_hooks(repository))})));
  } catch (const Error&) {
    remove_empty_folder(path_);
    throw;
  }
}

TemporaryWorktree::~TemporaryWorktree() {
  try {
    repository_.run({"worktree", "remove", "--force", path_});
  } catch (const Error&) {
    // `git gc` drops the record of a worktree whose folder is gone.
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
}

Finished TemporaryWorktree::run_shell(const std::string& command_line) const {
  return Process({{"sh", "-c", "exec 2>&1\n" + command_line}, repository_variables(), path_})
      .finish();
}

}  // namespace hashline
