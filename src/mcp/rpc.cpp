#include "rpc.hpp"

#include "hashline/text/format.hpp"
#include "hashline/text/limits.hpp"

namespace hashline::mcp {
namespace {

std::string reply(const Json& id, const char* key, Json value) {
  Json message;
  message["jsonrpc"] = "2.0";
  if (!id.is_null()) message["id"] = id;
  message[key] = std::move(value);
  return message.dump(-1, ' ', false, Json::error_handler_t::replace);
}

RpcError why_unreadable(const Skim& skim, std::string_view parse_failure) {
  // The parser quotes the last token, which may be huge.
  constexpr std::size_t kLongestCause = 200;
  if (skim.too_large()) {
    return {RpcCode::invalid_request,
            formatted("the message is larger than {} MiB", kMaxRequestSize / kMiB)};
  }
  if (skim.too_deep()) {
    return {RpcCode::invalid_request,
            formatted("the message nests deeper than {} levels", kMaxJsonDepth)};
  }
  return {RpcCode::parse_error,
          formatted("the message is not JSON: {}", parse_failure.substr(0, kLongestCause))};
}

}  // namespace

const Json& member(const Json& value, std::string_view key) {
  static const Json kNull;
  const auto found = value.find(std::string(key));
  return found == value.end() ? kNull : *found;
}

Json id_of(const Json& message) {
  const Json& id = member(message, "id");
  return id.is_string() || id.is_number_integer() ? id : Json();
}

Json skimmed_id(const Skim& skim) {
  return id_of(Json::parse(skim.top_level(), nullptr, false));
}

std::string result_reply(const Json& id, Json result) {
  return reply(id, "result", std::move(result));
}

std::string error_reply(const Json& id, const RpcError& error) {
  Json value{{"code", static_cast<int>(error.code)}, {"message", error.what()}};
  if (!error.data.is_null()) value["data"] = error.data;
  return reply(id, "error", std::move(value));
}

std::string unreadable_reply(const Skim& skim, std::string_view parse_failure) {
  return error_reply(skimmed_id(skim), why_unreadable(skim, parse_failure));
}

}  // namespace hashline::mcp
