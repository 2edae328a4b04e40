#include <nlohmann/json.hpp>

#include "hashline/mcp/server.hpp"
#include "hashline/text/error.hpp"
#include "targets.hpp"

namespace hashline::fuzz {

void messages(std::string_view input) {
  using Json = nlohmann::json;
  // With no workspace, a call gets as far as its tool, and no input can write anything.
  static mcp::Server server(
      {"/dev", [](const Config&) -> Settings { throw Error(Code::fatal, "no repository"); }});
  const std::string line = server.handle(input);

  const Json message = Json::parse(input, nullptr, /*allow_exceptions=*/false);
  const bool is_request =
      message.contains("method") && message["method"].is_string() && message.contains("id");
  HASHLINE_REQUIRE(!is_request || !line.empty());
  if (line.empty()) return;

  HASHLINE_REQUIRE(line.find('\n') == line.size() - 1);
  const Json reply = Json::parse(line);
  for (const Json& one : reply.is_array() ? reply : Json::array({reply})) {
    HASHLINE_REQUIRE(one.at("jsonrpc") == "2.0" && one.contains("result") != one.contains("error"));
  }
  if (is_request && (message["id"].is_string() || message["id"].is_number_integer()) &&
      reply.contains("result")) {
    HASHLINE_REQUIRE(reply.at("id") == message["id"]);
  }
}

}  // namespace hashline::fuzz
