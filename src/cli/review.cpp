// The commands that show edits.

#include "hashline/render/review.hpp"

#include <algorithm>

#include "hashline/os/files.hpp"
#include "hashline/render/json.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "selectors.hpp"

namespace hashline::cli {
namespace {

constexpr Option kNoPagerOption{"no-pager", "", "do not start the pager"};

void start_pager(Context& context) {
  if (!context.args.has("no-pager")) context.out.page(context.repository());
}

/// As in git, a word before `--` has to name something. `HEAD` or `main` is the likely mistake.
void refuse_unknown_words(const ParsedArgs& args, const Selector& selector) {
  for (const std::string& word : std::span(selector.paths).subspan(args.operands_after_dashes())) {
    if (word.find_first_of("*?") != word.npos || stat_if_exists(word)) continue;
    throw Error(Code::not_found,
                formatted("{} is neither an edit's ID nor a path", in_quotes(word)),
                "put '--' before a path that is not in the working tree");
  }
}

void print_log(Context& context, const Log& log, const LogFormat& format, const Style& style) {
  if (context.json()) return context.out.write(to_json(context.repository(), log, format.patch));
  if (log.damaged > 0) {
    write_error(formatted("warning: passed over {} of the journal\n",
                          counted(log.damaged, "damaged part")));
  }
  if (!log.edits.empty()) start_pager(context);
  render_log(context.repository(), log.edits, format, style, context.out.sink());
}

Exit run_log(Context& context) {
  const ParsedArgs& args = context.args;
  args.at_most_one_of({"pending", "committed"});
  LogOptions options;
  if (args.has("pending")) options.only = LogOptions::Only::open;
  if (args.has("committed")) options.only = LogOptions::Only::committed;
  if (const auto count = args.value("max-count")) {
    if (!parse_number(*count)) throw usage_error("'--max-count' takes a number");
    options.limit = *parse_number(*count);
  }
  const Style style = context.review_style();
  const Selector selector = selector_of(context, BarePaths::taken);
  Log log = read_log(context.workspace(), selector, options);
  if (log.edits.empty()) refuse_unknown_words(args, selector);
  if (args.has("reverse")) std::ranges::reverse(log.edits);
  print_log(context, log, {args.has("oneline"), args.has("stat"), args.has("patch")}, style);
  return Exit::done;
}

void show_pending(Context& context, const Selector& selector, const Style& style) {
  const std::vector<Transition> changes = pending_changes(context.workspace(), selector);
  if (context.json()) return context.out.write(to_json(context.repository(), changes));
  if (!changes.empty()) start_pager(context);
  for (const Transition& change : changes)
    context.out.write(render_diff(unified_diff(change), style));
}

Exit run_show(Context& context) {
  const Selector selector = selector_of(context);
  const Style style = context.review_style();
  if (context.args.has("pending")) {
    show_pending(context, selector, style);
    return Exit::done;
  }
  const bool is_one = selector.is_bare() || selector.edits.size() == 1;
  const Log log = read_log(context.workspace(), selector, {.limit = is_one ? 1 : SIZE_MAX});
  if (log.edits.empty()) {
    throw Error(Code::not_found, selector.empty() ? "no edit is recorded in this worktree"
                                                  : "no recorded edit is selected");
  }
  if (is_one && context.json()) {
    context.out.write(to_json(context.repository(), log.edits.front()));
  } else {
    print_log(context, log, {.patch = true}, style);
  }
  return Exit::done;
}

Exit run_status(Context& context) {
  const Style style = context.review_style();
  const Selector selector = selector_of(context, BarePaths::taken);
  const Status status = read_status(context.workspace(), selector);
  if (context.json()) {
    context.out.write(to_json(context.repository(), status));
  } else if (status.files.empty() && !selector.empty()) {
    context.out.write("no change is selected\n");
  } else {
    context.out.write(render_status(context.repository(), status, style));
  }
  return Exit::done;
}

}  // namespace

Subcommand log_command() {
  return {"log", "list recorded edits, newest first", "[OPTION...] [EDIT...] [[--] PATH...]",
          with_selectors({{"p,patch", "", "show each edit's diff"},
                          {"stat", "", "show how many lines each edit changed"},
                          {"oneline", "", "one line for each edit"},
                          {"reverse", "", "oldest first"},
                          {"pending", "", "only edits that are not committed yet"},
                          {"committed", "", "only edits that a commit took"},
                          {"n,max-count", "N", "at most this many"},
                          kColorOption,
                          kNoPagerOption,
                          kJsonOption}),
          run_log};
}

Subcommand show_command() {
  return {"show", "show edits, or all pending edits as one diff",
          "[OPTION...] [EDIT...] [-- PATH...]",
          with_selectors({{"pending", "", "the net diff of the edits that are not committed yet"},
                          kColorOption,
                          kNoPagerOption,
                          kJsonOption}),
          run_show};
}

Subcommand status_command() {
  return {"status", "show which changes are an agent's, and which are yours",
          "[OPTION...] [EDIT...] [[--] PATH...]", with_selectors({kColorOption, kJsonOption}),
          run_status};
}

}  // namespace hashline::cli
