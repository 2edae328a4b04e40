#include "clients.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "hashline/git/commit.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

/// What else decides who commits, how the commit is signed, and which configuration git reads.
constexpr std::array kOtherCommitVariables{"GIT_COMMITTER_NAME",
                                           "GIT_COMMITTER_EMAIL",
                                           "GIT_COMMITTER_DATE",
                                           "EMAIL",
                                           "GNUPGHOME",
                                           "GPG_TTY",
                                           "SSH_ASKPASS",
                                           "SSH_ASKPASS_REQUIRE",
                                           "DISPLAY",
                                           "WAYLAND_DISPLAY",
                                           "DBUS_SESSION_BUS_ADDRESS",
                                           "XDG_RUNTIME_DIR",
                                           "XDG_CONFIG_HOME",
                                           "GIT_CONFIG_GLOBAL",
                                           "GIT_CONFIG_SYSTEM",
                                           "GIT_CONFIG_NOSYSTEM",
                                           "GIT_CONFIG_PARAMETERS",
                                           "GIT_HASHLINE_AGENT"};

/// Codex passes on only the variables that are listed. Without `omit_tools_from` it hides the tools
/// behind a search, or has the model call them from a script that may not print all the rows.
ServerDefinition codex_server() {
  const std::string command = "command = \"git\"\nargs = [\"hashline\", \"mcp\"]\n";
  std::string lines = command + "omit_tools_from = [\"deferred\", \"code_mode\"]\nenv_vars = [\n";
  for (const char* name : kAuthorVariables) lines += formatted("  \"{}\",\n", name);
  for (const char* name : kOtherCommitVariables) lines += formatted("  \"{}\",\n", name);
  return {"mcp_servers", lines + "]\n", {command}};
}

/// Gemini CLI withholds variables that look like secrets, unless `env` names them.
ServerDefinition gemini_server() {
  nlohmann::ordered_json server{{"command", "git"}, {"args", {"hashline", "mcp"}}};
  const std::string command = server.dump();
  for (const char* name : kAuthorVariables) server["env"][name] = formatted("${}", name);
  return {"mcpServers", server.dump(), {command}};
}

constexpr std::array<Client, 5> kClients{{
    {.name = "claude",
     .other_name = "claude-code",
     .settings = {.fresh = ".mcp.json"},
     .server_entry = json_server_entry,
     .server =
         [] {
           return ServerDefinition{
               "mcpServers", R"({"type": "stdio", "command": "git", "args": ["hashline", "mcp"]})"};
         },
     // A new CLAUDE.md would stop it from reading AGENTS.md.
     .instructions = {"CLAUDE.md .claude/CLAUDE.md", ".claude/rules/git-hashline.md"},
     .next_step = "start Claude Code here and approve the server"},
    {.name = "codex",
     .other_name = "codex-cli",
     .settings = {.fresh = ".codex/config.toml"},
     .server_entry = toml_server_entry,
     .server = codex_server,
     .instructions = {"AGENTS.override.md", "AGENTS.md"},
     .next_step = "start Codex here and trust the project"},
    {.name = "cursor",
     .other_name = "cursor-agent",
     .settings = {.fresh = ".cursor/mcp.json"},
     .server_entry = json_server_entry,
     // Cursor may start a server in the home directory.
     .server =
         [] {
           return ServerDefinition{"mcpServers", R"({"type": "stdio", "command": "git",
                   "args": ["-C", "${workspaceFolder}", "hashline", "mcp"]})"};
         },
     .instructions = {.fresh = "AGENTS.md"},
     .next_step = "open the project in Cursor and enable the server"},
    {.name = "gemini",
     .other_name = "gemini-cli",
     .settings = {.fresh = ".gemini/settings.json"},
     .server_entry = json_server_entry,
     .server = gemini_server,
     .instructions = {.fresh = "GEMINI.md"},
     .next_step = "start Gemini CLI at the top of the worktree and trust the folder"},
    {.name = "opencode",
     .other_name = "opencode-ai",
     .settings = {"opencode.jsonc opencode.json .opencode/opencode.jsonc .opencode/opencode.json",
                  "opencode.json"},
     .server_entry = json_server_entry,
     .server =
         [] {
           return ServerDefinition{"mcp",
                                   R"({"type": "local", "command": ["git", "hashline", "mcp"]})"};
         },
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
