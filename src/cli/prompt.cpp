#include "hashline/render/prompt.hpp"

#include "command.hpp"

namespace hashline::cli {
namespace {

Exit run(Context& context) {
  if (!context.args.operands().empty()) throw usage_error("'prompt' takes no arguments");
  context.out.write(agent_prompt());
  return Exit::done;
}

}  // namespace

Subcommand prompt_command() {
  return {"prompt", "print instructions for an agent", "", {}, run};
}

}  // namespace hashline::cli
