#include "history_fixture.hpp"
#include "mcp/fixture.hpp"

// Whose edits a command takes.

namespace hashline::testing {
namespace {

/// A server with no options and no variables, as `install --agent` sets it up.
class Client {
 public:
  explicit Client(const Sandbox& repo) : server_(repo.start({"git", "hashline", "mcp"})) {
    send(request("initialize", {{"protocolVersion", "2025-06-18"},
                                {"capabilities", Json::object()},
                                {"clientInfo", {{"name", "claude-code"}, {"version", "1"}}}}));
  }

  std::string call(const std::string& tool, const Json& arguments) {
    const Json reply = send(tool_call(tool, arguments));
    EXPECT_EQ(reply.at("result").at("isError"), false) << reply;
    return text_of(reply);
  }
  void change(int line) {
    const std::string header = first_line(call("read", {{"path", "a.txt"}}));
    call("edit", replace(header, line, line, {formatted("agent {}", line)}));
  }

 private:
  Json send(const std::string& line) {
    server_.send(line + '\n');
    return Json::parse(server_.read_until('\n').value());
  }

  Process server_;
};

TEST_F(History, AServerUndoesItsOwnEditAndNotThatOfAnotherOfTheSameClient) {
  Client first(repo);
  Client second(repo);
  first.change(5);
  second.change(15);
  const Words edits = listed();
  EXPECT_EQ(logged(edits.at(0)).at("agent"), "claude");
  EXPECT_EQ(logged(edits.at(0)).at("via"), "hashline");
  EXPECT_NE(logged(edits.at(0)).at("session"), logged(edits.at(1)).at("session"));
  EXPECT_EQ(listed({"--session", logged(edits.at(0)).at("session")}), Words{edits.at(0)});
  EXPECT_EQ(listed({"--session", "last"}), Words{edits.at(1)});

  first.call("undo", Json::object());
  EXPECT_EQ(repo.read("a.txt"), with({15}));
}

class HistoryOfTwoAgents : public History {
 protected:
  const std::string claude_a = change(5, "a.txt", {"--agent=claude"});
  const std::string codex_a = change(15, "a.txt", {"--agent=codex"});
  const std::string claude_b = change(25, "b.txt", {"--agent=claude"});
};

TEST_F(HistoryOfTwoAgents, ShowAndExportTakeOneAgentsEdits) {
  for (const Words& command : std::vector<Words>{{"show", "--pending", "--agent", "claude"},
                                                 {"export", "--agent", "claude"}}) {
    const std::string output = repo.succeed(command);
    EXPECT_THAT(output, HasSubstr("agent 5"));
    EXPECT_THAT(output, HasSubstr("agent 25"));
    EXPECT_THAT(output, Not(HasSubstr("agent 15")));
  }
}

TEST_F(HistoryOfTwoAgents, StageAndCommitTakeOneAgentsEdits) {
  repo.succeed({"stage", "--agent", "codex"});
  EXPECT_EQ(repo.blob(":a.txt"), with({15}));
  repo.succeed({"commit", "--agent", "claude"});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({5}));
  EXPECT_EQ(repo.blob("HEAD:b.txt"), with({25}));
  EXPECT_EQ(repo.blob(":a.txt"), with({5, 15}));
  EXPECT_EQ(listed({"--pending"}), Words{codex_a});
}

TEST_F(HistoryOfTwoAgents, UndoWithAnAgentAloneTakesOneEdit) {
  repo.succeed({"undo", "--agent", "claude"});
  EXPECT_EQ(repo.read("a.txt"), with({5, 15}));
  EXPECT_EQ(repo.read("b.txt"), with({}));
}

TEST_F(HistoryOfTwoAgents, ASelectionIsUndoneInOneTransaction) {
  EXPECT_THAT(repo.succeed({"undo", "--check", claude_a, claude_b}), HasSubstr("-agent 25\n"));
  by_hand("a.txt", "agent 5", "user 5");
  EXPECT_EQ(refusal({"undo", claude_a, claude_b}), "conflict");
  repo.succeed({"undo", codex_a, claude_b});
  EXPECT_EQ(repo.read("a.txt"), with({}, {5}));
  EXPECT_EQ(repo.read("b.txt"), with({}));
}

TEST_F(HistoryOfTwoAgents, APathSelectsWholeEdits) {
  const std::string both = change_all({{"a.txt", {10}}, {"b.txt", {10}}});
  EXPECT_EQ(listed({"--", "b.txt"}), (Words{claude_b, both}));
  EXPECT_EQ(listed({"--agent", "claude", "--", "a.txt"}), Words{claude_a});
  repo.succeed({"commit", "--", "b.txt"});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({10}));
  EXPECT_EQ(repo.blob("HEAD:b.txt"), with({10, 25}));
}

TEST_F(HistoryOfTwoAgents, SinceSelectsByTime) {
  EXPECT_EQ(listed({"--since", "1 hour ago"}).size(), 3U);
  EXPECT_EQ(listed({"--since", "2090-01-01"}), Words{});
}

TEST_F(HistoryOfTwoAgents, StatusTellsAnAgentsChangesFromTheUsers) {
  by_hand("a.txt", "agent 15", "agent 15, improved");
  by_hand(25);
  const auto entry = [](const char* path, const Words& pending, const Words& reworked, bool yours) {
    return Json{{"path", path},
                {"pending", pending},
                {"reworked", reworked},
                {"unsure", Words{}},
                {"yours", yours}};
  };
  EXPECT_EQ(status_of("a.txt"), entry("a.txt", {claude_a}, {codex_a}, true));
  EXPECT_EQ(status_of("b.txt"), entry("b.txt", {claude_b}, {}, false));
  repo.succeed({"commit", claude_b});
  EXPECT_EQ(status_of("b.txt"), nullptr);
  by_hand(5, "b.txt");
  EXPECT_EQ(status_of("b.txt"), entry("b.txt", {}, {}, true));
}

}  // namespace
}  // namespace hashline::testing
