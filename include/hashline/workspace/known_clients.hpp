#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace hashline {

/// How one agent's client makes itself known, and what it takes. What it lacks is empty or null.
struct KnownClient {
  /// As `install --agent` takes it.
  std::string_view name;
  /// In MCP's `clientInfo`.
  std::string_view mcp_name;
  /// A variable that is set in its shell.
  const char* marker_variable = nullptr;
  /// These hold the IDs of its session, and of the agent's own conversation in that.
  const char* session_variable = nullptr;
  const char* thread_variable = nullptr;
  /// The key in a call's `_meta` of an object with `session_id`, `thread_id`, `turn_id` and
  /// `model`.
  std::string_view metadata_key;
  /// The bytes of an answer that reach its model. Rows that it cut would count as shown, though
  /// never seen. A token is at least a byte, so the default is within Claude Code's 25,000 tokens.
  std::size_t page_size = 24'000;
};

/// A client that is started from another's shell inherits that one's variables. The first that is
/// found counts, so those that most often start others come last.
std::span<const KnownClient> known_clients();

/// By either of its names, in any letter case. One that is not known has only the defaults.
const KnownClient& known_client(std::string_view name);

}  // namespace hashline
