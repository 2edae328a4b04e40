#include <cstdlib>

#include "hashline/ci/export.hpp"
#include "hashline/commit/commit_message.hpp"
#include "hashline/git/commit.hpp"
#include "hashline/os/fd.hpp"
#include "hashline/os/files.hpp"
#include "hashline/render/json.hpp"
#include "hashline/render/report.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/quote.hpp"
#include "selectors.hpp"

namespace hashline::cli {
namespace {

constexpr Option kJunitOption{"junit", "FILE", "also write the report as JUnit XML"};
constexpr Option kGithubOption{"github", "",
                               "also print GitHub annotations and write the step summary"};

void write_file(const std::string& path, std::string_view text, Opening how) {
  const Fd file = Fd::open(path, how, 0666);
  if (!file || !write_all(file.get(), text)) throw system_failure("write", path);
}

Strictness strictness_of(Context& context) {
  return context.settings().strict ? Strictness::strict : Strictness::lenient;
}

template <typename Result>
Exit report(Context& context, const Result& result, const Report& described) {
  const bool github = context.args.has("github");
  if (github && !context.json()) context.out.write(render_github_annotations(described));
  context.out.write(context.json() ? to_json(result)
                                   : render_report(described, context.review_style()));
  if (const auto path = context.args.value("junit")) {
    write_file(*path, render_junit(described), Opening::truncate);
  }
  if (const char* summary = github ? std::getenv("GITHUB_STEP_SUMMARY") : nullptr) {
    write_file(summary, render_github_summary(described), Opening::append);
  }
  return result.ok() ? Exit::done : Exit::refused;
}

Exit verify_index(Context& context) {
  const Verification result = verify_staged(context.workspace(), strictness_of(context),
                                            context.workspace().settings().syntax);
  return report(context, result, report_of(result));
}

Exit run_verify(Context& context) {
  if (context.args.operands().empty()) return verify_index(context);
  std::vector<PatchFile> patches;
  for (const std::string& name : context.args.operands()) {
    patches.push_back({name, read_input(name, kMaxRequestSize)});
  }
  const SyntaxPolicy syntax = strictness_of(context) == Strictness::strict
                                  ? SyntaxPolicy::refuse
                                  : context.workspace().settings().syntax;
  const Verification result = verify_patches(context.workspace(), patches, syntax);
  return report(context, result, report_of(result));
}

Exit run_export(Context& context) {
  context.out.write(format_export(export_edits(context.workspace(), selector_of(context))));
  return Exit::done;
}

Exit replay_from_file(Context& context, const std::string& name) {
  using Reach = FileReplayOptions::Reach;
  const ParsedArgs& args = context.args;
  if (!args.operands().empty()) throw usage_error("give a range or '--file', not both");
  const Reach reach = args.has("commit")  ? Reach::commits
                      : args.has("stage") ? Reach::index
                      : args.has("apply") ? Reach::worktree
                                          : Reach::memory;
  const FileReplayOptions options{reach, context.settings().three_way, context.settings().strict,
                                  args.value("expect"), args.value("exec")};
  const FileReplay result = [&] {
    ProgressLine progress("Replaying edits");
    return replay_file(context.workspace(), read_input(name, kMaxFileSize), options,
                       [&](std::size_t done) { progress.show(done); });
  }();
  const Exit checked = report(context, result, report_of(result, name));
  if (!result.failures.empty()) return checked;
  return context.json() ? exit_for(result.commit_result)
                        : report_commit_result(context, result.commit_result);
}

Exit run_replay(Context& context) {
  if (const auto file = context.args.value("file")) return replay_from_file(context, *file);
  if (context.args.operands().empty()) {
    throw usage_error("give a range of commits, such as origin/main..HEAD, or '--file'");
  }
  for (const char* name : {"3way", "apply", "stage", "commit", "exec", "expect"}) {
    if (context.args.has(name)) {
      throw usage_error(
          formatted("option '--{}' needs '--file'; 'git hashline export RANGE' makes one", name));
    }
  }
  const RangeReplay result = [&] {
    ProgressLine progress("Replaying commits");
    return replay_range(context.repository(), context.args.operands(), strictness_of(context),
                        [&](std::size_t done) { progress.show(done); });
  }();
  return report(context, result, report_of(result));
}

/// git says nothing when a hook refuses.
Exit check_before_commit(Context& context) {
  const Exit exit = verify_index(context);
  context.out.finish();
  if (exit != Exit::done) write_error("error: nothing was committed\n");
  return exit;
}

Exit run_hook(Context& context) {
  const std::vector<std::string>& words = context.args.operands();
  if (!words.empty() && words.front() == "pre-commit") return check_before_commit(context);
  if (words.empty() || words.front() != "commit-msg") {
    throw usage_error("give 'pre-commit', or 'commit-msg' and the message's file");
  }
  // This program's own commits have their trailers already.
  if (inside_own_commit()) return Exit::done;
  if (is_merging(context.workspace().repository())) return Exit::done;
  // pre-commit passes no file where the project's `files` or `exclude` leaves it out.
  const std::string file =
      words.size() > 1 ? words[1] : message_file(context.workspace().repository());
  const std::string message = read_input(file, kMaxFileSize);
  const std::string completed = message_with_trailers(context.workspace(), message);
  if (completed != message) write_file(file, completed, Opening::truncate);
  return Exit::done;
}

}  // namespace

Subcommand verify_command() {
  return {"verify",
          "check what is about to be committed, or patch files",
          "[OPTION...] [PATCH...]",
          {{"strict", "", "fail on changes made by hand, and on syntax errors", true},
           kSyntaxOption,
           kJunitOption,
           kGithubOption,
           kColorOption,
           kJsonOption},
          run_verify};
}

Subcommand export_command() {
  return {"export", "print recorded edits as JSON Lines",
          "[OPTION...] [EDIT...] [-- PATH...]\nRANGE", with_selectors({}), run_export};
}

Subcommand replay_command() {
  return {"replay",
          "prove commits from their trailers, or replay an export",
          "[OPTION...] RANGE\n[OPTION...] --file FILE",
          {{"strict", "", "fail on all that is not replayed exactly", true},
           {"file", "FILE", "replay this export, in memory"},
           {"3way", "", "accept a base that has changed", true},
           {"apply", "", "write the result to the working tree"},
           {"stage", "", "write and stage it"},
           {"commit", "", "write it, with one commit for each edit"},
           {"expect", "REV", "compare the end state with this commit"},
           {"exec", "CMD", "run a command after each edit, in a temporary worktree"},
           kJunitOption,
           kGithubOption,
           kColorOption,
           kJsonOption},
          run_replay,
          Access::writing};
}

Subcommand hook_command() {
  return {"hook", "the entry point for git's hooks", "pre-commit\ncommit-msg FILE", {}, run_hook};
}

}  // namespace hashline::cli
