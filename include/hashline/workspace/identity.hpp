#pragma once

#include <optional>
#include <string>

#include "hashline/record/origin.hpp"

namespace hashline {

/// What a caller has said about itself, beside its environment.
struct Claims {
  /// From `--agent`.
  std::optional<std::string> agent;
  /// From MCP's `clientInfo`. Only this client's variables count then: any others are inherited.
  std::string client;
  std::string session;
  std::string thread;
  std::string turn;
  std::string model;
};

struct Identity {
  Origin origin;
  /// Tells apart the subagents of one session, where their client does.
  std::string thread;
};

/// Who is calling: what it claims, and for the rest what the environment says. The agent's name is
/// the first of `--agent`, `GIT_HASHLINE_AGENT` and the client's. No value is over 200 bytes long.
Identity identify(const Claims& claims);

}  // namespace hashline
