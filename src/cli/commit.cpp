// The commands that close edits.

#include "hashline/commit/commit.hpp"

#include "hashline/git/commit.hpp"
#include "hashline/render/json.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "selectors.hpp"

namespace hashline::cli {
namespace {

Exit run_stage(Context& context) {
  return report_commit_result(context, stage_edits(context.workspace(), selector_of(context)));
}

Exit run_commit(Context& context) {
  const ParsedArgs& args = context.args;
  args.at_most_one_of({"each", "by-turn", "whole", "amend"});
  args.at_most_one_of({"edit", "amend"});
  const Selector selector = selector_of(context);
  if (args.has("amend")) {
    if (!selector.is_bare()) throw usage_error("'--amend' rewrites trailers, and takes no edits");
    return report_commit_result(context, amend_trailers(context.workspace(), context.message()));
  }
  CommitOptions options{.grouping = args.has("each")      ? Grouping::each
                                    : args.has("by-turn") ? Grouping::by_turn
                                    : args.has("whole")   ? Grouping::whole
                                                          : Grouping::together,
                        .message = context.message()};
  std::size_t written = 0;
  if (args.has("edit")) {
    options.edit_message = [&](const std::string& message) {
      std::string edited = edit_in_editor(context.repository(), message);
      ++written;
      return edited;
    };
  }
  CommitResult result = commit_edits(context.workspace(), selector, options);
  // Unlike git's, this editor runs before the hooks, which may refuse after the user has typed.
  if (result.failure && written > result.commits.size()) {
    result.notes.push_back("your message is kept in " +
                           in_quotes(message_file(context.repository())));
  }
  return report_commit_result(context, result);
}

Exit run_forget(Context& context) {
  const std::vector<std::string>& paths = context.args.operands();
  if (paths.empty() != context.args.has("all")) throw usage_error("give paths, or '--all'");
  const Forgotten forgotten = forget_history(context.workspace(), paths);
  if (context.json()) {
    context.out.write(to_json(forgotten));
    return Exit::done;
  }
  context.out.write(formatted("erased the text of {}\n", counted(forgotten.edits, "edit")));
  if (forgotten.open > 0) {
    context.out.write(formatted("note: the lines of {} count as yours from now on\n",
                                counted(forgotten.open, "open edit")));
  }
  return Exit::done;
}

}  // namespace

Subcommand stage_command() {
  return {"stage",
          "stage pending edits, and nothing else",
          "[OPTION...] [EDIT...] [-- PATH...]",
          with_selectors({kJsonOption}),
          run_stage,
          Access::writing};
}

Subcommand commit_command() {
  return {"commit",
          "commit pending edits, and nothing else",
          "[OPTION...] [EDIT...] [-- PATH...]",
          with_selectors({{"each", "", "one commit for each edit"},
                          {"by-turn", "", "one commit for each turn"},
                          {"whole", "", "take the edited files as they stand"},
                          {"amend", "", "rewrite HEAD's trailers to say what is true now"},
                          kMessageOption,
                          {"e,edit", "", "edit the message in git's editor"},
                          kJsonOption}),
          run_commit,
          Access::writing};
}

Subcommand forget_command() {
  return {"forget",
          "erase a file's text from all that is stored",
          "[OPTION...] PATH...\n[OPTION...] --all",
          {{"all", "", "erase all history"}, kJsonOption},
          run_forget,
          Access::writing};
}

}  // namespace hashline::cli
