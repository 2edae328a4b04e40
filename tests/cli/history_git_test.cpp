#include "history_fixture.hpp"

// What plain git commands do to edits.

namespace hashline::testing {
namespace {

/// Each test runs with and without a command of ours after each step.
class HistoryUnderGit : public History, public ::testing::WithParamInterface<bool> {
 protected:
  void expect_meanwhile(const std::string& edit, const std::string& expected) const {
    if (GetParam()) {
      EXPECT_EQ(state(edit), expected);
    }
  }
  void expect_commit_to_give(const std::string& text, const std::string& name = "a.txt") const {
    repo.succeed({"commit"});
    EXPECT_EQ(repo.blob("HEAD:" + name), text);
    EXPECT_EQ(listed({"--pending"}), Words{});
  }
  /// Leaves `main` with a commit of its own, and `upstream` with one that changes line 1 of `name`.
  void diverge(const std::string& name) const {
    repo.git({"switch", "-c", "upstream"});
    by_hand(1, name);
    repo.commit_all("Upstream");
    repo.git({"switch", "main"});
    by_hand(30, "b.txt");
    repo.commit_all("Ours");
  }
};

INSTANTIATE_TEST_SUITE_P(, HistoryUnderGit, ::testing::Bool(), [](const auto& instance) {
  return instance.param ? "watched" : "unwatched";
});

TEST_P(HistoryUnderGit, AStashedEditIsPendingAgainOncePopped) {
  const std::string edit = change(5);
  by_hand(25);
  repo.git({"stash"});
  expect_meanwhile(edit, "superseded");
  by_hand(15);
  repo.git({"commit", "-am", "Meanwhile"});
  expect_meanwhile(edit, "superseded");
  repo.git({"stash", "pop"});
  EXPECT_EQ(state(edit), "pending");
  expect_commit_to_give(with({5}, {15}));
}

TEST_P(HistoryUnderGit, APoppedEditJoinsOneThatWasMadeMeanwhile) {
  const std::string stashed = change_all({{"a.txt", {5}}, {"b.txt", {5}}});
  const std::string created = repo.apply(at("new.txt", "append", "new")).at("edit");
  repo.git({"stash", "--include-untracked"});
  expect_meanwhile(created, "superseded");
  const std::string later = change(25);
  repo.git({"add", "a.txt"});
  repo.git({"stash", "pop"});
  EXPECT_EQ(listed({"--pending"}), (Words{stashed, created, later}));
  expect_commit_to_give(with({5, 25}));
  EXPECT_EQ(repo.status(), "");
}

TEST_P(HistoryUnderGit, AnEditInADroppedStashStaysSuperseded) {
  const std::string edit = change(5);
  repo.git({"stash"});
  expect_meanwhile(edit, "superseded");
  repo.git({"stash", "drop"});
  by_hand(5);
  expect_meanwhile(edit, "superseded");
  EXPECT_EQ(refusal({"commit"}), "not_found");
}

TEST_P(HistoryUnderGit, AnEditSurvivesARebaseWithAutostash) {
  diverge("a.txt");
  const std::string edit = change(5);
  by_hand(25);
  repo.git({"rebase", "--autostash", "upstream", GetParam() ? "--exec=git hashline log" : "-q"});
  EXPECT_EQ(state(edit), "pending");
  expect_commit_to_give(with({5}, {1}));
}

TEST_P(HistoryUnderGit, AnEditSurvivesARebaseThatStopsAtAConflict) {
  diverge("b.txt");
  by_hand("b.txt", "line 1\n", "rival\n");
  repo.commit_all("Rival");
  const std::string edit = change(5);
  ASSERT_EQ(repo.run({"git", "rebase", "--autostash", "upstream"}).status, 1);
  if (GetParam()) {
    EXPECT_NE(state(edit), "superseded");
    repo.succeed({"status"});
  }
  repo.git({"rebase", "--skip"});
  EXPECT_EQ(state(edit), "pending");
  expect_commit_to_give(with({5}));
}

TEST_P(HistoryUnderGit, ACommitByPlainGitIsFoundAlsoAfterABranchSwitch) {
  repo.git({"switch", "-c", "topic"});
  const std::string edit = change(5);
  repo.git({"commit", "-am", "Topic"});
  const std::string commit = repo.head();
  expect_meanwhile(edit, "committed");
  repo.git({"switch", "main"});
  EXPECT_EQ(state(edit), "committed");
  EXPECT_EQ(logged(edit).at("commit"), commit);
  repo.write("a.txt", with({5}));
  EXPECT_EQ(refusal({"commit"}), "not_found");
}

TEST_P(HistoryUnderGit, APendingEditGoesAlongToAnotherBranch) {
  diverge("b.txt");
  const std::string edit = change(5);
  repo.git({"switch", "upstream"});
  expect_meanwhile(edit, "pending");
  repo.git({"switch", "--detach"});
  expect_commit_to_give(with({5}));
}

TEST_P(HistoryUnderGit, ASoftOrMixedResetReopensAnEdit) {
  const std::string edit = change(5);
  by_hand(25);
  for (const char* mode : {"--soft", "--mixed"}) {
    repo.git({"commit", "-am", "Both"});
    expect_meanwhile(edit, "committed");
    repo.git({"reset", mode, "HEAD^"});
    EXPECT_EQ(state(edit), "pending") << mode;
    EXPECT_EQ(logged(edit).at("commit"), nullptr);
  }
  expect_commit_to_give(with({5}));
  EXPECT_EQ(repo.read("a.txt"), with({5}, {25}));
}

TEST_P(HistoryUnderGit, AResetReopensOnlyTheEditsOfTheCommitsThatItLeaves) {
  change(5, "a.txt", {"--commit"});
  const std::string second = change(15, "a.txt", {"--commit"});
  const std::string third = change(25, "a.txt", {"--commit"});
  repo.git({"commit", "--amend", "-m", "Another message"});
  expect_meanwhile(third, "committed");
  repo.git({"reset", "HEAD~2"});
  EXPECT_EQ(listed({"--pending"}), (Words{second, third}));
  repo.succeed({"commit", third});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({5, 25}));
}

TEST_P(HistoryUnderGit, AHardResetLeavesAnEditCommitted) {
  const std::string edit = change(5);
  repo.git({"commit", "-am", "Work"});
  expect_meanwhile(edit, "committed");
  repo.git({"reset", "--hard", "HEAD^"});
  EXPECT_EQ(state(edit), "committed");
  repo.write("a.txt", with({5}));
  EXPECT_EQ(refusal({"commit"}), "not_found");
}

TEST_P(HistoryUnderGit, AnEditThatTheUserSplitsStaysOpenForTheHunksThatRemain) {
  const std::string edit = change_all({{"a.txt", {5, 15}}, {"b.txt", {5}}});
  by_hand(25);
  repo.git({"add", "-p"}, "y\nn\nn\nn\n");
  expect_meanwhile(edit, "pending");
  repo.git({"commit", "-m", "The first hunk"});
  ASSERT_EQ(repo.blob("HEAD:a.txt"), with({5}));
  expect_meanwhile(edit, "pending");
  EXPECT_THAT(repo.succeed({"show", "--pending"}), Not(HasSubstr("user 25")));
  expect_commit_to_give(with({5, 15}));
  EXPECT_EQ(repo.blob("HEAD:b.txt"), with({5}));
  EXPECT_EQ(logged(edit).at("commit"), repo.head());
}

TEST_P(HistoryUnderGit, AStagedEditIsPendingWhileTheIndexHoldsIt) {
  const std::string edit = change(5);
  repo.git({"add", "a.txt"});
  expect_meanwhile(edit, "pending");
  repo.git({"restore", "--source=HEAD", "a.txt"});
  EXPECT_EQ(state(edit), "pending");
  repo.git({"reset"});
  EXPECT_EQ(state(edit), "superseded");
}

TEST_P(HistoryUnderGit, AnEditFollowsItsFileThroughGitMv) {
  const std::string edit = change(5);
  by_hand(25);
  repo.git({"mv", "a.txt", "moved.txt"});
  expect_meanwhile(edit, "pending");
  repo.git({"commit", "-m", "Only the move"});
  EXPECT_EQ(status_of("moved.txt").at("pending"), Json(Words{edit}));
  expect_commit_to_give(with({5}), "moved.txt");
}

TEST_P(HistoryUnderGit, AnEditFollowsItsFileThroughMv) {
  const std::string edit = change(5);
  std::filesystem::rename(repo.path("a.txt"), repo.path("moved.txt"));
  expect_meanwhile(edit, "pending");
  repo.succeed({"undo", edit});
  EXPECT_EQ(repo.read("moved.txt"), with({}));
  EXPECT_FALSE(repo.exists("a.txt"));
}

TEST_P(HistoryUnderGit, AStagedEditInAFileThatASparseCheckoutLeavesOutIsCommitted) {
  const std::string edit = change(5, "a.txt", {"--stage"});
  repo.git({"update-index", "--refresh"});
  repo.git({"sparse-checkout", "set", "--no-cone", "/b.txt"});
  ASSERT_FALSE(repo.exists("a.txt"));
  expect_meanwhile(edit, "pending");
  expect_commit_to_give(with({5}));
  EXPECT_FALSE(repo.exists("a.txt"));
  EXPECT_EQ(repo.status(), "");
}

TEST_F(History, ACommandInAHookOfARebaseSupersedesNothing) {
  repo.git({"branch", "upstream"});
  repo.git({"commit", "--allow-empty", "-m", "Ours"});
  const std::string seen = repo.outside("seen");
  for (const std::string hook : {"pre-rebase", "post-checkout", "post-commit", "post-rewrite"}) {
    repo.write_script(".git/hooks/" + hook, "git hashline log --json >>" + seen);
  }
  const std::string edit = change(5);
  repo.git({"rebase", "--autostash", "--force-rebase", "upstream"});
  EXPECT_THAT(repo.read(seen), HasSubstr(edit));
  EXPECT_EQ(state(edit), "pending");
  repo.succeed({"commit"});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({5}));
}

TEST_F(History, AHookThatHidesUnstagedWorkWithoutAStashSupersedesNothing) {
  // As the pre-commit framework does.
  repo.write_script(".git/hooks/pre-commit",
                    formatted("set -e\ngit diff >{0}\ngit checkout -- .\ngit hashline status\n"
                              "git hashline hook pre-commit\ngit apply {0}",
                              repo.outside("hidden.patch")));
  const std::string staged = change(5, "a.txt", {"--stage"});
  const std::string unstaged = change_all({{"a.txt", {15}}, {"b.txt", {5}}});
  repo.git({"commit", "-m", "The staged one"});
  EXPECT_EQ(state(staged), "committed");
  EXPECT_EQ(state(unstaged), "pending");
}

}  // namespace
}  // namespace hashline::testing
