#include <regex>

#include "mcp/fixture.hpp"
#include "turns_fixture.hpp"

// The text of `log` and `status`, and which edits their arguments select.

namespace hashline::testing {
namespace {

class LogForms : public Turns {
 protected:
  /// The output, with `DATE` for each time and `E1`, `E2` and `E3` for the edits of `ids`.
  std::string text(const Words& arguments) const {
    std::string output = std::regex_replace(
        repo.succeed(arguments), std::regex(R"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\+00:00)"), "DATE");
    for (std::size_t index = 0; index < ids.size(); ++index) {
      output = std::regex_replace(output, std::regex(ids[index]), formatted("E{}", index + 1));
    }
    return output;
  }
  Words selected(const Words& options) const {
    Words found = listed(options);
    for (std::string& id : found) id.resize(ids.front().size());
    return found;
  }

  const Words ids = two_turns();
};

TEST_F(LogForms, OnelineGroupsEditsUnderTheirTurn) {
  repo.succeed({"stage", ids[1]});
  repo.succeed({"commit", ids[0]});
  EXPECT_EQ(text({"log", "--oneline"}),
            "# codex (gpt), session s1, turn t2: Now test it\n"
            "E3 (pending) Add a test\n"
            "# codex (gpt), session s1, turn t1: Make it parse\n"
            "E2 (pending, staged) b.txt\n"
            "E1 (committed) Fix the parser\n");
}

TEST_F(LogForms, ReverseStartsWithTheOldestOfThoseThatTheLimitLeaves) {
  EXPECT_EQ(text({"log", "--oneline", "--stat", "--reverse"}),
            "# codex (gpt), session s1, turn t1: Make it parse\n"
            "E1 (pending) Fix the parser\n a.txt | +2 -2\n"
            "E2 (pending) b.txt\n b.txt | +1 -1\n"
            "# codex (gpt), session s1, turn t2: Now test it\n"
            "E3 (pending) Add a test\n a.txt | +1 -1\n");
  EXPECT_EQ(selected({"--reverse", "-n2"}), (Words{ids[2], ids[1]}));
}

TEST_F(LogForms, TheLongFormNamesTheCommit) {
  repo.succeed({"commit", ids[0]});
  EXPECT_EQ(text({"log", "--turn=t1"}),
            "# codex (gpt), session s1, turn t1: Make it parse\n"
            "edit E2 (pending)\nAgent: codex\nDate:  DATE\n\n b.txt | +1 -1\n\n"
            "edit E1 (committed)\nAgent: codex\nIn:    " +
                repo.head().substr(0, 12) +
                "\nDate:  DATE\n\n    Fix the parser\n\n a.txt | +2 -2\n");
}

TEST_F(LogForms, StatMarksNewAndDeletedFilesAndGoesWithAPatch) {
  repo.succeed({"write", "new file"}, "one\ntwo\n");
  repo.view("b.txt");
  remove("b.txt");
  EXPECT_THAT(text({"log", "--stat", "-n1"}), HasSubstr(" b.txt (deleted) | +0 -30\n"));
  EXPECT_THAT(text({"log", "--stat", "-p", "new file"}),
              HasSubstr(" new file (new) | +2 -0\ndiff --git a/new file b/new file\n"
                        "new file mode 100644\n--- /dev/null\n+++ b/new file\t\n"));
}

TEST_F(LogForms, TakesGitsShortSpellings) {
  EXPECT_EQ(selected({"-2"}), (Words{ids[1], ids[2]}));
  EXPECT_THAT(text({"log", "--color", "--oneline"}), HasSubstr("\x1b[33mE3"));
  EXPECT_THAT(text({"log", "--oneline", "--color"}), HasSubstr("\x1b[33mE3"));
  EXPECT_EQ(text({"log", "--color", "never"}), text({"log"}));
}

TEST_F(LogForms, CodexsTurnsComeFromItsCalls) {
  const auto write_in = [](const std::string& turn) {
    const Json metadata{{"session_id", "s9"}, {"turn_id", turn}, {"model", "o"}};
    return request("tools/call", {{"name", "write"},
                                  {"arguments", {{"path", turn + ".txt"}, {"content", "x\n"}}},
                                  {"_meta", {{"x-codex-turn-metadata", metadata}}}}) +
           '\n';
  };
  repo.succeed({"mcp"}, write_in("one") + write_in("two"));
  const Words made = selected({"--session=last"});
  ASSERT_EQ(made.size(), 2U);
  EXPECT_EQ(text({"log", "--oneline", "--session=s9"}),
            formatted("# codex (o), session s9, turn two\n{} (pending) two.txt\n"
                      "# codex (o), session s9, turn one\n{} (pending) one.txt\n",
                      made[1], made[0]));
}

TEST_F(LogForms, TheStartOfAnIdSelectsOneTurnOrIsRefused) {
  const std::string exact = edit_in({"codex", "s1", "turn-100"}, "b.txt", {10});
  const std::string longer = edit_in({"codex", "s1", "turn-1000-a"}, "b.txt", {15});
  edit_in({"codex", "s1", "turn-1001-a"}, "b.txt", {20});
  EXPECT_EQ(selected({"--turn=turn-100"}), Words{exact});
  EXPECT_EQ(selected({"--turn=turn-1000"}), Words{longer});

  edit_in({"codex", "s1", "turn-1000-b"}, "b.txt", {25});
  EXPECT_EQ(refusal({"undo", "--turn=turn-1000"}), "bad_request");
  EXPECT_EQ(refusal({"commit", "--turn=turn-1000"}), "bad_request");
  repo.succeed({"commit", "--turn=turn-100"});
  EXPECT_EQ(repo.blob("HEAD:b.txt"), with({10}));
}

TEST_F(LogForms, APathMayHaveWildcards) {
  repo.succeed({"write", "[id]/deep/c.txt"}, "c\n");
  const std::string deep = selected({"-1"}).at(0);
  EXPECT_EQ(selected({"--", "*.txt"}), (Words{ids[0], ids[1], ids[2], deep}));
  EXPECT_EQ(selected({"?.t*t"}), ids);
  EXPECT_EQ(selected({"--", "*.tx"}), Words{});
  repo.enter("[id]");
  EXPECT_EQ(selected({"*.txt"}), Words{deep});
}

TEST_F(LogForms, AWordThatNamesNothingIsRefused) {
  EXPECT_EQ(refusal({"log", "HEAD"}), "not_found");
  EXPECT_EQ(text({"log", "--", "HEAD"}), "");
  std::filesystem::remove(repo.path("b.txt"));
  EXPECT_EQ(selected({"b.txt"}), Words{ids[1]});
  for (const char* command : {"show", "review", "stage", "commit", "undo"}) {
    const Finished finished = repo.hashline({command, "a.txt"});
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.errors, HasSubstr("hint: to select by path, put '--' before it"));
  }
}

TEST_F(LogForms, StatusListsFilesAndThenOpenTurns) {
  edit_in(other_session, "b.txt", {20});
  repo.succeed({"stage", ids[1]});
  by_hand("a.txt", "agent 13\n", "agent 13, corrected\n");
  repo.write("é.txt", "mine\n");
  EXPECT_EQ(text({"status"}),
            "Changed files:\n"
            "    a.txt  1 pending, 1 reworked (codex), yours\n"
            "    b.txt  2 pending (claude, codex)\n"
            "    é.txt  yours\n"
            "\nOpen turns:\n"
            "    codex (gpt), session s1, turn t1: Make it parse\n"
            "        2 edits in 2 files, 1 staged, until DATE\n"
            "        edit E1 is reworked\n"
            "    codex (gpt), session s1, turn t2: Now test it\n"
            "        1 edit in 1 file, until DATE\n"
            "    claude, session s2\n"
            "        1 edit in 1 file, until DATE\n");
}

TEST_F(LogForms, StatusCountsAMovedFileOnce) {
  EXPECT_THAT(text({"status", ids[2]}), HasSubstr("1 edit in 1 file,"));
  repo.git({"mv", "a.txt", "c.txt"});
  EXPECT_THAT(text({"status", ids[2]}), HasSubstr("1 edit in 1 file,"));
}

TEST_F(LogForms, StatusCallsTheTreeCleanOnlyWhenItLookedAtAllOfIt) {
  EXPECT_EQ(text({"status", "--agent=nobody"}), "no change is selected\n");
  EXPECT_EQ(text({"status", "--", "docs"}), "no change is selected\n");
  repo.succeed({"commit"});
  EXPECT_EQ(text({"status"}), "no open edits, and nothing else to commit\n");
}

}  // namespace
}  // namespace hashline::testing
