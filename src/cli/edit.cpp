#include "hashline/edit/apply.hpp"
#include "hashline/os/fd.hpp"
#include "hashline/render/json.hpp"
#include "hashline/review/undo.hpp"
#include "hashline/text/limits.hpp"
#include "selectors.hpp"

namespace hashline::cli {
namespace {

constexpr Option kCheckOption{"check", "", "check the edit, and write nothing"};
constexpr Option kCachedOption{"cached", "", "edit the index, and not the working tree"};
constexpr Option kForceOption{"force", "", "override the guards"};

Exit report(Context& context, const EditResult& result) {
  try {
    context.out.write(context.json() ? to_json(result)
                                     : render_edit(result, Context::answer_style()));
    context.out.finish();
  } catch (const Error& error) {
    if (!result.edit) throw;
    throw Error(Code::fatal, formatted("edit {} is written, but its answer is not: {}",
                                       result.edit->abbreviated(), error.what()));
  }
  if (result.commit_result.failure) {
    write_error(render_error(*result.commit_result.failure, Access::writing, {}));
  }
  return exit_for(result.commit_result);
}

/// Before the input is waited for, so that a mistake in the call shows at once.
void open_workspace(Context& context) {
  context.args.at_most_one_of({"cached", "stage"});
  context.workspace();
}

Exit submit(Context& context, const std::vector<Request>& requests) {
  ApplyOptions options = ApplyOptions::from(context.workspace().settings());
  options.place = context.args.has("cached") ? Place::index : Place::worktree;
  options.force = context.args.has("force");
  options.only_check = context.args.has("check");
  options.message = context.message();
  return report(context, apply_requests(context.workspace(), requests, options));
}

Exit run_apply(Context& context) {
  const std::vector<std::string>& files = context.args.operands();
  if (files.size() > 1) throw usage_error("give at most one file of requests");
  open_workspace(context);
  return submit(context,
                decode_requests(read_input(files.empty() ? "-" : files.front(), kMaxRequestSize)));
}

Exit run_write(Context& context) {
  if (context.args.operands().size() != 1) throw usage_error("give exactly one path");
  open_workspace(context);
  std::vector<Request> requests;
  requests.push_back(write_request(context.args.operands().front(), read_input("-", kMaxFileSize)));
  requests.back().is_raw = true;
  return submit(context, requests);
}

Exit run_undo(Context& context) {
  const Settings& settings = context.workspace().settings();
  const UndoOptions options{.stage = settings.stage,
                            .commit = settings.commit,
                            .only_check = context.args.has("check"),
                            .anyones = settings.origin.agent.empty() &&
                                       is_terminal(kStandardInput) && is_terminal(kStandardError)};
  return report(context, undo_edits(context.workspace(), selector_of(context), options));
}

}  // namespace

Subcommand apply_command() {
  return {"apply",
          "apply JSON requests from a file or standard input",
          "[OPTION...] [FILE]",
          {kCheckOption, kCachedOption, kStageOption, kCommitOption, kMessageOption,
           kThreeWayOption, kForceOption, kSyntaxOption, kFormatOption, kJsonOption},
          run_apply,
          Access::writing};
}

Subcommand write_command() {
  return {"write",
          "create or replace a file from standard input",
          "[OPTION...] PATH[#TAG]",
          {kCheckOption, kCachedOption, kStageOption, kCommitOption, kMessageOption, kForceOption,
           kSyntaxOption, kFormatOption, kJsonOption},
          run_write,
          Access::writing};
}

Subcommand undo_command() {
  return {"undo",
          "take edits back",
          "[OPTION...] [EDIT...] [-- PATH...]",
          with_selectors({{"check", "", "show the diff, and write nothing"},
                          kStageOption,
                          kCommitOption,
                          kFormatOption,
                          kJsonOption}),
          run_undo,
          Access::writing};
}

}  // namespace hashline::cli
