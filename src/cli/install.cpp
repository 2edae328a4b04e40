#include "command.hpp"
#include "hashline/render/prompt.hpp"
#include "hashline/render/setup.hpp"
#include "hashline/text/quote.hpp"

namespace hashline::cli {
namespace {

constexpr std::string_view kSynopsis = "[--json]\n--agent NAME [--instructions] [--json]";

std::vector<Option> options() {
  return {{"agent", "NAME", "claude, codex, cursor, gemini or opencode: its MCP server"},
          {"instructions", "", "the agent's instructions in place of the server"},
          kJsonOption};
}

/// Nothing when the hooks are meant.
std::optional<AgentSetup> agent_setup(const ParsedArgs& args) {
  if (!args.operands().empty()) {
    throw usage_error(formatted("unexpected argument {}", in_quotes(args.operands().front())));
  }
  const std::optional<std::string> client = args.value("agent");
  if (!args.has("instructions")) return client ? std::optional(AgentSetup{*client}) : std::nullopt;
  if (!client) throw usage_error("option '--instructions' needs '--agent'");
  return AgentSetup{*client, agent_prompt()};
}

Exit report(Context& context, const Setup& setup) {
  context.out.write(context.json() ? to_json(setup) : render_setup(setup));
  return setup.ok() ? Exit::done : Exit::refused;
}

Exit run_install(Context& context) {
  const std::optional<AgentSetup> agent = agent_setup(context.args);
  return report(context, agent ? install_agent(context.workspace(), *agent)
                               : install_hooks(context.repository()));
}

Exit run_uninstall(Context& context) {
  const std::optional<AgentSetup> agent = agent_setup(context.args);
  return report(context, agent ? uninstall_agent(context.workspace(), *agent)
                               : uninstall_hooks(context.repository()));
}

}  // namespace

Subcommand install_command() {
  return {"install",      "set up the hooks, or an agent", kSynopsis, options(), run_install,
          Access::writing};
}

Subcommand uninstall_command() {
  return {"uninstall",    "take back what install did", kSynopsis, options(), run_uninstall,
          Access::writing};
}

}  // namespace hashline::cli
