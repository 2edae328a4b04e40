#include "hashline/workspace/known_clients.hpp"

#include <array>

#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

constexpr std::array<KnownClient, 6> kClients{{
    {.name = "codex",
     .mcp_name = "codex-mcp-client",
     .marker_variable = "CODEX_THREAD_ID",
     .session_variable = "CODEX_SESSION_ID",
     .thread_variable = "CODEX_THREAD_ID",
     .metadata_key = "x-codex-turn-metadata",
     // It cuts at 12,000 bytes for a model that it does not know.
     .page_size = 11'000},
    {.name = "copilot",
     .mcp_name = "copilot-cli",
     .marker_variable = "COPILOT_CLI",
     .session_variable = "COPILOT_AGENT_SESSION_ID",
     // It cuts at 20,480 bytes.
     .page_size = 20'000},
    {.name = "gemini", .mcp_name = "gemini-cli-mcp-client", .marker_variable = "GEMINI_CLI"},
    {.name = "opencode", .mcp_name = "opencode", .marker_variable = "OPENCODE"},
    {.name = "cursor",
     .mcp_name = "cursor-vscode",
     .marker_variable = "CURSOR_AGENT",
     .session_variable = "CURSOR_CONVERSATION_ID"},
    {.name = "claude",
     .mcp_name = "claude-code",
     .marker_variable = "CLAUDECODE",
     .session_variable = "CLAUDE_CODE_SESSION_ID"},
}};

}  // namespace

std::span<const KnownClient> known_clients() {
  return kClients;
}

const KnownClient& known_client(std::string_view name) {
  static constexpr KnownClient kUnknown;
  const std::string wanted = to_lower(name);
  for (const KnownClient& client : kClients) {
    if (wanted == client.name || wanted == client.mcp_name) return client;
  }
  return kUnknown;
}

}  // namespace hashline
