#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cstdlib>

#include "turns_fixture.hpp"

// What a person at a terminal sees and can do.

namespace hashline::testing {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;

/// `git hashline` with all three streams on a pseudo-terminal.
class Terminal {
 public:
  Terminal(const Sandbox& repo, const Words& arguments)
      : master_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
    if (!master_ || grantpt(master_.get()) != 0 || unlockpt(master_.get()) != 0) {
      throw system_failure("open", "a pseudo-terminal");
    }
    Words words{"sh", "-c", R"(exec <>"$0" >&0 2>&0; git hashline "$@"; echo "[exit $?]")",
                ptsname(master_.get())};
    words.insert(words.end(), arguments.begin(), arguments.end());
    // Reading fails while no one has the other side open.
    slave_ = Fd(open(ptsname(master_.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
    shell_.emplace(repo.start(words));
  }

  /// All that appears up to the next question, with it.
  std::string question() { return read_through("?]? "); }
  /// Types a line, and returns the next question.
  std::string answer(const std::string& line) {
    type(line + '\n');
    return question();
  }
  /// Types these keys, and returns the rest of the output. The command must exit with `status`.
  std::string finish(const std::string& keys = {}, int status = 0) {
    type(keys);
    std::string rest = read_through("[exit ");
    EXPECT_EQ(read_through("]"), formatted("{}]", status)) << rest;
    return rest.erase(rest.rfind("[exit "));
  }

 private:
  void type(const std::string& keys) const { ASSERT_TRUE(write_all(master_.get(), keys)); }

  std::string read_through(std::string_view end) {
    constexpr int kPatience = 30'000;
    std::string text;
    for (char byte = 0; !text.ends_with(end);) {
      pollfd wanted{master_.get(), POLLIN, 0};
      if (poll(&wanted, 1, kPatience) != 1 || read(master_.get(), &byte, 1) != 1) {
        throw std::runtime_error(formatted("no '{}' came after:\n{}", end, text));
      }
      if (byte != '\r') text += byte;
    }
    return text;
  }

  /// First, so that the terminal is hung up before the shell is waited for.
  std::optional<Process> shell_;
  Fd master_;
  Fd slave_;
};

class AtATerminal : public Turns {
 protected:
  AtATerminal() {
    for (const char* unset : {"TERM", "NO_COLOR", "LESS", "PAGER"}) repo.set_variable(unset);
  }

  const Words ids = two_turns();
};

TEST_F(AtATerminal, ReviewShowsEachTurnAndStagesOnlyWhatIsAccepted) {
  by_hand(8);
  Terminal review(repo, {"review"});
  EXPECT_THAT(review.question(),
              AllOf(StartsWith(formatted("# codex (gpt), session s1, turn t1: Make it parse\n"
                                         "edit {} (pending) Fix the parser\nedit {} (pending)\n"
                                         "diff --git a/a.txt b/a.txt\n",
                                         ids[0], ids[1])),
                    HasSubstr("-line 13\n+agent 13\n"), HasSubstr("-line 5\n+agent 5\n"),
                    Not(HasSubstr("+user 8")), Not(HasSubstr("agent 25")),
                    EndsWith("(1/2) Stage this turn [y,n,u,m,s,q,?]? ")));
  EXPECT_THAT(review.answer("y"),
              AllOf(HasSubstr("turn t2: Now test it\n"), HasSubstr("+agent 25\n"),
                    EndsWith("(2/2) Stage this edit [y,n,u,m,q,?]? ")));
  review.finish("n\n");

  EXPECT_EQ(repo.blob(":a.txt"), with({3, 13}));
  EXPECT_EQ(repo.blob(":b.txt"), with({5}));
  EXPECT_EQ(repo.read("a.txt"), with({3, 13, 25}, {8}));
  EXPECT_EQ(states(), Words(3, "pending"));
}

TEST_F(AtATerminal, ReviewUndoesATurnAndGivesAnotherToTheUser) {
  Terminal review(repo, {"review"});
  review.question();
  EXPECT_THAT(review.answer("u"), HasSubstr(formatted(" undoes {}, {}\n", ids[1], ids[0])));
  review.finish("m\n");

  EXPECT_EQ(repo.read("a.txt"), with({25}));
  EXPECT_EQ(repo.status(), " M a.txt\n");
  EXPECT_EQ(repo.succeed({"status"}), "Changed files:\n    a.txt  yours\n");
  EXPECT_EQ(refusal({"commit"}), "not_found");
}

TEST_F(AtATerminal, ReviewSplitsATurnIntoEditsAndAnEditIntoHunks) {
  Terminal review(repo, {"review"});
  review.question();
  EXPECT_THAT(review.answer("s"), AllOf(HasSubstr("+agent 13\n"), Not(HasSubstr("b.txt")),
                                        EndsWith("(1/3) Stage this edit [y,n,u,m,s,q,?]? ")));
  EXPECT_THAT(review.answer("s"), AllOf(HasSubstr("+agent 3\n"), Not(HasSubstr("agent 13")),
                                        EndsWith("(1/4) Stage this hunk [y,n,u,m,q,?]? ")));
  EXPECT_THAT(review.answer("u"), AllOf(HasSubstr("+agent 13\n"), HasSubstr("(2/4)")));
  EXPECT_THAT(review.answer("y"), AllOf(HasSubstr("+agent 5\n"), HasSubstr("(3/4)")));
  review.finish("q\n");

  EXPECT_EQ(repo.read("a.txt"), with({13, 25}));
  EXPECT_EQ(repo.blob(":a.txt"), with({13}));
  EXPECT_EQ(repo.blob(":b.txt"), with({}));
  repo.succeed({"commit"});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({13, 25}));
  EXPECT_EQ(repo.status(), "");
}

TEST_F(AtATerminal, AHunkThatIsMarkedAsMineIsNotCommittedWithItsEdit) {
  Terminal review(repo, {"review", ids[0]});
  review.question();
  review.answer("s");
  review.answer("m");
  review.finish("n\n");

  repo.succeed({"commit", ids[0]});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({13}));
  EXPECT_EQ(repo.read("a.txt"), with({3, 13, 25}));
}

TEST_F(AtATerminal, ReviewExplainsItsKeysAndAsksAgain) {
  Terminal review(repo, {"review", "--turn=last"});
  review.question();
  for (const char* keys : {"?", "x", "", "undo", "s"}) {
    EXPECT_THAT(review.answer(keys), AllOf(HasSubstr("\nm - mark it as mine"),
                                           EndsWith("(1/1) Stage this edit [y,n,u,m,q,?]? ")));
  }
  EXPECT_EQ(repo.git({"diff", "--cached"}), "");
  review.finish(" Y\n");
  EXPECT_EQ(repo.blob(":a.txt"), with({25}));
}

TEST_F(AtATerminal, QuittingOrEndingTheInputKeepsTheAnswersSoFar) {
  for (const char* keys : {"q\n", "\x04"}) {
    repo.git({"reset", "--quiet"});
    Terminal review(repo, {"review"});
    review.question();
    review.answer("s");
    review.answer("y");
    EXPECT_THAT(review.finish(keys), Not(HasSubstr("Stage this")));
    EXPECT_EQ(repo.status(), "MM a.txt\n M b.txt\n");
    EXPECT_EQ(repo.blob(":a.txt"), with({3, 13}));
  }
}

TEST_F(AtATerminal, ARefusalLeavesTheQuestionStanding) {
  repo.edit("a.txt", 25, 25, {"on top"});
  const std::string before = repo.read("a.txt");
  Terminal review(repo, {"review", ids[2]});
  review.question();
  EXPECT_THAT(review.answer("u"),
              AllOf(HasSubstr("a later edit builds on it"), HasSubstr("undo the later edits first"),
                    EndsWith("(1/1) Stage this edit [y,n,u,m,q,?]? ")));
  review.finish("y\n");
  EXPECT_EQ(repo.read("a.txt"), before);
  EXPECT_EQ(repo.blob(":a.txt"), with({25}));
}

TEST_F(AtATerminal, AnAgentCanWorkWhileReviewWaits) {
  Terminal review(repo, {"review"});
  review.question();
  repo.succeed({"commit", ids[2]});
  edit_in(first_turn, "b.txt", {20});
  EXPECT_THAT(review.finish("y\n"), Not(HasSubstr("Stage this")));
  EXPECT_EQ(repo.blob(":a.txt"), with({3, 13, 25}));
  EXPECT_EQ(repo.blob(":b.txt"), with({5}));
}

TEST_F(AtATerminal, ReviewSaysWhenThereIsNothingToAsk) {
  repo.succeed({"commit"});
  EXPECT_EQ(Terminal(repo, {"review"}).finish(), "no open edits\n");
}

TEST_F(AtATerminal, ReviewHasColoursUnlessGitsAreTurnedOff) {
  repo.set_variable("TERM=xterm");
  const auto screen = [&](const Words& arguments) {
    return Terminal(repo, arguments).finish("q\n");
  };
  EXPECT_THAT(screen({"review"}),
              AllOf(HasSubstr("\x1b[31m-line 3\x1b["), HasSubstr("\x1b[32m+agent 3\x1b["),
                    HasSubstr("\x1b[1m(1/2) Stage this turn")));
  EXPECT_THAT(screen({"review", "--color=never"}), Not(HasSubstr("\x1b")));
  for (const char* value : {"never", "false", "off", "no", "0"}) {
    repo.git({"config", "color.ui", value});
    EXPECT_THAT(screen({"review"}), Not(HasSubstr("\x1b"))) << value;
  }
}

TEST_F(AtATerminal, AnAgentsControlCharactersDoNotReachTheScreen) {
  const std::string id =
      repo.edit("b.txt", 20, 20, {"\x1b[2Jtext"}, {"--force", "-m", "\x1b[2Jmessage"});
  EXPECT_THAT(Terminal(repo, {"review", id}).finish("q\n"),
              AllOf(HasSubstr("[2Jtext"), HasSubstr("[2Jmessage"), Not(HasSubstr("\x1b"))));
}

TEST_F(AtATerminal, ABareUndoTakesAnyonesEditAndSaysWhose) {
  EXPECT_EQ(refusal({"undo"}), "not_found");
  EXPECT_THAT(Terminal(repo, {"undo"}).finish(),
              EndsWith(formatted(" undoes {}\nnote: that was an edit by 'codex'\n", ids[2])));
  EXPECT_EQ(repo.read("a.txt"), with({3, 13}));
}

TEST_F(AtATerminal, AnAgentWithATerminalStillUndoesOnlyItsOwn) {
  repo.set_variable("CLAUDE_CODE_SESSION_ID=s2");
  EXPECT_THAT(Terminal(repo, {"undo"}).finish("", 1), HasSubstr("'claude' has no edit to undo"));
  EXPECT_EQ(states(), Words(3, "pending"));
}

TEST_F(AtATerminal, LogGoesThroughGitsPagerInColour) {
  repo.set_variable("TERM=xterm");
  repo.git({"config", "core.pager", R"(sed "s/^/$LESS: /")"});
  EXPECT_THAT(Terminal(repo, {"log", "--oneline"}).finish(), HasSubstr("\nFRX: \x1b[33m" + ids[2]));
  EXPECT_THAT(Terminal(repo, {"show"}).finish(), HasSubstr("\nFRX: \x1b[32m+agent 25"));
  EXPECT_THAT(Terminal(repo, {"log", "--no-pager"}).finish(),
              AllOf(HasSubstr(ids[2]), Not(HasSubstr("FRX"))));
  EXPECT_THAT(repo.succeed({"log"}), Not(HasSubstr("FRX")));
}

TEST_F(AtATerminal, APagerMayQuitEarly) {
  repo.succeed({"write", "long.txt"}, numbered_lines(50'000));
  repo.set_variable("GIT_PAGER=head -n 1");
  EXPECT_THAT(Terminal(repo, {"log", "-p"}).finish(),
              ::testing::MatchesRegex("edit [0-9a-f]+ .pending.\n"));
}

}  // namespace
}  // namespace hashline::testing
