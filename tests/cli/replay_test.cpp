#include <chrono>
#include <thread>

#include "hashline/os/lock.hpp"
#include "hashline/text/strings.hpp"
#include "support/sandbox.hpp"

namespace hashline::testing {
namespace {

using ::testing::AnyOf;

const std::string kBase = numbered_lines(40);

class Recorded : public ::testing::Test {
 protected:
  void SetUp() override {
    repo.write("a.txt", kBase);
    repo.write("b.txt", kBase);
    repo.commit_all();
    repo.git({"branch", "base"});
    repo.git({"switch", "--quiet", "-c", "work"});
    repo.write_script(".git/hooks/pre-commit", "exec git-hashline hook pre-commit");
    repo.write_script(".git/hooks/commit-msg", "exec git-hashline hook commit-msg \"$1\"");
  }
  void change(int line, const Words& options = {"--commit"},
              const std::string& name = "a.txt") const {
    repo.edit(name, line, line, {"new " + std::to_string(line)}, options);
  }
  void by_hand(const std::string& old_text, const std::string& new_text,
               const std::string& name = "a.txt") const {
    repo.write(name, replaced(repo.read(name), old_text, new_text));
  }
  void move_base(const std::string& old_text = "line 1\n",
                 const std::string& new_text = "top\nline 1\n") const {
    repo.git({"switch", "--quiet", "base"});
    by_hand(old_text, new_text);
    repo.commit_all("Upstream");
    repo.git({"switch", "--quiet", "work"});
  }
  Words statuses(const std::string& range = "base..") const {
    const Json report = repo.json({"replay", range});
    Words all;
    for (const Json& commit : report.at("commits")) all.push_back(commit["status"]);
    return all;
  }
  void rebase_with(const std::string& second_action) const {
    repo.git({"-c", "sequence.editor=sed -i 2s/^pick/" + second_action + "/", "rebase", "--quiet",
              "-i", "base"});
  }
  void repair() const {
    repo.git({"rebase", "--quiet", "--exec", "git hashline commit --amend", "base"});
  }

  Sandbox repo;
};

TEST_F(Recorded, EveryWayToCommitReplaysInAnOrdinaryClone) {
  repo.write(".git/info/attributes", "*.crlf text eol=crlf\n*.rot filter=rot\n");
  repo.git({"config", "filter.rot.clean", "tr a-z n-za-m"});
  repo.git({"config", "filter.rot.smudge", "tr a-z n-za-m"});
  const Words names{
      "with space.txt",           "new\nline.txt", "ünï;%.txt", "w.crlf", "s.rot", ":(top)*.txt",
      "-" + std::string(150, 'x')};
  int round = 0;
  for (const Words& how : {Words{}, Words{"commit"}, Words{"commit", "-a"}, Words{"commit", "."}}) {
    const auto commit = [&] {
      if (how.empty()) return static_cast<void>(repo.succeed({"commit"}));
      repo.git({"add", how.size() == 1 ? "--all" : "--intent-to-add", "."});
      Words words = how;
      words.insert(words.end(), {"--quiet", "-m", "Work"});
      repo.git(words);
    };
    const std::string folder = "d" + std::to_string(++round) + '/';
    const std::string moved = folder + "to/";
    for (const std::string& name : names) {
      repo.succeed({"write", folder + name}, name.ends_with("crlf") ? "a\r\nb\r\n" : "a\nb\n");
    }
    commit();
    for (const std::string& name : names) repo.edit(folder + name, 2, 2, {"c", "d"});
    commit();
    for (const std::string& name : names) {
      ASSERT_EQ(repo.outcome({{"path", repo.view(folder + name).header}, {"move", moved + name}}),
                "ok");
    }
    commit();
    for (const std::string& name : names) {
      ASSERT_EQ(repo.outcome({{"path", repo.view(moved + name).header}, {"delete", true}}), "ok");
    }
    commit();
  }
  const std::string messages = repo.git({"log", "--format=%b"});
  for (const std::string_view line : split(messages, '\n')) EXPECT_LE(line.size(), 72U) << line;
  repo.git({"init", "--quiet", "--bare", "../remote.git"});
  repo.git({"push", "--quiet", "../remote.git", "base", "work"});
  repo.git({"clone", "--quiet", "--branch=work", "../remote.git", "../clone"});
  repo.enter("../clone");
  EXPECT_EQ(statuses("origin/base.."), Words(16, "replayed"));
  EXPECT_EQ(repo.status(), "");
  EXPECT_FALSE(repo.exists(".git/hashline"));
}

TEST_F(Recorded, RewritingHistoryKeepsTheRecord) {
  change(10);
  change(20);
  change(21, {"--commit"}, "b.txt");
  repo.git({"branch", "original"});
  rebase_with("squash");
  EXPECT_EQ(statuses(), (Words{"replayed", "replayed"}));

  move_base();
  repo.git({"rebase", "--quiet", "base"});
  EXPECT_EQ(statuses(), (Words{"rewritten", "replayed"}));
  EXPECT_EQ(repo.hashline({"replay", "--strict", "base.."}).status, 1);

  repo.git({"reset", "--quiet", "--hard", "base"});
  repo.git({"cherry-pick", "-x", "original~1"});
  EXPECT_EQ(statuses(), Words{"rewritten"});

  for (const auto& [onto, status] : {std::pair{"base", "rewritten"}, {"base~1", "replayed"}}) {
    repo.git({"reset", "--quiet", "--hard", onto});
    repo.git({"merge", "--quiet", "--squash", "original"});
    repo.git({"commit", "--quiet", "--no-edit"});
    EXPECT_EQ(statuses("HEAD"), Words{status});
  }
}

TEST_F(Recorded, ASquashMayMoveAFileAwayAndMakeItAnew) {
  change(10);
  ASSERT_EQ(repo.outcome({{"path", "a.txt"}, {"move", "moved.txt"}}, {"--commit"}), "ok");
  repo.succeed({"write", "--commit", "a.txt"}, "1\n2\n");
  repo.git({"switch", "--quiet", "--detach", "base"});
  repo.git({"merge", "--quiet", "--squash", "work"});
  repo.git({"commit", "--quiet", "--no-edit"});
  EXPECT_EQ(statuses(), Words{"rewritten"});
  repo.write("a.txt", "2\n1\n");
  repo.git({"commit", "--quiet", "-a", "--amend", "--no-edit"});
  EXPECT_EQ(statuses(), Words{"mismatch"});
}

TEST_F(Recorded, EachHunkOfAnEditCanBeCommittedOnItsOwn) {
  const std::string header = repo.view("a.txt").header;
  ASSERT_EQ(repo.outcome({replace(header, 2, 2, {"first"}), replace(header, 30, 30, {"second"})}),
            "ok");
  repo.git({"add", "--patch"}, "n\ny\n");
  EXPECT_EQ(repo.succeed({"verify", "--strict"}), "");
  repo.git({"commit", "--quiet", "-m", "Half"});
  repo.succeed({"commit"});
  EXPECT_EQ(statuses(), (Words{"replayed", "replayed"}));
}

TEST_F(Recorded, ARenamedFileIsFollowedByItsDigest) {
  change(10);
  repo.git({"switch", "--quiet", "base"});
  repo.git({"mv", "a.txt", "renamed.txt"});
  repo.commit_all();
  repo.git({"rebase", "--quiet", "base", "work"});
  EXPECT_EQ(statuses(), Words{"rewritten"});
}

TEST_F(Recorded, AnAmendWithMoreRecordedEditsChains) {
  change(10);
  change(20, {});
  repo.git({"commit", "--quiet", "-a", "--amend", "--no-edit"});
  EXPECT_EQ(statuses(), Words{"replayed"});
}

TEST_F(Recorded, AHandChangeInALaterAmendIsAMismatch) {
  change(10);
  const std::string recorded = repo.head();
  move_base();
  const std::vector<std::pair<std::string, std::string>> tamperings{
      {"new 10", "NEW 10"}, {"line 30", "altered"}, {"line 30\n", "line 30\nadded\n"},
      {"line 30\n", ""},    {"new 10", "line 10"},  {"line 30\nline 31", "line 31\nline 30"}};
  for (const auto& [old_text, new_text] : tamperings) {
    repo.git({"reset", "--quiet", "--hard", recorded});
    by_hand(old_text, new_text);
    repo.git({"commit", "--quiet", "-a", "--amend", "--no-edit", "--allow-empty"});
    EXPECT_EQ(statuses(), Words{"mismatch"}) << new_text;
    if (new_text.starts_with("line 31")) continue;  // Places are not proven on another base.
    repo.git({"rebase", "--quiet", "base"});
    EXPECT_EQ(statuses(), Words{"mismatch"}) << new_text;
  }
}

TEST_F(Recorded, AMismatchShowsItsLinesAndNamesTheRepair) {
  change(10);
  by_hand("line 30", "by hand");
  repo.git({"commit", "--quiet", "-a", "--amend", "--no-edit"});
  repo.set_variable("GITHUB_STEP_SUMMARY=" + repo.outside("summary.md"));
  const Finished finished =
      repo.hashline({"replay", "--github", "--junit", repo.outside("junit.xml"), "base.."});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.output, ::testing::AllOf(StartsWith("::error file=a.txt,line=30,title="),
                                                HasSubstr("  | +by hand\n"),
                                                HasSubstr("git hashline commit --amend")));
  EXPECT_THAT(repo.read(repo.outside("junit.xml")), HasSubstr(R"(tests="1" failures="1")"));
  EXPECT_THAT(repo.read(repo.outside("summary.md")), HasSubstr("+by hand"));
}

TEST_F(Recorded, OtherChangesArePartialAndNoRecordIsUnrecorded) {
  change(10, {});
  repo.write("extra.txt", "x\n");
  repo.commit_all();
  change(20, {});
  by_hand("line 30", "by hand");
  repo.commit_all();
  by_hand("line 35", "by hand");
  repo.commit_all();
  EXPECT_EQ(statuses(), (Words{"partial", "partial", "unrecorded"}));
  EXPECT_THAT(repo.succeed({"replay", "base.."}), HasSubstr("extra.txt: changed with no record"));
}

TEST_F(Recorded, AGarbledOrFalseTrailerIsAMismatch) {
  change(10);
  const std::string message = repo.git({"log", "-1", "--format=%B"});
  for (const auto& [old_text, new_text] : {std::pair{"blobs=", "blobs=z"},
                                           {"v1", "v9"},
                                           {"sum=", "sum=0"},
                                           {"lines=10", "lines=11"},
                                           {"path=a", "path=b"}}) {
    repo.git({"commit", "--quiet", "--amend", "-m", replaced(message, old_text, new_text)});
    EXPECT_EQ(statuses(), Words{"mismatch"}) << new_text;
    repo.succeed({"commit", "--amend"});
    EXPECT_EQ(statuses(), Words{"replayed"}) << new_text;
  }
}

TEST_F(Recorded, TheRepairMendsAFixup) {
  change(10);
  change(20);
  rebase_with("fixup");
  EXPECT_EQ(statuses(), Words{"mismatch"});
  repair();
  EXPECT_EQ(statuses(), Words{"replayed"});
  const std::string repaired = repo.head();
  repair();
  EXPECT_EQ(repo.head(), repaired);

  by_hand("line 30", "by hand");
  repo.commit_all();
  rebase_with("fixup");
  repair();
  EXPECT_EQ(statuses(), Words{"partial"});
}

TEST_F(Recorded, TheRepairMendsAResolvedConflictAlsoWithoutTheJournal) {
  change(10);
  change(20, {"--commit"}, "b.txt");
  move_base("line 10", "theirs");
  repo.run({"rm", "-r", ".git/hashline"});
  ASSERT_EQ(repo.run({"git", "rebase", "base"}).status, 1);
  repo.write("a.txt", replaced(kBase, "line 10", "both"));
  repo.git({"add", "a.txt"});
  repo.git({"rebase", "--continue"});
  EXPECT_EQ(statuses(), (Words{"mismatch", "replayed"}));
  repair();
  EXPECT_EQ(statuses(), (Words{"partial", "replayed"}));
}

TEST_F(Recorded, CleanMergesArePassedOverAndWhatAMergeAddsIsUnrecorded) {
  change(10);
  move_base();
  repo.git({"merge", "--quiet", "--no-edit", "base"});
  EXPECT_EQ(statuses(), Words{"replayed"});
  by_hand("line 30", "smuggled", "b.txt");
  repo.git({"commit", "--quiet", "-a", "--amend", "--no-edit"});
  EXPECT_EQ(statuses(), (Words{"replayed", "unrecorded"}));

  move_base("line 10", "theirs");
  ASSERT_EQ(repo.run({"git", "merge", "base"}).status, 1);
  repo.write("a.txt", "resolved\n");
  repo.commit_all();
  change(5, {"--commit"}, "b.txt");
  EXPECT_EQ(statuses(), (Words{"replayed", "unrecorded", "unrecorded", "replayed"}));
}

TEST_F(Recorded, WhatAnOctopusAddsIsUnrecordedToo) {
  change(10);
  repo.git({"switch", "--quiet", "-c", "second", "base"});
  change(10, {"--commit"}, "b.txt");
  repo.git({"switch", "--quiet", "-c", "third", "base"});
  repo.succeed({"write", "--commit", "c.txt"}, "c\n");
  repo.git({"merge", "--quiet", "--no-edit", "work", "second"});
  EXPECT_EQ(statuses(), Words(3, "replayed"));
  by_hand("line 30", "smuggled");
  repo.git({"commit", "--quiet", "-a", "--amend", "--no-edit"});
  EXPECT_EQ(statuses("HEAD"), Words{"unrecorded"});
}

TEST_F(Recorded, AShallowCloneIsAnErrorThatSaysHowToDeepenIt) {
  change(10);
  repo.git({"clone", "--quiet", "--depth=1", "file://" + repo.directory(), "../clone"});
  repo.enter("../clone");
  for (const std::string range : {"HEAD", "HEAD~1.."}) {
    const Finished finished = repo.hashline({"replay", range});
    EXPECT_EQ(finished.status, 128);
    EXPECT_THAT(finished.errors, HasSubstr("git fetch --unshallow"));
  }
}

TEST_F(Recorded, NothingUncommittedIsPushed) {
  repo.write(".git/info/exclude", "*.env\n");
  repo.succeed({"write", "--stage", "x.env"}, "SECRET ignored\n");
  by_hand("line 38", "SECRET of the user");
  repo.edit("a.txt", 5, 5, {"SECRET removed"}, {"--stage"});
  change(5, {});
  repo.edit("a.txt", 9, 9, {"SECRET undone"}, {"-m", "SECRET message"});
  repo.succeed({"undo"});
  EXPECT_THAT(repo.succeed({"export"}),
              Not(AnyOf(HasSubstr("of the user"), HasSubstr("undone"), HasSubstr("ignored"))));
  repo.succeed({"commit"});
  repo.git({"init", "--quiet", "--bare", "../remote.git"});
  repo.git({"push", "--quiet", "--mirror", "../remote.git"});
  EXPECT_THAT(repo.git({"-C", "../remote.git", "cat-file", "--batch-all-objects", "--batch"}),
              ::testing::AllOf(HasSubstr("new 5"), Not(HasSubstr("SECRET"))));
}

TEST_F(Recorded, AnEmptyMessageStillAbortsTheCommit) {
  change(10, {"--stage"});
  EXPECT_THAT(repo.run({"git", "commit", "--verbose"}).errors, HasSubstr("empty commit message"));
  repo.set_variable("GIT_EDITOR=sed -i 1iSubject");
  repo.git({"commit", "--quiet", "--verbose", "--signoff"});
  EXPECT_THAT(repo.git({"log", "-1", "--format=%(trailers:keyonly)"}),
              StartsWith("Signed-off-by\nHashline-Edit\n"));
}

TEST_F(Recorded, VerifyIsSilentOnRecordedAndHandChangesUnlessStrict) {
  change(10, {"--stage"});
  EXPECT_EQ(repo.succeed({"verify", "--strict"}), "");
  by_hand("line 30", "by hand");
  repo.git({"add", "a.txt"});
  EXPECT_EQ(repo.succeed({"verify"}), "");
  const Finished strict = repo.hashline({"verify", "--strict"});
  EXPECT_EQ(strict.status, 1);
  EXPECT_THAT(strict.output, ::testing::AllOf(HasSubstr("a.txt:30:"), HasSubstr("+by hand"),
                                              Not(HasSubstr("+new 10"))));
}

TEST_F(Recorded, VerifyChecksTheIndexAsItIsOnceItHasItsTurn) {
  repo.set_variable("GIT_INDEX_FILE=.git/index");
  std::optional<Lock> lock(repo.path(".git"));
  Process verify = repo.start({"git-hashline", "verify", "--strict"});
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  by_hand("line 30", "by hand");
  repo.git({"add", "a.txt"});
  lock.reset();
  EXPECT_THAT(verify.finish().output, HasSubstr("+by hand"));
}

TEST_F(Recorded, VerifyChecksTheWholeIndexFromAnyFolder) {
  repo.write("folder/c.txt", "c\n");
  by_hand("line 30", "by hand");
  repo.git({"add", "a.txt"});
  repo.git({"config", "diff.relative", "true"});
  repo.set_variable("GIT_INDEX_FILE=" + repo.path(".git/index"));
  repo.enter("folder");
  EXPECT_THAT(repo.hashline({"verify", "--strict"}).output, HasSubstr("+by hand"));
}

TEST_F(Recorded, TheHookSaysThatItStoppedTheCommit) {
  repo.git({"config", "hashline.strict", "true"});
  by_hand("line 30", "by hand");
  const Finished commit = repo.run({"git", "commit", "-am", "By hand"});
  EXPECT_EQ(commit.status, 1);
  EXPECT_THAT(commit.errors, HasSubstr("nothing was committed"));
}

TEST_F(Recorded, TheHooksDoNotDependOnTheWorkingTree) {
  repo.succeed({"write", "--stage", "loop/c.txt"}, "c\n");
  repo.run({"sh", "-c", "rm -r loop && ln -s loop loop"});
  repo.git({"commit", "--quiet", "-m", "Add c"});
  EXPECT_EQ(statuses(), Words{"replayed"});
}

TEST_F(Recorded, VerifyStopsAFilesOwnRows) {
  const auto [header, tag, anchor] = repo.view("a.txt");
  for (const std::string& echo : {anchor[3] + "│line 3", header}) {
    repo.write("a.txt", kBase + echo + '\n');
    EXPECT_THAT(repo.run({"git", "commit", "-a", "-m", "Echo"}).errors,
                HasSubstr("a.txt:41: an added line starts with"));
  }
  repo.write("a.txt", kBase);
  repo.write("notes.md", header + '\n' + anchor[3] + "│line 3\n");
  repo.commit_all();
}

TEST_F(Recorded, VerifyWarnsOfASyntaxErrorWhileItIsStaged) {
  repo.succeed({"write", "--commit", "a.py"}, "x = 1\n\n\ny = 2\n");
  repo.edit("a.py", 1, 1, {"x = (1"}, {"--stage"});
  EXPECT_THAT(repo.succeed({"verify"}), HasSubstr("a recorded edit added a syntax error"));
  EXPECT_EQ(repo.json({"verify", "--strict"})["code"], "syntax");
  EXPECT_EQ(repo.json({"verify", "--syntax=refuse"})["code"], "syntax");
  by_hand("(1\n", "(1\n)\n", "a.py");
  repo.git({"add", "a.py"});
  EXPECT_EQ(repo.succeed({"verify"}), "");
}

TEST_F(Recorded, VerifyChecksPatchFilesAgainstTheIndex) {
  const Json patch = replace(repo.view("a.txt").header, 2, 2, {"patched"});
  repo.write("p.hashline.json", patch.dump());
  by_hand("line 30", "unstaged");
  EXPECT_EQ(repo.succeed({"verify", "p.hashline.json"}), "");
  repo.git({"add", "."});
  EXPECT_EQ(repo.json({"verify", "p.hashline.json"})["code"], "stale");
  EXPECT_EQ(repo.succeed({"verify"}), "");
  repo.write("p.hashline.json", replace("a.txt#ABCDEF", 2, 2, {"patched"}).dump());
  repo.git({"add", "."});
  EXPECT_THAT(repo.hashline({"verify"}).output,
              HasSubstr("applies neither to the index nor to HEAD"));
}

}  // namespace

}  // namespace hashline::testing
