#include "hashline/edit/apply.hpp"
#include "hashline/text/strings.hpp"
#include "support/sandbox.hpp"

namespace hashline::testing {
namespace {

class Export : public ::testing::Test {
 protected:
  void SetUp() override {
    repo.write("a.txt", numbered_lines(30));
    repo.write("b.txt", "b\n");
    repo.commit_all();
    repo.git({"clone", "--quiet", ".", "../clone"});
  }
  /// Exports and commits the pending edits, and goes to a clone that has them only as
  /// `origin/main`.
  std::string hand_over() {
    std::string exported = repo.succeed({"export"});
    repo.succeed({"commit"});
    repo.enter("../clone");
    repo.git({"fetch", "--quiet"});
    return exported;
  }
  void three_edits() const {
    for (const int line : {5, 15, 25}) {
      repo.edit("a.txt", line, line, {"new " + std::to_string(line)},
                {"-m", "Line " + std::to_string(line)});
    }
  }
  Finished replay(const std::string& exported, Words options = {}) const {
    options.insert(options.begin(), {"replay", "--file", "-"});
    return repo.hashline(options, exported);
  }

  Sandbox repo;
};

TEST_F(Export, ThreeWayReplaysAgainAfterAResetButNeverTwice) {
  three_edits();
  const std::string exported = hand_over();
  ASSERT_EQ(replay(exported, {"--commit"}).status, 0);
  const std::string expected = "top\n" + repo.read("a.txt");
  repo.git({"reset", "--quiet", "--hard", "HEAD~3"});
  repo.write("a.txt", "top\n" + repo.read("a.txt"));
  EXPECT_EQ(replay(exported, {"--3way", "--apply"}).status, 0);
  EXPECT_EQ(replay(exported, {"--3way", "--apply"}).status, 1);
  EXPECT_EQ(repo.read("a.txt"), expected);
}

TEST_F(Export, AThousandEditsFromACrlfCheckoutBesideUncommittedWorkReplayExactly) {
  repo.git({"config", "core.autocrlf", "true"});
  repo.run({"rm", "a.txt"});
  repo.git({"checkout", "--quiet", "a.txt"});
  repo.write("a.txt", "the user's line\r\n" + repo.read("a.txt"));
  repo.succeed({"write", "made.txt"}, "1\r\n2\r\n3\r\n4\r\n5\r\n");
  Workspace workspace(Repository::discover(repo.directory()), {});
  Words headers{repo.view("a.txt").header, repo.view("made.txt").header};
  for (int number = 1; number < 1000; ++number) {
    std::string& header = headers[number % 2];
    const int line = 3 + number % 3;
    const Json request = number % 7 == 0
                             ? at(header, {{"append", line}}, "added")
                             : replace(header, line, line, {std::to_string(number * 10)});
    const Excerpt answer =
        apply_requests(workspace, decode_requests(request.dump()), {}).files.front().excerpt;
    header = header_line(answer.file.shown, Tag(answer.version->id()));
  }
  const std::string exported = hand_over();
  EXPECT_EQ(split(exported, '\n').size(), 1000U);
  EXPECT_THAT(exported, Not(::testing::AnyOf(HasSubstr("user"), HasSubstr("\\r"))));

  EXPECT_EQ(replay(exported, {"--expect", "origin/main"}).output,
            "1000 edits replayed, in 2 files; nothing was written\n");
  EXPECT_EQ(repo.status(), "");
  EXPECT_EQ(replay(exported, {"--stage"}).status, 0);
  EXPECT_EQ(repo.git({"write-tree"}), repo.git({"rev-parse", "origin/main^{tree}"}));

  repo.git({"-c", "core.autocrlf=true", "clone", "--quiet", "--config=core.autocrlf=true", ".",
            "../windows"});
  repo.enter("../windows");
  EXPECT_EQ(replay(exported, {"--stage"}).status, 0);
  EXPECT_EQ(repo.git({"write-tree"}), repo.git({"-C", "../clone", "write-tree"}));
}

TEST_F(Export, CarriesWhatLinesCannotSay) {
  repo.succeed({"write", "empty.txt"}, "");
  repo.succeed({"write", "caf\xE9.txt"}, "caf\xE9");
  repo.succeed({"write", "wide.txt"}, std::string("\xFF\xFEx\0\n\0", 6));
  repo.edit("wide.txt", 1, 1, {"é"});
  repo.succeed({"write", repo.view("b.txt").header}, "b");
  repo.succeed({"write", "¶\"x#ABCDEF\""}, "a name like a header\n");
  Json move = replace(repo.view("a.txt").header, 2, 3, {});
  move["move"] = "d/a.txt";
  EXPECT_EQ(repo.outcome({move, at("c.txt", "append", "c")}), "ok");
  EXPECT_EQ(repo.outcome({{"path", "c.txt"}, {"delete", true}}), "ok");
  const std::string exported = hand_over();
  EXPECT_EQ(replay(exported, {"--apply", "--expect=origin/main"}).status, 0);
  repo.git({"add", "--all"});
  EXPECT_EQ(repo.git({"write-tree"}), repo.git({"rev-parse", "origin/main^{tree}"}));
}

TEST_F(Export, LinesAreOrdinaryRequests) {
  three_edits();
  const std::string exported = hand_over();
  for (const std::string_view line : split(exported, '\n')) repo.succeed({"apply"}, line);
  EXPECT_EQ(repo.read("a.txt"), repo.blob("origin/main:a.txt"));
}

TEST_F(Export, ARangeOfCommitsReplaysAsOneCommitEach) {
  three_edits();
  repo.succeed({"commit", "--each"});
  repo.enter("../clone");
  repo.git({"fetch", "--quiet"});
  EXPECT_EQ(replay(repo.succeed({"export", "..origin/main"}), {"--commit"}).status, 0);
  EXPECT_EQ(repo.git({"log", "--format=%T %B"}),
            repo.git({"log", "--format=%T %B", "origin/main"}));
}

TEST_F(Export, AnEditThatNeedsUncommittedWorkIsRefusedByName) {
  repo.write("a.txt", "the user's line\n" + numbered_lines(30));
  const std::string tangled = repo.edit("a.txt", 1, 1, {"reworked"});
  const std::string apart = repo.edit("a.txt", 20, 20, {"apart"});
  const Finished finished = repo.hashline({"export"});
  EXPECT_EQ(finished.output, "");
  EXPECT_THAT(finished.errors, HasSubstr("edit " + tangled.substr(0, 8)));
  EXPECT_EQ(Json::parse(repo.succeed({"export", apart}))["edits"][0]["loc"]["range"]["pos"], 19);
}

TEST_F(Export, IsBasedOnHeadWhenALaterEditWasCommittedFirst) {
  repo.edit("a.txt", 20, 20, {"first"});
  repo.edit("a.txt", 2, 2, {"second", "edit"}, {"--commit"});
  repo.git({"-C", "../clone", "pull", "--quiet"});
  const std::string exported = hand_over();
  EXPECT_EQ(replay(exported, {"--expect=origin/main"}).status, 0);
}

TEST_F(Export, ADamagedFileIsRefusedAtItsLineWithNothingWritten) {
  three_edits();
  const std::string exported = hand_over();
  const std::vector<std::string_view> lines = split(exported, '\n');
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "the file holds no edit"},
      {exported.substr(0, exported.size() - 20), "line 3: the request ends"},
      {formatted("{}\n{}\n", lines[0], lines[1]), "line 3: the file ends after edit 2 of 3"},
      {formatted("{}\n{}\n", lines[0], lines[2]), "line 2: expected edit 2"},
      {replaced(exported, "new 15", "evil"), "line 2: the line was changed"},
      {replaced(exported, "a.txt", "../outside.txt"), "line 1: the line was changed"}};
  for (const auto& [input, cause] : cases) {
    const Finished finished = replay(input, {"--apply"});
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.errors, HasSubstr(cause));
    EXPECT_EQ(repo.status(), "");
  }
}

TEST_F(Export, AChangedBaseNeedsThreeWay) {
  three_edits();
  const std::string exported = hand_over();
  repo.write("a.txt", "top\n" + numbered_lines(30));
  repo.commit_all();
  repo.write("a.txt", "topmost\n" + repo.read("a.txt"));
  repo.commit_all();
  EXPECT_THAT(replay(exported, {"--apply"}).output,
              ::testing::AllOf(HasSubstr("(line 1 of -)"), HasSubstr("not the recorded base")));
  EXPECT_EQ(replay(exported, {"--3way", "--strict"}).status, 1);
  EXPECT_THAT(replay(exported, {"--3way", "--expect=origin/main"}).output, HasSubstr("  | -top\n"));
  EXPECT_EQ(replay(exported, {"--3way", "--commit"}).status, 0);
  EXPECT_EQ(repo.blob("HEAD:a.txt"), "topmost\ntop\n" + repo.blob("origin/main:a.txt"));
}

TEST_F(Export, ExecNamesTheFirstEditAfterWhichTheCommandFails) {
  three_edits();
  const std::string exported = hand_over();
  const Finished finished = replay(exported, {"--apply", "--exec", "! grep 'new 15' a.txt"});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.output,
              ::testing::AllOf(HasSubstr("Line 15 (line 2 of -)"), HasSubstr("  | new 15\n")));
  EXPECT_EQ(repo.status(), "");
  EXPECT_EQ(split(repo.git({"worktree", "list"}), '\n').size(), 1U);
  EXPECT_EQ(replay(exported, {"--exec", "git hashline read a.txt"}).status, 0);
}

}  // namespace

}  // namespace hashline::testing
