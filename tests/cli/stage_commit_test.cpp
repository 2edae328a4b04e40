#include "support/sandbox.hpp"

namespace hashline::testing {
namespace {

const std::string kBase = numbered_lines(30);

/// `kBase` with each of these lines changed.
std::string with(std::initializer_list<int> lines) {
  std::string text = kBase;
  for (const int line : lines) {
    text =
        replaced(text, "line " + std::to_string(line) + '\n', "new " + std::to_string(line) + '\n');
  }
  return text;
}

class Review : public ::testing::Test {
 protected:
  void SetUp() override {
    repo.write("a.txt", kBase);
    repo.write("b.txt", kBase);
    repo.commit_all();
    base = repo.head();
  }
  /// The user has line 2 staged and line 28 unstaged.
  void add_users_hunks() const {
    repo.write("a.txt", with({2}));
    repo.git({"add", "a.txt"});
    repo.write("a.txt", with({2, 28}));
  }
  std::string change(int line, const Words& options = {}, const std::string& name = "a.txt") const {
    return repo.edit(name, line, line, {"new " + std::to_string(line)}, options);
  }
  Json request(int line) const {
    return replace(repo.view("a.txt").header, line, line, {"new " + std::to_string(line)});
  }
  void expect_versions(const std::string& head, const std::string& index,
                       const std::string& worktree, const std::string& name = "a.txt") const {
    EXPECT_EQ(repo.blob("HEAD:" + name), head);
    EXPECT_EQ(repo.blob(":" + name), index);
    EXPECT_EQ(repo.read(name), worktree);
  }
  Words states(Words options = {}) const {
    options.insert(options.begin(), "log");
    const Json log = repo.json(options);
    Words all;
    for (const Json& edit : log["edits"]) all.insert(all.begin(), edit["state"]);
    return all;
  }
  std::string replay_status() const {
    return repo.json({"replay", "HEAD"})["commits"][0]["status"];
  }

  Sandbox repo;
  std::string base;
};

TEST_F(Review, CommitTakesTheEditAloneAndLeavesTheUsersHunksWhereTheyWere) {
  add_users_hunks();
  repo.write("b.txt", with({1}));
  repo.git({"add", "b.txt"});
  change(15, {"--commit"});
  expect_versions(with({15}), with({2, 15}), with({2, 15, 28}));
  expect_versions(kBase, with({1}), with({1}), "b.txt");
  EXPECT_EQ(repo.git({"log", "-1", "--format=%s"}), "Edit a.txt\n");
  EXPECT_EQ(replay_status(), "replayed");
}

TEST_F(Review, StageTakesTheEditAlone) {
  add_users_hunks();
  change(15, {"--stage"});
  change(27, {"--stage"});
  expect_versions(kBase, with({2, 15, 27}), with({2, 15, 27, 28}));
}

TEST_F(Review, AnEditOfTheUsersOwnLineCannotBeSeparated) {
  add_users_hunks();
  EXPECT_EQ(repo.outcome(replace(repo.view("a.txt").header, 28, 28, {"x"}), {"--stage"}),
            "conflict");
  EXPECT_EQ(repo.outcome(replace("a.txt", 2, 2, {"x"}), {"--commit"}), "conflict");
  EXPECT_EQ(repo.outcome({{"path", "a.txt"}, {"delete", true}}, {"--commit"}), "conflict");
  expect_versions(kBase, with({2}), with({2, 28}));
  EXPECT_EQ(states(), Words{});
}

TEST_F(Review, CachedWorksOnTheIndexAlone) {
  add_users_hunks();
  EXPECT_EQ(repo.outcome(request(15), {"--cached"}), "stale");
  change(15, {"--cached"});
  expect_versions(kBase, with({2, 15}), with({2, 28}));
  change(20);
  repo.succeed({"commit"});
  expect_versions(with({15, 20}), with({2, 15, 20}), with({2, 20, 28}));
  EXPECT_EQ(replay_status(), "replayed");
  change(16, {"--cached"});
  repo.succeed({"undo"});
  expect_versions(with({15, 20}), with({2, 15, 20}), with({2, 20, 28}));
}

TEST_F(Review, MovesCreationsDeletionsAndWritesCarryOnlyTheirOwnHunks) {
  add_users_hunks();
  Json move = request(15);
  move["move"] = "moved/a.txt";
  const Json deletion{{"path", repo.view("b.txt").header}, {"delete", true}};
  EXPECT_EQ(
      repo.outcome({move, deletion, at("c.txt", "append", "c")}, {"--commit", "-m", "Shuffle"}),
      "ok");
  expect_versions(with({15}), with({2, 15}), with({2, 15, 28}), "moved/a.txt");
  EXPECT_EQ(repo.git({"ls-tree", "-r", "--name-only", "HEAD"}), "c.txt\nmoved/a.txt\n");
  EXPECT_EQ(replay_status(), "replayed");
  repo.succeed({"write", "--commit", "moved/a.txt"}, with({2, 9, 15, 28}));
  expect_versions(with({9, 15}), with({2, 9, 15}), with({2, 9, 15, 28}), "moved/a.txt");
}

TEST_F(Review, IgnoredFilesAreWrittenButNeverStaged) {
  repo.write(".git/info/exclude", "*.env\n");
  EXPECT_THAT(
      repo.succeed({"apply", "--commit"}, Json{request(1), at("x.env", "append", "secret")}.dump()),
      HasSubstr("'x.env' is ignored"));
  repo.edit("x.env", 1, 1, {"other secret"});
  EXPECT_EQ(repo.json({"commit"})["code"], "not_found");
  EXPECT_EQ(repo.git({"ls-files"}), "a.txt\nb.txt\n");
  EXPECT_EQ(states(), (Words{"committed", "ignored"}));
}

TEST_F(Review, ConfigGivesTheDefaultAndFlagsOverrideIt) {
  repo.git({"config", "hashline.commit", "true"});
  change(1);
  change(5, {"--no-commit"});
  change(9, {"--stage"});
  expect_versions(with({1}), with({1, 9}), with({1, 5, 9}));
}

TEST_F(Review, TheMadeUpMessageNamesTheDefinition) {
  repo.succeed({"write", "--commit", "a.py"}, "class A:\n    def run(self):\n        pass\n");
  repo.edit("a.py", 3, 3, {"        return 1"}, {"--commit"});
  EXPECT_EQ(repo.git({"log", "-2", "--format=%s"}), "Edit run in a.py\nAdd a.py\n");
}

TEST_F(Review, UndoTwoAndCommitTheRestOneByOne) {
  add_users_hunks();
  change(5, {"-m", "First"});
  const std::string second = change(6);
  change(7, {"-m", "Third"});
  const std::string fourth = change(10, {}, "b.txt");
  repo.edit("a.txt", 7, 7, {"newer 7"}, {"-m", "Fifth"});
  repo.succeed({"undo", second.substr(0, 6)});
  repo.succeed({"undo", fourth});
  EXPECT_EQ(states(),
            (Words{"pending", "undone", "pending", "undone", "pending", "undone", "undone"}));
  repo.succeed({"commit", "--each"});
  EXPECT_EQ(repo.git({"log", "--format=%s", base + ".."}), "Fifth\nThird\nFirst\n");
  const auto newer = [](const std::string& text) { return replaced(text, "new 7", "newer 7"); };
  expect_versions(newer(with({5, 7})), newer(with({2, 5, 7})), newer(with({2, 5, 7, 28})));
  EXPECT_EQ(states({"--committed"}).size(), 3U);
  EXPECT_EQ(repo.hashline({"replay", "--strict", base + ".."}).status, 0);
}

TEST_F(Review, EditsCanBeStagedAndCommittedOutOfOrder) {
  repo.view("a.txt");
  const std::string first = repo.apply(at("a.txt", "append", Words{"", "}"}))["edit"];
  const std::string second = repo.apply(at("a.txt", "append", Words{"x", ""}))["edit"];
  const std::string third = change(3);
  repo.succeed({"stage", third});
  repo.succeed({"commit", second});
  expect_versions(kBase + "x\n\n", with({3}) + "x\n\n", with({3}) + "\n}\nx\n\n");
  EXPECT_EQ(repo.json({"commit", second})["code"], "conflict");
  repo.succeed({"commit", first, third});
  EXPECT_EQ(repo.status(), "");
}

TEST_F(Review, AnEditThatBuildsOnAnotherIsNotCommittedWithoutIt) {
  change(5);
  const std::string second = repo.edit("a.txt", 5, 5, {"newer"});
  EXPECT_THAT(repo.hashline({"commit", second}).errors,
              HasSubstr("edit " + second.substr(0, 8) + " to 'a.txt' overlaps other changes"));
  EXPECT_EQ(repo.head(), base);
}

TEST_F(Review, ADiscardedEditNeverComesBack) {
  change(5);
  repo.edit("a.txt", 10, 12, {});
  repo.git({"restore", "a.txt"});
  repo.write("a.txt", with({13}));
  change(20);
  repo.succeed({"commit"});
  expect_versions(with({20}), with({20}), with({13, 20}));
  EXPECT_EQ(states(), (Words{"superseded", "superseded", "committed"}));
}

TEST_F(Review, EditsThatLeadBackToTheStartAreNeitherPendingNorCommitted) {
  change(1, {"--commit"});
  change(5);
  repo.edit("a.txt", 5, 5, {"line 5"});
  EXPECT_EQ(states(), (Words{"committed", "superseded", "superseded"}));
}

TEST_F(Review, AStashedEditWaitsForItsPop) {
  change(5);
  repo.git({"stash", "--quiet"});
  change(20);
  repo.succeed({"commit"});
  expect_versions(with({20}), with({20}), with({20}));
  repo.git({"stash", "pop", "--quiet"});
  repo.succeed({"commit"});
  expect_versions(with({5, 20}), with({5, 20}), with({5, 20}));
}

TEST_F(Review, ABranchSwitchBringsNothingAlong) {
  repo.git({"switch", "--quiet", "-c", "other"});
  change(5, {"--commit"});
  repo.git({"switch", "--quiet", "main"});
  change(20);
  repo.succeed({"commit"});
  expect_versions(with({20}), with({20}), with({20}));
}

TEST_F(Review, WholeTakesAReworkedEdit) {
  change(5);
  change(20, {}, "b.txt");
  repo.write("a.txt", replaced(with({5}), "new 5", "NEW 5"));
  repo.write("untouched.txt", "x\n");
  EXPECT_THAT(repo.succeed({"commit"}), HasSubstr("to 'a.txt' was left out"));
  EXPECT_EQ(repo.status(), " M a.txt\n?? untouched.txt\n");
  repo.succeed({"commit", "--whole", "-m", "Formatted"});
  EXPECT_EQ(repo.status(), "?? untouched.txt\n");
  EXPECT_EQ(replay_status(), "partial");
}

TEST_F(Review, AFormatterThatChangesAllAroundAnEditDoesNotBlockIt) {
  add_users_hunks();
  ASSERT_EQ(repo.outcome(at(repo.view("a.txt").header, {{"append", 10}}, "inserted")), "ok");
  repo.run({"sed", "-i", "s/^line/LINE/", "a.txt"});
  repo.succeed({"commit"});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), replaced(kBase, "line 11", "inserted\nline 11"));
  EXPECT_EQ(repo.blob(":a.txt"), replaced(with({2}), "line 11", "inserted\nline 11"));
}

TEST_F(Review, WholeLeavesFilesWhoseEditsAreGone) {
  change(5);
  repo.git({"restore", "a.txt"});
  change(9, {"--commit"});
  repo.write("a.txt", replaced(kBase, "line 9", "by hand"));
  repo.commit_all();
  repo.write("a.txt", repo.read("a.txt") + "the user's line\n");
  change(3, {}, "b.txt");
  repo.git({"rm", "--force", "b.txt"});
  EXPECT_EQ(repo.json({"commit", "--whole"})["code"], "not_found");
}

TEST_F(Review, AFileCanGiveWayToAFolderAndANewScriptKeepsItsMode) {
  ASSERT_EQ(repo.outcome({{"path", repo.view("b.txt").header}, {"delete", true}}), "ok");
  repo.succeed({"write", "b.txt/run"}, "true\n");
  repo.run({"chmod", "+x", "b.txt/run"});
  repo.succeed({"commit"});
  EXPECT_EQ(repo.status(), "");
}

TEST_F(Review, UndoBringsAPrivateFileBackPrivate) {
  repo.run({"chmod", "600", "a.txt"});
  ASSERT_EQ(repo.outcome({{"path", repo.view("a.txt").header}, {"delete", true}}), "ok");
  repo.succeed({"undo"});
  EXPECT_EQ(repo.run({"stat", "-c%a", "a.txt"}).output, "600\n");
}

TEST_F(Review, UndoNamesTheWayPastADiscardedEdit) {
  const std::string first = change(5);
  change(5, {}, "b.txt");
  repo.git({"restore", "b.txt"});
  EXPECT_THAT(repo.hashline({"undo"}).errors, HasSubstr("name that one: " + first.substr(0, 8)));
}

TEST_F(Review, AStagedEditThatALaterOneReversesIsNeverCommitted) {
  for (const Words& command : {Words{"commit"}, Words{"commit", "--each"}}) {
    repo.git({"reset", "--quiet", "--hard", base});
    change(5, {"--stage"});
    repo.succeed({"write", "--stage", "secret.txt"}, "secret\n");
    repo.edit("a.txt", 5, 5, {"line 5"});
    ASSERT_EQ(repo.outcome({{"path", "secret.txt"}, {"delete", true}}), "ok");
    change(20);
    EXPECT_THAT(repo.succeed({"export"}), Not(HasSubstr("secret")));
    repo.succeed(command);
    expect_versions(with({20}), with({20}), with({20}));
    EXPECT_EQ(repo.status(), "");
    EXPECT_THAT(repo.git({"log", "-p"}),
                Not(::testing::AnyOf(HasSubstr("secret"), HasSubstr("new 5"))));
  }
  change(6, {"--stage"});
  repo.edit("a.txt", 6, 6, {"line 6"});
  EXPECT_THAT(repo.succeed({"commit"}), HasSubstr("nothing to commit"));
  EXPECT_EQ(repo.status(), "");
}

TEST_F(Review, EachFollowsAFileThroughItsMoves) {
  repo.succeed({"write", "1"}, "x\n");
  for (const int name : {1, 2, 3}) {
    ASSERT_EQ(repo.outcome({{"path", std::to_string(name)}, {"move", std::to_string(name + 1)}}),
              "ok");
  }
  repo.succeed({"commit", "--each"});
  EXPECT_EQ(repo.git({"log", "--format=%s", base + ".."}),
            "Move 3 to 4\nMove 2 to 3\nMove 1 to 2\nAdd 1\n");
}

TEST_F(Review, UndoWalksBackThisAgentsEditsAndUnstages) {
  add_users_hunks();
  change(5, {"--stage"});
  repo.edit("a.txt", 5, 5, {"newer", "lines"});
  change(1, {"--agent=other"});
  repo.succeed({"undo"});
  expect_versions(kBase, with({2, 5}), with({1, 2, 5, 28}));
  repo.succeed({"undo"});
  expect_versions(kBase, with({2}), with({1, 2, 28}));
  EXPECT_EQ(repo.json({"undo"})["code"], "not_found");
  EXPECT_EQ(states({"--pending"}).size(), 1U);
}

TEST_F(Review, UndoRefusesWhatLaterChangesOverlap) {
  const std::string first = change(5);
  repo.edit("a.txt", 5, 5, {"newer"});
  EXPECT_EQ(repo.json({"undo", first})["code"], "conflict");
  repo.write("a.txt", replaced(kBase, "line 5", "by hand"));
  EXPECT_EQ(repo.json({"undo"})["code"], "conflict");
  EXPECT_EQ(repo.read("a.txt"), replaced(kBase, "line 5", "by hand"));
}

TEST_F(Review, UndoOfACommittedEditIsPendingAndAnUndoCanBeUndone) {
  const std::string edit = change(5, {"--commit"});
  const std::string undo = repo.json({"undo"})["edit"];
  EXPECT_EQ(states(), (Words{"committed", "pending"}));
  EXPECT_EQ(repo.json({"undo", edit})["code"], "conflict");
  repo.succeed({"commit"});
  expect_versions(kBase, kBase, kBase);
  repo.succeed({"undo", "--commit", undo});
  expect_versions(with({5}), with({5}), with({5}));
}

TEST_F(Review, TheCommitOfAnUndoSaysWhatItUndoes) {
  repo.succeed({"write", "--commit", "c.txt"}, "c\n");
  repo.edit("a.txt", 5, 5, {"new 5"}, {"--commit", "-m", "Renew five"});
  repo.succeed({"undo", "--commit"});
  repo.succeed({"undo", "--commit"});
  EXPECT_EQ(repo.git({"log", "-2", "--format=%s"}), "Undo \"Add c.txt\"\nUndo \"Renew five\"\n");
}

TEST_F(Review, UndoRestoresDeletedMovedAndCreatedFiles) {
  repo.write_script("run.sh", "x\r");
  repo.commit_all();
  EXPECT_EQ(repo.outcome({Json{{"path", repo.view("run.sh").header}, {"delete", true}},
                          Json{{"path", repo.view("a.txt").header}, {"move", "d/a.txt"}},
                          at("e/c.txt", "append", "c")},
                         {"--stage"}),
            "ok");
  repo.succeed({"undo"});
  EXPECT_EQ(repo.status(), "");
  EXPECT_FALSE(repo.exists("d") || repo.exists("e"));
  repo.succeed({"write", "c.txt"}, "c\n");
  repo.write("c.txt", "c\nthe user's line\n");
  EXPECT_EQ(repo.json({"undo"})["code"], "conflict");
}

TEST_F(Review, LogAndShowFeelLikeGit) {
  add_users_hunks();
  const std::string first = change(15, {"--agent=ann", "-m", "Why"});
  change(10, {"--stage"}, "b.txt");
  EXPECT_THAT(repo.succeed({"log", "--agent=ann"}),
              ::testing::MatchesRegex(
                  "edit " + first.substr(0, 8) +
                  " \\(pending\\)\nAgent: ann\nDate: .*\n\n    Why\n\n a.txt \\| \\+1 -1\n"));
  EXPECT_THAT(repo.succeed({"log", "-p", "b.txt"}),
              ::testing::AllOf(HasSubstr("(pending, staged)"),
                               HasSubstr("@@ -7,7 +7,7 @@\n line 7\n"), Not(HasSubstr("a.txt"))));
  EXPECT_THAT(repo.succeed({"show", "--color=always", first}),
              HasSubstr("\x1b[31m-line 15\x1b[m\n\x1b[32m+new 15\x1b[m\n"));
  EXPECT_EQ(repo.json({"log", "-n1"})["edits"].size(), 1U);

  const std::string diff = repo.succeed({"show", "--pending"});
  repo.git({"reset", "--quiet", "--hard"});
  repo.git({"apply"}, diff);
  EXPECT_EQ(repo.read("a.txt") + repo.read("b.txt"), with({15}) + with({10}));
}

TEST_F(Review, LogUsesThePagerAndColourOnATerminal) {
  change(5);
  repo.set_variable("GIT_PAGER=sed s/^/paged:/");
  repo.set_variable("TERM=xterm");
  EXPECT_THAT(repo.run({"script", "-qec", "git hashline log -p", "/dev/null"}).output,
              HasSubstr("paged:\x1b[32m+new 5"));
}

TEST_F(Review, AnOperationInProgressRefusesTheCommitBeforeAnythingIsWritten) {
  repo.git({"switch", "--quiet", "-c", "other"});
  repo.write("b.txt", "theirs\n");
  repo.commit_all();
  repo.git({"switch", "--quiet", "main"});
  repo.write("b.txt", "ours\n");
  repo.commit_all();
  for (const std::string operation : {"merge", "cherry-pick"}) {
    ASSERT_EQ(repo.run({"git", operation, "other"}).status, 1);
    const std::string status = repo.status();
    EXPECT_THAT(repo.hashline({"apply", "--commit"}, request(5).dump()).errors,
                HasSubstr("a " + operation + " is in progress"));
    EXPECT_THAT(
        repo.hashline({"apply", "--stage"}, replace(repo.view("b.txt").header, 1, 1, {}).dump())
            .errors,
        HasSubstr("'b.txt' has unresolved conflicts"));
    EXPECT_EQ(repo.status(), status);
    repo.git({operation, "--abort"});
  }
}

TEST_F(Review, AHeldIndexLockIsBusy) {
  repo.write(".git/index.lock", "");
  EXPECT_EQ(repo.outcome(request(5), {"--commit"}), "busy");
  EXPECT_TRUE(repo.exists(".git/index.lock"));
  expect_versions(kBase, kBase, kBase);
}

TEST_F(Review, AFailingHookLeavesTheEditForALaterCommit) {
  add_users_hunks();
  repo.write_script(".git/hooks/pre-commit", "echo lint says no; exit 1");
  const Finished finished = repo.hashline({"apply", "--commit", "-m", "Kept"}, request(15).dump());
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.errors, HasSubstr("lint says no"));
  expect_versions(kBase, with({2}), with({2, 15, 28}));
  repo.write_script(".git/hooks/pre-commit", "true");
  repo.succeed({"commit"});
  expect_versions(with({15}), with({2, 15}), with({2, 15, 28}));
  EXPECT_EQ(repo.git({"log", "-1", "--format=%s"}), "Kept\n");
}

TEST_F(Review, AHookThatPullsInTheUsersWorkStopsTheCommit) {
  add_users_hunks();
  repo.write_script(".git/hooks/pre-commit", "git add -u");
  for (const std::string name : {"a.txt", "b.txt"}) {
    const Finished finished = repo.hashline(
        {"apply", "--commit"}, replace(repo.view(name).header, 15, 15, {"new 15"}).dump());
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.errors, HasSubstr("a hook added changes to 'a.txt'"));
  }
  expect_versions(kBase, with({2}), with({2, 15, 28}));
  expect_versions(kBase, kBase, with({15}), "b.txt");
}

TEST_F(Review, TrailersTellWhatAReformattingHookCommitted) {
  repo.write_script(
      ".git/hooks/pre-commit",
      "sed -i 's/line 20/new 20/' a.txt; echo made >generated; git add a.txt generated");
  change(15, {"--commit"});
  expect_versions(with({15, 20}), with({15, 20}), with({15, 20}));
  EXPECT_EQ(repo.status(), "");
  EXPECT_THAT(repo.git({"log", "-1", "--format=%(trailers:unfold)"}),
              HasSubstr("other-changes; lines=15+1;"));
  EXPECT_EQ(replay_status(), "partial");
}

TEST_F(Review, AHookCanCallTheTool) {
  repo.write_script(".git/hooks/pre-commit",
                    "git hashline verify && git hashline read b.txt >/dev/null && echo x | git "
                    "hashline write b.txt >/dev/null || exit 1\n"
                    "echo y | git hashline write --commit c.txt; true");
  EXPECT_THAT(repo.succeed({"apply", "--commit"}, request(5).dump()),
              HasSubstr("hook: error: nothing was written: a hook cannot commit"));
  EXPECT_EQ(repo.status(), " M b.txt\n");
}

TEST_F(Review, ARacingCommitIsNeverReverted) {
  const std::string race =
      "unset GIT_INDEX_FILE; rm \"$0\"; echo raced >b.txt; git commit --quiet --no-verify -m Race ";
  for (const std::string hook : {"pre-commit", "commit-msg"}) {
    for (const std::string paths : {"b.txt", "-a"}) {
      repo.git({"reset", "--quiet", "--hard", base});
      repo.write_script(".git/hooks/" + hook, race + paths);
      EXPECT_EQ(repo.hashline({"apply", "--commit"}, request(5).dump()).status, 2) << hook << paths;
      EXPECT_EQ(repo.git({"log", "--format=%s", base + ".."}), "Race\n");
      expect_versions(paths == "-a" ? with({5}) : kBase, paths == "-a" ? with({5}) : kBase,
                      with({5}));
      expect_versions("raced\n", "raced\n", "raced\n", "b.txt");
    }
  }
}

}  // namespace

}  // namespace hashline::testing
