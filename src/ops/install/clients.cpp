#include "clients.hpp"

#include <array>

#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

constexpr std::array<Client, 5> kClients{{
    {.name = "claude",
     .other_name = "claude-code",
     .settings = {.fresh = ".mcp.json"},
     .server_entry = json_server_entry,
     .servers_key = "mcpServers",
     .server = R"({"type": "stdio", "command": "git", "args": ["hashline", "mcp"]})",
     // A new CLAUDE.md would stop it from reading AGENTS.md.
     .instructions = {"CLAUDE.md .claude/CLAUDE.md", ".claude/rules/git-hashline.md"},
     .next_step = "start Claude Code here and approve the server"},
    {.name = "codex",
     .other_name = "codex-cli",
     .settings = {.fresh = ".codex/config.toml"},
     .server_entry = toml_server_entry,
     .servers_key = "mcp_servers",
     .server = "command = \"git\"\nargs = [\"hashline\", \"mcp\"]\n",
     .instructions = {"AGENTS.override.md", "AGENTS.md"},
     .next_step = "start Codex here and trust the project"},
    {.name = "cursor",
     .other_name = "cursor-agent",
     .settings = {.fresh = ".cursor/mcp.json"},
     .server_entry = json_server_entry,
     .servers_key = "mcpServers",
     // Cursor may start a server in the home directory.
     .server = R"({"type": "stdio", "command": "git",
                   "args": ["-C", "${workspaceFolder}", "hashline", "mcp"]})",
     .instructions = {.fresh = "AGENTS.md"},
     .next_step = "open the project in Cursor and enable the server"},
    {.name = "gemini",
     .other_name = "gemini-cli",
     .settings = {.fresh = ".gemini/settings.json"},
     .server_entry = json_server_entry,
     .servers_key = "mcpServers",
     .server = R"({"command": "git", "args": ["hashline", "mcp"]})",
     .instructions = {.fresh = "GEMINI.md"},
     .next_step = "start Gemini CLI at the top of the worktree and trust the folder"},
    {.name = "opencode",
     .other_name = "opencode-ai",
     .settings = {"opencode.jsonc opencode.json .opencode/opencode.jsonc .opencode/opencode.json",
                  "opencode.json"},
     .server_entry = json_server_entry,
     .servers_key = "mcp",
     .server = R"({"type": "local", "command": ["git", "hashline", "mcp"]})",
     // It reads CLAUDE.md only while there is no AGENTS.md.
     .instructions = {"AGENTS.md CLAUDE.md", "AGENTS.md"},
     .next_step = "start opencode here"},
}};

}  // namespace

const Client& client_named(std::string_view name) {
  const std::string wanted = to_lower(name);
  std::vector<std::string> names;
  for (const Client& client : kClients) {
    if (wanted == client.name || wanted == client.other_name) return client;
    names.emplace_back(client.name);
  }
  throw Error(Code::usage, formatted("{} is not an agent that can be set up", in_quotes(name)),
              formatted("'--agent' takes {}", join(names, ", ")));
}

}  // namespace hashline
