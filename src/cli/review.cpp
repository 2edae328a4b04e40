#include "hashline/render/review.hpp"
#include "command.hpp"
#include "hashline/commit/commit.hpp"
#include "hashline/render/json.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::cli {
namespace {

constexpr Option kNoPagerOption{"no-pager", "", "do not start the pager"};

void start_pager(Context& context) {
  if (!context.given.has("no-pager")) context.out.page(context.repository());
}

Exit run_log(Context& context) {
  context.use(HeadStart::on_objects());
  const Given& given = context.given;
  given.at_most_one_of({"pending", "committed"});
  LogFilter filter{.paths = given.operands(), .agent = given.value("agent")};
  if (given.has("pending")) filter.state = EditState::pending;
  if (given.has("committed")) filter.state = EditState::committed;
  if (const auto count = given.value("max-count")) {
    if (!parse_number(*count)) throw usage_error("'--max-count' takes a number");
    filter.limit = *parse_number(*count);
  }
  const Style style = context.review_style();
  const Log log = read_log(context.workspace(), filter);
  if (context.json()) {
    context.out.write(to_json(context.repository(), log, given.has("patch")));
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
                                    given.has("patch") ? Detail::patch : Detail::summary, style));
  }
  return Exit::done;
}

Exit run_show(Context& context) {
  context.use(HeadStart::on_objects());
  const std::vector<std::string>& ids = context.given.operands();
  if (ids.size() + (context.given.has("pending") ? 1 : 0) > 1) {
    throw usage_error("give one edit, or '--pending'");
  }
  const Style style = context.review_style();
  std::string text;
  if (context.given.has("pending")) {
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
  context.use(HeadStart::on_objects());
  return report_delivery(context, stage_edits(context.workspace(), context.given.operands()));
}

Exit run_commit(Context& context) {
  context.use(HeadStart::on_objects());
  const Given& given = context.given;
  given.at_most_one_of({"each", "whole", "amend"});
  if (given.has("amend")) {
    if (!given.operands().empty()) {
      throw usage_error("'--amend' rewrites trailers, and takes no edits");
    }
    return report_delivery(context, amend_trailers(context.workspace(), context.message()));
  }
  const Grouping grouping = given.has("each")    ? Grouping::each
                            : given.has("whole") ? Grouping::whole
                                                 : Grouping::together;
  return report_delivery(
      context, commit_edits(context.workspace(), given.operands(), grouping, context.message()));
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
          Stakes::writing};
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
          Stakes::writing};
}

}  // namespace hashline::cli
