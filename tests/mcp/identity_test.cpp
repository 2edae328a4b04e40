#include <cstdlib>

#include "fixture.hpp"
#include "hashline/text/encoding.hpp"
#include "hashline/workspace/workspace.hpp"

// Who is calling, and whose record of what was shown counts. Each sandbox clears the variables.

namespace hashline::testing {
namespace {

using ::testing::MatchesRegex;

void set_variables(const Words& assignments) {
  for (std::string_view value : assignments) {
    const std::string name(take_until(value, '='));
    setenv(name.c_str(), std::string(value).c_str(), 1);
  }
}

Origin origin_of(const std::string& agent, const std::string& session = {}) {
  return {.agent = agent, .session = session, .via = "hashline"};
}

Origin command_origin(const Words& variables) {
  const Sandbox cleared;
  set_variables(variables);
  return Settings::from(Config()).origin;
}

Json codex_meta(const Json& metadata) {
  return {{"x-codex-turn-metadata", metadata}};
}

TEST(Identity, ACommandKnowsEachClientByItsShell) {
  EXPECT_EQ(command_origin({"CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=s"}), origin_of("claude", "s"));
  EXPECT_EQ(command_origin({"CLAUDECODE=1"}), origin_of("claude"));
  EXPECT_EQ(command_origin({"CLAUDE_CODE_SESSION_ID=s"}), origin_of("claude", "s"));
  EXPECT_EQ(command_origin({"CODEX_SESSION_ID=s", "CODEX_THREAD_ID=t"}), origin_of("codex", "s"));
  EXPECT_EQ(command_origin({"CODEX_THREAD_ID=t"}), origin_of("codex", "t"));
  EXPECT_EQ(command_origin({"COPILOT_CLI=1", "COPILOT_AGENT_SESSION_ID=s"}),
            origin_of("copilot", "s"));
  EXPECT_EQ(command_origin({"CURSOR_AGENT=1", "CURSOR_CONVERSATION_ID=s"}),
            origin_of("cursor", "s"));
  EXPECT_EQ(command_origin({"GEMINI_CLI=1"}), origin_of("gemini"));
  EXPECT_EQ(command_origin({"OPENCODE=1"}), origin_of("opencode"));
  EXPECT_EQ(command_origin({"CLAUDECODE=", "GIT_HASHLINE_AGENT="}), origin_of(""));
}

TEST(Identity, AChosenNameStaysAndChoosesAmongClients) {
  EXPECT_EQ(command_origin({"GIT_HASHLINE_AGENT=me"}), origin_of("me"));
  EXPECT_EQ(command_origin({"GIT_HASHLINE_AGENT=me", "CLAUDE_CODE_SESSION_ID=s"}),
            origin_of("me", "s"));
  EXPECT_EQ(identify({.agent = "flag"}).origin, origin_of("flag", "s"));
  EXPECT_EQ(command_origin({"GEMINI_CLI=1", "CLAUDE_CODE_SESSION_ID=s"}), origin_of("gemini"));
  EXPECT_EQ(identify({.agent = "claude"}).origin, origin_of("claude", "s"));
}

TEST(Identity, LongValuesAreCutButStayApart) {
  std::string start = "x";
  for (int count = 0; count < 5000; ++count) start += "€";
  const Origin one =
      command_origin({"CODEX_SESSION_ID=" + start + '1', "GIT_HASHLINE_AGENT=" + start});
  EXPECT_NE(one.session, command_origin({"CODEX_SESSION_ID=" + start + '2'}).session);
  for (const std::string& value : {one.agent, one.session}) {
    EXPECT_LE(value.size(), 200U);
    EXPECT_TRUE(value.starts_with("x€€") && is_utf8(value)) << value;
  }
}

class McpIdentity : public Mcp {
 protected:
  McpIdentity() {
    repo.write("a", numbered_lines(3));
    repo.commit_all();
    anchor = repo.view("a", {"--agent=other"}).anchor;
  }

  void start_for(const Json& client) {
    restart();
    send(request("initialize", {{"clientInfo", {{"name", client}}}}));
  }
  std::string call_with(const Json& meta, const std::string& name, const Json& arguments) {
    return text_of(
        send(request("tools/call", {{"name", name}, {"arguments", arguments}, {"_meta", meta}})));
  }
  Origin origin_after_read(const Json& meta = Json::object()) {
    EXPECT_THAT(call_with(meta, "read", {{"path", "a"}}), HasSubstr("│line 1"));
    return server->workspace().settings().origin;
  }

  /// Without a tag, an anchor needs a version that this caller was shown.
  Json untagged(int line) const { return replace("a", anchor.at(line), anchor.at(line), {"new"}); }
  static auto was_not_shown() { return HasSubstr("(missing_tag)"); }
  static auto is_done() { return HasSubstr("\nedit "); }

  Words anchor;
};

TEST_F(McpIdentity, ClientsGoByTheNamesThatInstallTakes) {
  for (const auto& [given, name] : {std::pair{"claude-code", "claude"},
                                    {"codex-mcp-client", "codex"},
                                    {"cursor-vscode", "cursor"},
                                    {"gemini-cli-mcp-client", "gemini"},
                                    {"opencode", "opencode"}}) {
    start_for(given);
    EXPECT_EQ(origin_after_read().agent, name);
    EXPECT_THAT(repo.succeed({"install", "--agent", name}), HasSubstr("added"));
  }
  start_for("Some Editor");
  EXPECT_EQ(origin_after_read().agent, "Some Editor");
  Json meta = stateless()["_meta"];
  meta["io.modelcontextprotocol/clientInfo"]["name"] = "copilot-cli";
  EXPECT_EQ(origin_after_read(meta).agent, "copilot");
  set_variables({"GIT_HASHLINE_AGENT=me"});
  EXPECT_EQ(origin_after_read(meta).agent, "me");
}

TEST_F(McpIdentity, TheFlagGoesBeforeTheClientsName) {
  converse({request("initialize", {{"clientInfo", {{"name", "claude-code"}}}}),
            tool_call("write", {{"path", "new"}, {"content", "x\n"}})},
           {"--agent", "flag"});
  EXPECT_EQ(repo.json({"log"}).at("edits").at(0).at("agent"), "flag");
}

TEST_F(McpIdentity, AServerWithNothingBetterIsASessionOfItsOwn) {
  // Inherited from the shell that the client was started in.
  set_variables({"CLAUDE_CODE_SESSION_ID=outer"});
  start_for("opencode");
  const Origin first = origin_after_read();
  EXPECT_THAT(first.session, MatchesRegex("[0-9a-f]{16}"));
  EXPECT_EQ(first.via, "hashline");
  EXPECT_EQ(origin_after_read(), first);

  start_for("opencode");
  EXPECT_THAT(refusal("edit", untagged(1)), was_not_shown());
  EXPECT_NE(origin_after_read().session, first.session);
}

TEST_F(McpIdentity, EachCallOfCodexNamesItsSessionTurnAndModel) {
  start_for("codex-mcp-client");
  const std::string own = origin_after_read().session;
  EXPECT_EQ(
      origin_after_read(codex_meta({{"session_id", "s"}, {"turn_id", 7}, {"model", "m"}})),
      (Origin{.agent = "codex", .session = "s", .turn = "7", .model = "m", .via = "hashline"}));
  for (const Json& odd : {Json(), Json(true), Json(1.5), Json::array({"s"}), Json::object()}) {
    const Json values = {{"session_id", odd}, {"thread_id", odd}, {"turn_id", odd}, {"model", odd}};
    for (const Json& meta : {odd, codex_meta(odd), codex_meta(values)}) {
      EXPECT_EQ(origin_after_read(meta), origin_of("codex", own)) << meta;
    }
  }
  start_for(Json::array({"codex"}));
  EXPECT_EQ(origin_after_read().agent, "");
}

TEST_F(McpIdentity, ARestartedServerAndTheShellGoOnWithTheSession) {
  set_variables({"CLAUDE_CODE_SESSION_ID=s"});
  start_for("claude-code");
  EXPECT_EQ(origin_after_read(), origin_of("claude", "s"));
  start_for("claude-code");
  EXPECT_THAT(call("edit", untagged(1)), is_done());
  EXPECT_EQ(repo.outcome(untagged(3), {"--agent", "subagent"}), "missing_tag");
  EXPECT_EQ(repo.outcome(untagged(3)), "ok");

  repo.set_variable("CLAUDE_CODE_SESSION_ID=another");
  EXPECT_EQ(repo.outcome(untagged(2)), "missing_tag");
}

TEST_F(McpIdentity, OneServerKeepsSessionsAndThreadsApart) {
  const auto of = [](const char* session, const char* thread) {
    return codex_meta({{"session_id", session}, {"thread_id", thread}});
  };
  start_for("codex-mcp-client");
  origin_after_read(of("s", "s"));
  for (const Json& other : {of("t", "t"), of("s", "subagent"), Json::object()}) {
    EXPECT_THAT(call_with(other, "edit", untagged(1)), was_not_shown()) << other;
  }
  EXPECT_THAT(call_with(of("s", "s"), "edit", untagged(1)), is_done());
  set_variables({"CODEX_SESSION_ID=s", "CODEX_THREAD_ID=s"});
  EXPECT_EQ(repo.outcome(untagged(3)), "ok");
}

TEST_F(McpIdentity, UndoTakesTheCallingSessionsEdit) {
  const Json one = codex_meta({{"session_id", "one"}});
  const Json two = codex_meta({{"session_id", "two"}});
  repo.git({"worktree", "add", "-q", "../linked"});
  call_with(one, "write", {{"path", "../linked/one"}, {"content", "x\n"}});
  call_with(two, "write", {{"path", "two"}, {"content", "x\n"}});
  ASSERT_TRUE(repo.exists("../linked/one"));
  call_with(one, "undo", Json::object());
  EXPECT_FALSE(repo.exists("../linked/one"));
  EXPECT_TRUE(repo.exists("two"));
}

}  // namespace
}  // namespace hashline::testing
