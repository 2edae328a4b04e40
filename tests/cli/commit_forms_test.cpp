#include <cstdlib>

#include "turns_fixture.hpp"

// Committing and undoing by turn, and the messages of such commits.

namespace hashline::testing {
namespace {

class CommitForms : public Turns {
 protected:
  /// Without its trailers.
  std::string message_of(const std::string& commit) const {
    const std::string message = repo.git({"log", "-1", "--format=%B", commit});
    return message.substr(0, message.find("\n\nHashline-Edit:"));
  }
  std::string subjects() const { return repo.git({"log", "--format=%s", base + "..HEAD"}); }
  /// An editor that runs `script`, with the file as `$1`.
  void use_editor(const std::string& script) {
    repo.write_script(repo.outside("my editor"), script);
    repo.set_variable("GIT_EDITOR='" + repo.outside("my editor") + "'");
  }
  std::string newest() const { return listed().back(); }

  const std::string base = repo.head();
  const Words ids = two_turns();
};

TEST_F(CommitForms, ByTurnMakesOneCommitForEachTurnAlsoWhereTheyInterleave) {
  edit_in(other_session, "b.txt", {15}, "Tidy up");
  edit_in(second_turn, "b.txt", {25}, "Add a test");
  by_hand(8);
  repo.succeed({"commit", "--by-turn"});

  EXPECT_EQ(subjects(), "Tidy up\nAdd a test\nEdit a.txt, b.txt\n");
  EXPECT_EQ(repo.blob("HEAD~2:a.txt") + repo.blob("HEAD~2:b.txt"), with({3, 13}) + with({5}));
  EXPECT_EQ(repo.blob("HEAD~:a.txt") + repo.blob("HEAD~:b.txt"), with({3, 13, 25}) + with({5, 25}));
  EXPECT_EQ(repo.blob("HEAD:b.txt"), with({5, 15, 25}));
  EXPECT_EQ(repo.status(), " M a.txt\n");
  EXPECT_EQ(states(), Words(5, "committed"));
  EXPECT_EQ(repo.hashline({"replay", base + "..HEAD"}).status, 0);
}

TEST_F(CommitForms, ByTurnCommitsNothingWhenOneTurnCannotStandAlone) {
  by_hand(20, "b.txt");
  edit_in(other_session, "b.txt", {20});
  EXPECT_EQ(refusal({"commit", "--by-turn"}), "conflict");
}

TEST_F(CommitForms, AMadeMessageCoversAllItsEditsAndHasNoPrompt) {
  edit_in(second_turn, "b.txt", {25}, "Add a test");
  repo.succeed({"commit"});
  EXPECT_EQ(message_of("HEAD"), "Edit a.txt, b.txt\n\nFix the parser\n\nAdd a test");
}

TEST_F(CommitForms, OneEditsMessageIsNotTheSubjectForOthers) {
  repo.succeed({"commit", "--turn=t1"});
  EXPECT_EQ(message_of("HEAD"), "Edit a.txt, b.txt\n\nFix the parser");
}

TEST_F(CommitForms, TheEditorIsOfferedThePromptAndItsTextIsCommitted) {
  use_editor(R"(cp "$1" ../offered; printf 'Mine  \n\n# a comment\nBody\n' >"$1")");
  repo.succeed({"commit", "-e", "--turn=t1"});
  EXPECT_THAT(repo.read("../offered"), StartsWith("Make it parse\n\nFix the parser\n\n# "));
  EXPECT_EQ(message_of("HEAD"), "Mine\n\nBody");
  EXPECT_EQ(states(), (Words{"committed", "committed", "pending"}));
  EXPECT_EQ(repo.hashline({"replay", base + "..HEAD"}).status, 0);
}

TEST_F(CommitForms, TheEditorStartsFromAGivenMessageAndKnowsGitsCommentCharacter) {
  repo.git({"config", "core.commentChar", ";"});
  repo.succeed({"commit", "-e", "-m", "#12 is fixed"});
  EXPECT_EQ(message_of("HEAD"), "#12 is fixed");
}

TEST_F(CommitForms, AnEmptyMessageOrAFailingEditorCommitsAndStagesNothing) {
  for (const char* script : {R"(: >"$1")", R"(echo '# only this' >"$1")", "exit 1"}) {
    use_editor(script);
    EXPECT_EQ(refusal({"commit", "-e"}), "bad_request") << script;
  }
  EXPECT_EQ(states(), Words(3, "pending"));
}

TEST_F(CommitForms, AnEditorThatFailsForTheSecondTurnLeavesTheFirstCommitted) {
  use_editor(R"(grep -q 'Make it parse' "$1")");
  EXPECT_EQ(repo.hashline({"commit", "--by-turn", "-e"}).status, 2);
  EXPECT_EQ(subjects(), "Make it parse\n");
  EXPECT_EQ(states(), (Words{"committed", "committed", "pending"}));
  EXPECT_EQ(repo.status(), " M a.txt\n");
}

TEST_F(CommitForms, AMessageThatWasTypedOutlastsAHooksRefusal) {
  use_editor(R"(echo 'Typed with care' >"$1")");
  for (const std::string hook : {"commit-msg", "pre-commit"}) {
    repo.write_script(".git/hooks/" + hook, "exit 1");
    const Finished finished = repo.hashline({"commit", "-e"});
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.output, HasSubstr("note: your message is kept in"));
    EXPECT_THAT(repo.read(".git/COMMIT_EDITMSG"), StartsWith("Typed with care\n"));
  }
}

TEST_F(CommitForms, AnEmptyTurnOrSessionIsAUsageError) {
  change(20);
  EXPECT_EQ(refusal({"undo", "--turn", ""}), "usage");
  EXPECT_EQ(refusal({"undo", "--session", ""}), "usage");
}

TEST_F(CommitForms, AnEditThatIsMadeWhileTheEditorIsOpenIsLeftOut) {
  use_editor("echo late | git hashline write late.txt");
  repo.succeed({"commit", "-e"});
  EXPECT_EQ(repo.status(), "?? late.txt\n");
  EXPECT_EQ(state(newest()), "pending");
}

TEST_F(CommitForms, UndoTakesTheLastTurnAndDoesNotGoOnByItself) {
  edit_in(second_turn, "b.txt", {25});
  by_hand(8);
  repo.succeed({"undo", "--turn", "last"});
  EXPECT_EQ(repo.read("a.txt") + repo.read("b.txt"), with({3, 13}, {8}) + with({5}));
  EXPECT_EQ(refusal({"undo", "--turn", "last"}), "not_found");
}

TEST_F(CommitForms, UndoTakesTheLastSessionOfAnyoneOrOfOneAgent) {
  setenv("CLAUDE_CODE_SESSION_ID", "s2", 1);
  change(15, "b.txt");
  setenv("CLAUDE_CODE_SESSION_ID", "s3", 1);
  change(25, "b.txt");
  unsetenv("CLAUDE_CODE_SESSION_ID");

  repo.succeed({"undo", "--session", "last"});
  EXPECT_EQ(repo.read("b.txt"), with({5, 15}));
  repo.succeed({"undo", "--session", "last", "--agent", "codex"});
  EXPECT_EQ(repo.read("a.txt") + repo.read("b.txt"), with({}) + with({15}));
}

TEST_F(CommitForms, UndoOfASessionTakesItsCommittedEditsToo) {
  repo.succeed({"commit", "--turn=t1"});
  repo.succeed({"undo", "--session=s1"});
  EXPECT_EQ(repo.git({"diff", base}), "");
  repo.succeed({"commit"});
  EXPECT_EQ(repo.git({"diff", base, "HEAD"}), "");
}

TEST_F(CommitForms, UndoingAnUndoBringsTheEditBackWithItsMessage) {
  repo.succeed({"undo", ids[2]});
  repo.succeed({"undo", newest()});
  EXPECT_EQ(repo.read("a.txt"), with({3, 13, 25}));
  repo.succeed({"commit", "--turn=t2"});
  EXPECT_EQ(subjects(), "Add a test\n");
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({25}));
}

TEST_F(CommitForms, UndoingTheUndoOfASessionBringsAllItsLinesBack) {
  repo.succeed({"undo", "--session=last"});
  by_hand(8);
  repo.succeed({"undo", newest()});
  EXPECT_EQ(repo.read("a.txt"), with({3, 13, 25}, {8}));
  repo.succeed({"commit"});
  EXPECT_EQ(repo.blob("HEAD:a.txt") + repo.blob("HEAD:b.txt"), with({3, 13, 25}) + with({5}));
}

}  // namespace
}  // namespace hashline::testing
