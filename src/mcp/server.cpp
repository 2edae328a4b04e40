#include "hashline/mcp/server.hpp"

#include <algorithm>
#include <array>

#include "catalog.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "rpc.hpp"
#include "tools.hpp"

namespace hashline::mcp {
namespace {

/// This revision has no handshake: each request names it in `_meta`.
constexpr const char* kStatelessVersion = "2026-07-28";
/// Those that `initialize` chooses from, newest first.
constexpr std::array kHandshakeVersions{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
constexpr std::string_view kVersionKey = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
constexpr std::size_t kLargestBatch = 100;

Json server_info() {
  return {{"name", "git-hashline"}, {"version", HASHLINE_VERSION}};
}

Json introduction() {
  return {{"capabilities", {{"tools", Json::object()}}}, {"instructions", server_instructions()}};
}

Json initialize(const Json& params) {
  const Json& wanted = member(params, "protocolVersion");
  const bool known = std::ranges::any_of(kHandshakeVersions,
                                         [&](const char* version) { return wanted == version; });
  Json result = introduction();
  result["protocolVersion"] = known ? wanted : Json(kHandshakeVersions.front());
  result["serverInfo"] = server_info();
  return result;
}

void check_stateless_meta(const Json& meta) {
  const auto missing = [](std::string_view key) {
    return RpcError(RpcCode::invalid_params, formatted("'_meta' lacks '{}'", key));
  };
  const Json& version = member(meta, kVersionKey);
  if (!version.is_string()) throw missing(kVersionKey);
  if (version != kStatelessVersion) {
    throw RpcError(RpcCode::unsupported_version, "unsupported protocol version",
                   {{"supported", Json::array({kStatelessVersion})}, {"requested", version}});
  }
  if (!member(meta, kCapabilitiesKey).is_object()) throw missing(kCapabilitiesKey);
}

Json result_of(Server& server, const std::string& method, const Json& params,
               std::string_view line) {
  if (method == "tools/call") return call_tool(server, params, line);
  if (method == "tools/list") return {{"tools", tool_catalog()}};
  if (method == "ping") return Json::object();
  if (method != "server/discover") {
    throw RpcError(RpcCode::method_not_found, formatted("unknown method {}", in_quotes(method)));
  }
  Json result = introduction();
  result["supportedVersions"] = Json::array({kStatelessVersion});
  return result;
}

Json result_in_its_revision(Server& server, const std::string& method, const Json& params,
                            std::string_view line) {
  if (!params.is_null() && !params.is_object()) {
    throw RpcError(RpcCode::invalid_params, "'params' must be an object");
  }
  const Json& meta = member(params, "_meta");
  const Json& client = method == "initialize" ? member(params, "clientInfo")
                                              : member(meta, "io.modelcontextprotocol/clientInfo");
  if (const Json& name = member(client, "name"); name.is_string()) server.client_name = name;
  if (method == "initialize") return initialize(params);
  if (method != "server/discover" && member(meta, kVersionKey).is_null()) {
    return result_of(server, method, params, line);
  }

  check_stateless_meta(meta);
  Json result = result_of(server, method, params, line);
  result["resultType"] = "complete";
  result["_meta"]["io.modelcontextprotocol/serverInfo"] = server_info();
  if (method == "server/discover" || method == "tools/list") {
    constexpr int kHourInMilliseconds = 3'600'000;
    result["ttlMs"] = kHourInMilliseconds;
    result["cacheScope"] = "public";
  }
  return result;
}

std::string reply_to(Server& server, const Json& message, std::string_view line) {
  const Json& method = member(message, "method");
  const bool is_response = message.contains("result") || message.contains("error");
  if (method.is_string() ? !message.contains("id") : is_response) return {};
  const Json id = id_of(message);
  try {
    if (id.is_null() || !method.is_string() || member(message, "jsonrpc") != "2.0") {
      throw RpcError(RpcCode::invalid_request,
                     R"(a request has "jsonrpc": "2.0", a method, and a string or integer ID)");
    }
    return result_reply(id, result_in_its_revision(server, method.get_ref<const std::string&>(),
                                                   member(message, "params"), line));
  } catch (const RpcError& error) {
    return error_reply(id, error);
  } catch (const std::exception& failure) {
    return error_reply(id, {RpcCode::internal_error, failure.what()});
  }
}

/// Revision 2025-03-26 alone has batches.
std::string reply_to_batch(Server& server, const Json& batch, std::string_view line) {
  if (batch.empty() || batch.size() > kLargestBatch) {
    return error_reply(
        {}, {RpcCode::invalid_request, formatted("a batch holds 1 to {} messages", kLargestBatch)});
  }
  std::vector<std::string> replies;
  for (const Json& message : batch) {
    if (std::string reply = reply_to(server, message, line); !reply.empty()) {
      replies.push_back(std::move(reply));
    }
  }
  return replies.empty() ? "" : '[' + join(replies, ",") + ']';
}

}  // namespace

std::string Server::handle(std::string_view line) {
  if (trim(line).empty()) return {};
  Skim skim;
  skim.feed(line);
  if (skim.too_large() || skim.too_deep()) return unreadable_reply(skim) + '\n';
  Json message;
  try {
    message = Json::parse(line);
  } catch (const std::exception& failure) {
    return unreadable_reply(skim, failure.what()) + '\n';
  }
  std::string reply =
      message.is_array() ? reply_to_batch(*this, message, line) : reply_to(*this, message, line);
  if (!reply.empty()) reply += '\n';
  return reply;
}

void Server::tidy_up() {
  if (workspace_) workspace_->hold_replaced();
}

bool Server::can_work_ahead() const {
  return workspace_ && workspace_->settings().syntax != SyntaxPolicy::off &&
         workspace_->cache().can_parse_ahead();
}

void Server::work_ahead() {
  if (workspace_) workspace_->cache().parse_ahead();
}

Workspace& Server::workspace() {
  if (!workspace_) workspace_ = open_();
  workspace_->set_page_size(page_size_.value_or(client_name == "codex-mcp-client" ? 11000
                                                : client_name == "copilot-cli"    ? 20000
                                                                               : kDefaultPageSize));
  return *workspace_;
}

}  // namespace hashline::mcp
