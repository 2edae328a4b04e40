#include "hashline/render/review.hpp"
#include "command.hpp"
#include "hashline/commit/commit.hpp"
#include "hashline/render/json.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::cli {
namespace {

constexpr Option kNoPagerOption{"no-pager", "", "do not start the pager"};

void start_pager(Context& context) {
  if (!context.args.has("no-pager")) context.out.page(context.repository());
}

Exit run_log(Context& context) {
  const ParsedArgs& args = context.args;
  args.at_most_one_of({"pending", "committed"});
  LogFilter filter{.paths = args.operands(), .agent = args.value("agent")};
  if (args.has("pending")) filter.state = EditState::pending;
  if (args.has("committed")) filter.state = EditState::committed;
  if (const auto count = args.value("max-count")) {
    if (!parse_number(*count)) throw usage_error("'--max-count' takes a number");
    filter.limit = *parse_number(*count);
  }
  const Style style = context.review_style();
  const Log log = read_log(context.workspace(), filter);
  if (context.json()) {
    context.out.write(to_json(context.repository(), log, args.has("patch")));
    return Exit::done;
  }
  if (log.damaged > 0) {
    write_error(formatted("warning: passed over {} of the journal\n",
                          counted(log.damaged, "damaged part")));
  }
  if (!log.edits.empty()) start_pager(context);
  for (const LoggedEdit& entry : log.edits) {
    if (&entry != &log.edits.front()) context.out.write("\n");
    context.out.write(render_logged(context.repository(), entry,
                                    args.has("patch") ? Detail::patch : Detail::summary, style));
  }
  return Exit::done;
}

Exit run_show(Context& context) {
  const std::vector<std::string>& ids = context.args.operands();
  if (ids.size() + (context.args.has("pending") ? 1 : 0) > 1) {
    throw usage_error("give one edit, or '--pending'");
  }
  const Style style = context.review_style();
  std::string text;
  if (context.args.has("pending")) {
    const std::vector<Transition> changes = pending_changes(context.workspace());
    if (context.json()) text = to_json(context.repository(), changes);
    for (const Transition& change : context.json() ? std::vector<Transition>{} : changes) {
      text += render_diff(unified_diff(change), style);
    }
  } else {
    const LoggedEdit entry =
        show_edit(context.workspace(), ids.empty() ? std::nullopt : std::optional(ids.front()));
    text = context.json() ? to_json(context.repository(), entry)
                          : render_logged(context.repository(), entry, Detail::patch, style);
  }
  if (!context.json() && !text.empty()) start_pager(context);
  context.out.write(text);
  return Exit::done;
}

Exit run_stage(Context& context) {
  return report_commit_result(context, stage_edits(context.workspace(), context.args.operands()));
}

Exit run_commit(Context& context) {
  const ParsedArgs& args = context.args;
  args.at_most_one_of({"each", "whole", "amend"});
  if (args.has("amend")) {
    if (!args.operands().empty()) {
      throw usage_error("'--amend' rewrites trailers, and takes no edits");
    }
    return report_commit_result(context, amend_trailers(context.workspace(), context.message()));
  }
  const Grouping grouping = args.has("each")    ? Grouping::each
                            : args.has("whole") ? Grouping::whole
                                                : Grouping::together;
  return report_commit_result(
      context, commit_edits(context.workspace(), args.operands(), grouping, context.message()));
}

}  // namespace

Subcommand log_command() {
  return {"log",
          "list recorded edits, newest first",
          "[OPTION...] [PATH...]",
          {{"p,patch", "", "show each edit's diff"},
           {"pending", "", "only edits that are not committed yet"},
           {"committed", "", "only edits that are in HEAD"},
           {"agent", "NAME", "only this agent's edits"},
           {"n,max-count", "N", "at most this many"},
           kColorOption,
           kNoPagerOption,
           kJsonOption},
          run_log};
}

Subcommand show_command() {
  return {"show",
          "show one edit, or all pending edits as one diff",
          "[OPTION...] [EDIT | --pending]",
          {{"pending", "", "the net diff of all pending edits"},
           kColorOption,
           kNoPagerOption,
           kJsonOption},
          run_show};
}

Subcommand stage_command() {
  return {"stage",
          "stage pending edits, and nothing else",
          "[OPTION...] [EDIT...]",
          {kJsonOption},
          run_stage,
          Access::writing};
}

Subcommand commit_command() {
  return {"commit",
          "commit pending edits, and nothing else",
          "[OPTION...] [EDIT...]",
          {{"each", "", "one commit for each edit"},
           {"whole", "", "take the edited files as they stand"},
           {"amend", "", "rewrite HEAD's trailers to say what is true now"},
           kMessageOption,
           kJsonOption},
          run_commit,
          Access::writing};
}

}  // namespace hashline::cli
