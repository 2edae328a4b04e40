#pragma once

#include "hashline/mcp/server.hpp"
#include "hashline/text/rows.hpp"
#include "hashline/text/strings.hpp"
#include "support/sandbox.hpp"

namespace hashline::testing {

inline constexpr std::size_t kPage = mcp::kSmallestPageSize;

inline std::string request(const std::string& method, const Json& params = Json::object()) {
  return Json{{"jsonrpc", "2.0"}, {"id", 7}, {"method", method}, {"params", params}}.dump();
}

inline std::string tool_call(const std::string& name, const Json& arguments) {
  return request("tools/call", {{"name", name}, {"arguments", arguments}});
}

inline Json stateless(const std::string& version = "2026-07-28") {
  return {{"_meta",
           {{"io.modelcontextprotocol/protocolVersion", version},
            {"io.modelcontextprotocol/clientCapabilities", Json::object()}}}};
}

inline std::string text_of(const Json& reply) {
  return reply.at("result").at("content").at(0).at("text");
}

inline std::string first_line(const std::string& text) {
  return text.substr(0, text.find('\n'));
}

/// What stands between `before` and the next `end`; empty when there is no `before`.
inline std::string after(const std::string& text, const std::string& before, char end) {
  const std::size_t at = text.find(before);
  if (at == text.npos) return {};
  return text.substr(at + before.size(), text.find(end, at + before.size()) - at - before.size());
}

/// The text of each row, on a line of its own.
inline std::string row_texts(const std::string& answer) {
  std::string texts;
  for (const std::string_view row : split(answer, '\n')) {
    if (const std::size_t bar = row.find(kRowBar); bar != row.npos) {
      texts.append(row.substr(bar + kRowBar.size())) += '\n';
    }
  }
  return texts;
}

class Mcp : public ::testing::Test {
 protected:
  Json send(const std::string& line) {
    const std::string reply = server->handle(line);
    EXPECT_EQ(reply.find('\n'), reply.size() - 1);
    return Json::parse(reply);
  }

  std::string call(const std::string& name, const Json& arguments, bool is_error = false) {
    const Json result = send(tool_call(name, arguments)).at("result");
    std::string text = result.at("content").at(0).at("text");
    EXPECT_EQ(result.at("isError"), is_error) << text;
    EXPECT_LE(text.size(), kPage);
    return text;
  }
  std::string refusal(const std::string& name, const Json& arguments) {
    return call(name, arguments, true);
  }

  /// The replies of the program itself to `lines`.
  std::vector<Json> converse(const Words& lines, Words options = {}) const {
    options.insert(options.begin(), "mcp");
    const Finished finished = repo.hashline(options, join(lines, "\n"));
    EXPECT_EQ(finished.status, 0) << finished.errors;
    std::vector<Json> replies;
    for (const std::string_view line : split(finished.output, '\n')) {
      replies.push_back(Json::parse(line));
    }
    return replies;
  }

  /// A new server, in the sandbox's current folder.
  void restart() { server = new_server(); }
  std::unique_ptr<mcp::Server> new_server() const {
    return std::make_unique<mcp::Server>(
        mcp::ServerOptions{.directory = repo.directory(), .page_size = kPage});
  }

  /// Makes a repository in `folder` that has committed `text` as `file`.
  void make_repository(const std::string& folder, const std::string& file,
                       const std::string& text) const {
    repo.write(folder + '/' + file, text);
    repo.git({"init", "-q", folder});
    repo.git({"-C", folder, "add", "."});
    repo.git({"-C", folder, "commit", "-qm", "Base"});
  }

  /// The paths that a search for `x` finds, without its notes.
  std::string found(Json arguments) {
    arguments.update({{"pattern", "x"}, {"output", "paths"}});
    const std::string answer = call("grep", arguments);
    return answer.substr(0, answer.find("note: "));
  }

  Sandbox repo;
  std::unique_ptr<mcp::Server> server = new_server();
};

}  // namespace hashline::testing
