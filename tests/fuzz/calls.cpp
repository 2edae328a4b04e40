#include <algorithm>
#include <csignal>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "hashline/git/repository.hpp"
#include "hashline/mcp/server.hpp"
#include "hashline/os/files.hpp"
#include "hashline/text/strings.hpp"
#include "targets.hpp"

namespace hashline::fuzz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using Files = std::map<std::string, std::string>;

/// A repository in a temporary folder that holds nothing else.
class Scratch {
 public:
  Scratch() : base_(fs::canonical(fs::temp_directory_path()) / "hashline-fuzz-XXXXXX") {
    std::signal(SIGPIPE, SIG_IGN);
    if (mkdtemp(base_.data()) == nullptr) throw system_failure("create", base_);
    output_of(Process(
        {{"git", "init", "--quiet", "--template=", "repo"}, repository_variables(), base_}));
    write_private_file(base_ + "/repo/a.js",
                       "function f() {\n  one();\n}\n\nfunction g() {\n  one();\n}\n");
    write_private_file(base_ + "/repo/b.py", "\xEF\xBB\xBFif a:\r\n  b()\r\nc()");
    repository_ = Repository::discover(base_ + "/repo");
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(base_, ignored);
  }

  /// For a server that finds no records.
  mcp::ServerOptions fresh_options() const {
    fs::remove_all(repository_.git_dir() + "/hashline");
    return {.directory = repository_.root(), .page_size = mcp::kSmallestPageSize};
  }

  /// All but the program's own records, so also what a call wrote beside the worktree or in `.git`.
  Files files() const {
    Files all;
    for (fs::recursive_directory_iterator entry(base_); entry != fs::end(entry); ++entry) {
      if (entry->path() == repository_.git_dir() + "/hashline") entry.disable_recursion_pending();
      if (!entry->is_directory()) all[entry->path()] = read_if_readable(entry->path()).value();
    }
    return all;
  }

 private:
  std::string base_;
  Repository repository_;
};

/// Nothing when the call is no JSON, or names no tool.
std::optional<Json> result_of(mcp::Server& server, std::string_view tool,
                              std::string_view arguments) {
  const Json reply = Json::parse(server.handle(formatted(
      R"({{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{{"name":"{}","arguments":{}}}}})",
      tool, arguments)));
  if (reply.contains("result")) return reply["result"];
  constexpr int kInternalError = -32603;
  HASHLINE_REQUIRE(reply.at("error").at("code") != kInternalError);
  return std::nullopt;
}

}  // namespace

void calls(std::string_view input) {
  static const Scratch scratch;
  mcp::Server server(scratch.fresh_options());
  std::vector<Files> history{scratch.files()};
  result_of(server, "read", R"({"path":"a.js"})");
  result_of(server, "read", R"({"path":"b.py"})");

  constexpr std::size_t kMostCalls = 6;
  for (std::size_t count = 0; count < kMostCalls && !input.empty(); ++count) {
    std::string_view arguments = take_until(input, '\n');
    const std::string_view tool = take_until(arguments, ' ');
    // Undos come last, where their result is known.
    if (tool != "read" && tool != "grep" && tool != "edit" && tool != "write") continue;
    if (!Json::accept(arguments)) continue;
    const std::optional<Json> result = result_of(server, tool, arguments);
    const std::string text = result ? result->at("content").at(0).at("text") : "";
    HASHLINE_REQUIRE(text.size() <= mcp::kSmallestPageSize);
    const bool wrote = result && (*result)["isError"] == false &&
                       (tool == "edit" || tool == "write") && text.find("\nedit ") != text.npos;
    if (wrote) history.push_back(scratch.files());
    HASHLINE_REQUIRE(scratch.files() == history.back());
  }
  for (history.pop_back(); !history.empty(); history.pop_back()) {
    HASHLINE_REQUIRE(result_of(server, "undo", "{}").value()["isError"] == false);
    HASHLINE_REQUIRE(scratch.files() == history.back());
  }
}

}  // namespace hashline::fuzz
