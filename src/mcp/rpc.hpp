#pragma once

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

#include "skim.hpp"

// JSON-RPC 2.0, as far as this server needs it.

namespace hashline::mcp {

using Json = nlohmann::json;

enum class RpcCode {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  unsupported_version = -32022,
};

class RpcError : public std::runtime_error {
 public:
  RpcError(RpcCode cause, const std::string& message, Json details = {})
      : std::runtime_error(message), code(cause), data(std::move(details)) {}

  RpcCode code;
  Json data;
};

/// Null where `value` is no object or lacks the key.
const Json& member(const Json& value, std::string_view key);

/// Null unless the message has a valid ID.
Json id_of(const Json& message);
Json skimmed_id(const Skim& skim);

/// These give one line without its newline. Bytes that are not UTF-8 become U+FFFD.
std::string result_reply(const Json& id, Json result);
/// A null `id` is left out, as MCP asks.
std::string error_reply(const Json& id, const RpcError& error);
/// For a message that is too large, too deep or, as `parse_failure` says, no JSON.
std::string unreadable_reply(const Skim& skim, std::string_view parse_failure = {});

}  // namespace hashline::mcp
