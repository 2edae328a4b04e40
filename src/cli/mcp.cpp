#include "command.hpp"
#include "hashline/mcp/server.hpp"
#include "hashline/os/fd.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::cli {
namespace {

std::optional<std::size_t> page_size_of(const ParsedArgs& args) {
  const std::optional<std::string> text = args.value("page-size");
  if (!text) return std::nullopt;
  const std::uint64_t size = parse_number(*text).value_or(0);
  if (size < mcp::kSmallestPageSize) {
    throw usage_error(formatted("'--page-size' takes {} bytes or more", mcp::kSmallestPageSize));
  }
  return size;
}

Exit run(Context& context) {
  if (!context.args.operands().empty()) {
    throw usage_error("'mcp' takes no arguments; to choose a repository, use 'git -C DIRECTORY'");
  }
  // Bad flags end the program here. Clients hide why a server did not start, so what is wrong with
  // a repository is told in the answer to each call.
  context.settings(Config());
  mcp::Server server({.settings = [&](const Config& config) { return context.settings(config); },
                      .page_size = page_size_of(context.args),
                      .agent = context.args.value("agent")});
  mcp::serve(server, kStandardInput, kStandardOutput);
  return Exit::done;
}

}  // namespace

Subcommand mcp_command() {
  return {"mcp",
          "serve read, grep, edit, write and undo to an MCP client",
          "[OPTION...]",
          {kStageOption,
           kCommitOption,
           kThreeWayOption,
           kSyntaxOption,
           kFormatOption,
           {"page-size", "BYTES", "the longest answer; by default, what the client takes"}},
          run};
}

}  // namespace hashline::cli
