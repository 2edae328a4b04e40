#include "command.hpp"
#include "hashline/mcp/server.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::cli {
namespace {

std::optional<std::size_t> page_size_of(const Given& given) {
  const std::optional<std::string> text = given.value("page-size");
  if (!text) return std::nullopt;
  const std::uint64_t size = parse_number(*text).value_or(0);
  if (size < mcp::kSmallestPageSize) {
    throw usage_error(formatted("'--page-size' takes {} bytes or more", mcp::kSmallestPageSize));
  }
  return size;
}

Exit run(Context& context) {
  if (!context.given.operands().empty()) {
    throw usage_error("'mcp' takes no arguments; to choose a repository, use 'git -C DIRECTORY'");
  }
  mcp::Server server(
      [&] {
        Settings settings = context.settings();
        return std::make_unique<Workspace>(context.repository(), std::move(settings),
                                           Caller::server);
      },
      page_size_of(context.given));
  try {
    server.workspace();
  } catch (const Error& error) {
    // Clients hide why a server did not start, but show the model what a call answers.
    if (error.code() == Code::usage) throw;
    write_error(render_error(error, Stakes::reading, {}));
  }
  mcp::serve(server, STDIN_FILENO, STDOUT_FILENO);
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
           {"page-size", "BYTES", "the longest answer; 24000 by default"}},
          run};
}

}  // namespace hashline::cli
