#include "selectors.hpp"

#include "hashline/git/history.hpp"
#include "hashline/os/files.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::cli {

std::vector<Option> with_selectors(std::vector<Option> options) {
  options.insert(options.end(), {{"agent", "NAME", "only this agent's edits"},
                                 {"session", "ID", "only this session's edits; ID may be 'last'"},
                                 {"turn", "ID", "only this turn's edits; ID may be 'last'"},
                                 {"since", "DATE", "only edits made since then"}});
  return options;
}

Selector selector_of(Context& context, BarePaths bare_paths) {
  constexpr std::size_t kShortestId = 4;
  const ParsedArgs& args = context.args;
  const auto dashes =
      args.operands().end() - static_cast<std::ptrdiff_t>(args.operands_after_dashes());
  Selector selector{.agent = args.value("agent"),
                    .session = args.value("session"),
                    .turn = args.value("turn"),
                    .paths = {dashes, args.operands().end()}};
  // An unset variable in a script would select every edit whose turn is not known.
  if (selector.session == "" || selector.turn == "") {
    throw usage_error("'--session' and '--turn' take an ID or 'last'");
  }
  for (const std::string& word : std::span(args.operands().begin(), dashes)) {
    const bool could_be_id = word.size() >= kShortestId && is_hex(word);
    if (bare_paths == BarePaths::taken) {
      (could_be_id && !stat_if_exists(word) ? selector.edits : selector.paths).push_back(word);
    } else if (could_be_id || !stat_if_exists(word)) {
      selector.edits.push_back(word);
    } else {
      throw Error(Code::bad_request, formatted("{} is not an edit's ID", in_quotes(word)),
                  "to select by path, put '--' before it");
    }
  }
  // Beside an edit's ID, the option only names the caller.
  if (bare_paths == BarePaths::refused && !selector.edits.empty()) selector.agent.reset();
  if (const auto date = args.value("since"))
    selector.since = parse_date(context.repository(), *date);
  return selector;
}

}  // namespace hashline::cli
