#include "hashline/mcp/server.hpp"

#include <algorithm>
#include <array>

#include "catalog.hpp"
#include "hashline/patch/envelope.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "roots.hpp"
#include "tools.hpp"

namespace hashline::mcp {
namespace {

/// This revision has no handshake: each request names it in `_meta`.
constexpr const char* kStatelessVersion = "2026-07-28";
/// Those that `initialize` chooses from, newest first.
constexpr std::array kHandshakeVersions{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
constexpr std::string_view kVersionKey = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
constexpr std::string_view kClientKey = "io.modelcontextprotocol/clientInfo";
constexpr std::size_t kLargestBatch = 100;

/// One line of input, and where it came from.
struct Incoming {
  Session& session;
  std::string_view line;
  Client* client;
};

// These end a call before it has done anything.
struct Cancelled {};
struct RootsNeeded {};

void note_client(Session& session, const Json& info) {
  if (const Json& name = member(info, "name"); name.is_string()) session.client_name = name;
}

Json server_info() {
  return {{"name", "git-hashline"}, {"version", HASHLINE_VERSION}};
}

Json introduction() {
  return {{"capabilities", {{"tools", Json::object()}}}, {"instructions", server_instructions()}};
}

Json initialize(Session& session, const Json& params) {
  note_client(session, member(params, "clientInfo"));
  session.has_roots = member(member(params, "capabilities"), "roots").is_object();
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

void check_not_cancelled(const Incoming& incoming, const Json& id) {
  if (incoming.client != nullptr && incoming.client->has_cancelled(id.dump())) throw Cancelled{};
}

/// Before 2026-07-28 a server sends a request of its own. Roots are not kept, as they may change.
Worktrees::Roots roots_by_request(const Incoming& incoming, const Json& id) {
  return [&]() -> std::vector<std::string> {
    if (!incoming.session.has_roots || incoming.client == nullptr) return {};
    const Json response = Json::parse(incoming.client->ask(kListRoots), nullptr, false);
    check_not_cancelled(incoming, id);
    return root_paths(member(response, "result"));
  };
}

/// Since then it answers that it needs them, and the client repeats the call with them.
Worktrees::Roots roots_by_retry(const Json& params) {
  const bool offered =
      member(member(member(params, "_meta"), kCapabilitiesKey), "roots").is_object();
  return [offered, response = member(member(params, "inputResponses"), "roots")] {
    if (offered && response.is_null()) throw RootsNeeded{};
    return root_paths(response);
  };
}

Json result_of(const Incoming& incoming, const std::string& method, Json params,
               Worktrees::Roots roots) {
  if (method == "tools/call")
    return call_tool(incoming.session, std::move(params), incoming.line, std::move(roots));
  if (method == "tools/list") return {{"tools", tool_catalog()}};
  if (method == "ping") return Json::object();
  if (method != "server/discover") {
    throw RpcError(RpcCode::method_not_found, formatted("unknown method {}", in_quotes(method)));
  }
  Json result = introduction();
  result["supportedVersions"] = Json::array({kStatelessVersion});
  return result;
}

Json result_in_its_revision(const Incoming& incoming, const Json& id, const std::string& method,
                            Json params) {
  if (!params.is_null() && !params.is_object()) {
    throw RpcError(RpcCode::invalid_params, "'params' must be an object");
  }
  if (method == "initialize") return initialize(incoming.session, params);
  check_not_cancelled(incoming, id);
  const Json& meta = member(params, "_meta");
  if (method != "server/discover" && member(meta, kVersionKey).is_null()) {
    return result_of(incoming, method, std::move(params), roots_by_request(incoming, id));
  }

  check_stateless_meta(meta);
  note_client(incoming.session, member(meta, kClientKey));
  Json result;
  try {
    Worktrees::Roots roots = roots_by_retry(params);
    result = result_of(incoming, method, std::move(params), std::move(roots));
    result["resultType"] = "complete";
  } catch (const RootsNeeded&) {
    result["resultType"] = "input_required";
    result["inputRequests"]["roots"]["method"] = kListRoots;
  }
  result["_meta"]["io.modelcontextprotocol/serverInfo"] = server_info();
  if (method == "server/discover" || method == "tools/list") {
    constexpr int kHourInMilliseconds = 3'600'000;
    result["ttlMs"] = kHourInMilliseconds;
    result["cacheScope"] = "public";
  }
  return result;
}

std::string reply_to(const Incoming& incoming, Json& message) {
  const Json& method = member(message, "method");
  const bool is_response = message.contains("result") || message.contains("error");
  if (method.is_string() ? !message.contains("id") : is_response) return {};
  const Json id = id_of(message);
  try {
    if (id.is_null() || !method.is_string() || member(message, "jsonrpc") != "2.0") {
      throw RpcError(RpcCode::invalid_request,
                     R"(a request has "jsonrpc": "2.0", a method, and a string or integer ID)");
    }
    return result_reply(id,
                        result_in_its_revision(incoming, id, method.get_ref<const std::string&>(),
                                               std::move(message["params"])));
  } catch (const Cancelled&) {
    return {};
  } catch (const RpcError& error) {
    return error_reply(id, error);
  } catch (const std::exception& failure) {
    return error_reply(id, {RpcCode::internal_error, failure.what()});
  }
}

/// A message of many tiny values would take sixty times its size once parsed.
Json parse_message(std::string_view line) {
  if (line.size() <= kMaxJsonValues) return Json::parse(line);
  const std::vector<Envelope> envelopes = open_envelopes(line);
  if (envelopes.size() != 1) throw Error(Code::bad_request, "a line holds one message");
  return Json::parse(envelopes.front().json);
}

/// Revision 2025-03-26 alone has batches.
std::string reply_to_batch(const Incoming& incoming, Json& batch) {
  if (batch.empty() || batch.size() > kLargestBatch) {
    return error_reply(
        {}, {RpcCode::invalid_request, formatted("a batch holds 1 to {} messages", kLargestBatch)});
  }
  std::vector<std::string> replies;
  for (Json& message : batch) {
    if (std::string reply = reply_to(incoming, message); !reply.empty()) {
      replies.push_back(std::move(reply));
    }
  }
  return replies.empty() ? "" : '[' + join(replies, ",") + ']';
}

}  // namespace

Server::Server(ServerOptions options) : session_(std::make_unique<Session>(std::move(options))) {}

Server::~Server() = default;

std::string Server::handle(std::string_view line, Client* client) {
  if (trim(line).empty()) return {};
  Skim skim;
  skim.feed(line);
  if (skim.too_large() || skim.too_deep()) return unreadable_reply(skim) + '\n';
  Json message;
  try {
    message = parse_message(line);
  } catch (const Error& error) {
    return error_reply(skimmed_id(skim), {RpcCode::invalid_request, error.what()}) + '\n';
  } catch (const std::exception& failure) {
    return unreadable_reply(skim, failure.what()) + '\n';
  }
  const Incoming incoming{*session_, line, client};
  std::string reply =
      message.is_array() ? reply_to_batch(incoming, message) : reply_to(incoming, message);
  if (!reply.empty()) reply += '\n';
  return reply;
}

void Server::tidy_up() {
  if (Workspace* current = session_->worktrees.current()) current->tidy_up();
}

bool Server::can_work_ahead() const {
  Workspace* current = session_->worktrees.current();
  return current != nullptr && current->cache().can_parse_ahead();
}

void Server::work_ahead() {
  if (Workspace* current = session_->worktrees.current()) current->cache().parse_ahead();
}

Workspace& Server::workspace() {
  return session_->worktrees.enter(".");
}

}  // namespace hashline::mcp
