#include "selectors.hpp"

#include "hashline/git/history.hpp"

namespace hashline::cli {

std::vector<Option> with_selectors(std::vector<Option> options) {
  options.insert(options.end(), {{"agent", "NAME", "only this agent's edits"},
                                 {"session", "ID", "only this session's edits; ID may be 'last'"},
                                 {"turn", "ID", "only this turn's edits; ID may be 'last'"},
                                 {"since", "DATE", "only edits made since then"}});
  return options;
}

Selector selector_of(Context& context) {
  const ParsedArgs& args = context.args;
  const auto dashes =
      args.operands().end() - static_cast<std::ptrdiff_t>(args.operands_after_dashes());
  Selector selector{.edits = {args.operands().begin(), dashes},
                    .agent = args.value("agent"),
                    .session = args.value("session"),
                    .turn = args.value("turn"),
                    .paths = {dashes, args.operands().end()}};
  // Beside an edit's ID, the option only names the caller.
  if (!selector.edits.empty()) selector.agent.reset();
  if (const auto date = args.value("since"))
    selector.since = parse_date(context.repository(), *date);
  return selector;
}

}  // namespace hashline::cli
