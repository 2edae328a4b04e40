#include "history_fixture.hpp"

// What `commit` takes, and what becomes of edits that the user or another edit gets in the way of.

namespace hashline::testing {
namespace {

TEST_F(History, AFileThatTheUserUntrackedIsNotCommittedAgain) {
  const std::string creds = repo.apply(at("creds", "append", "password"), {"--commit"}).at("edit");
  repo.git({"rm", "--cached", "creds"});
  repo.git({"commit", "-m", "Untrack the credentials"});
  change(5);
  repo.succeed({"commit"});
  EXPECT_EQ(repo.git({"show", "--format=", "--name-only"}), "a.txt\n");
  EXPECT_EQ(repo.status(), "?? creds\n");
  EXPECT_EQ(state(creds), "committed");
}

TEST_F(History, ADiscardedDeletionStaysSupersededWhenTheUserDeletesTheSameLine) {
  const std::string edit = repo.edit("a.txt", 5, 5, {});
  repo.git({"restore", "a.txt"});
  EXPECT_EQ(state(edit), "superseded");
  by_hand("a.txt", "line 5\nline 6\nline 7\nline 8\n", "");
  EXPECT_EQ(state(edit), "superseded");
  EXPECT_EQ(refusal({"commit"}), "not_found");
}

TEST_F(History, TextThatTheUserTypesIsTheUsersEvenIfAnAgentOnceWroteIt) {
  const std::string edit = change(5);
  repo.git({"restore", "a.txt"});
  EXPECT_EQ(state(edit), "superseded");
  repo.write("a.txt", with({5}));
  EXPECT_EQ(state(edit), "superseded");
  EXPECT_EQ(status_of("a.txt").at("yours"), true);
  EXPECT_EQ(refusal({"commit"}), "not_found");
}

TEST_F(History, TheUsersTwinOfACommittedEditIsNotCommitted) {
  // The later edit goes just above the pending one in `a.txt`, and just below it in `b.txt`.
  for (const auto& [name, line] : {std::pair{"a.txt", 5}, std::pair{"b.txt", 6}}) {
    const std::string lines = line == 5 ? "twin\nagent\n" : "agent\ntwin\n";
    repo.apply(at(repo.view(name).header, {{"append", 5}}, "agent"));
    repo.apply(at(repo.view(name).header, {{"append", line}}, "twin"), {"--commit"});
    by_hand(name, lines, "twin\nagent\ntwin\n");
    repo.succeed({"commit"});
    EXPECT_EQ(repo.blob(formatted("HEAD:{}", name)),
              replaced(with({}), "line 6", lines + "line 6"));
    EXPECT_THAT(repo.read(name), HasSubstr("twin\nagent\ntwin\n"));
    repo.succeed({"replay", "--strict", "HEAD"});
  }
}

TEST_F(History, AnEditStaysCommittedWhenALaterCommitChangesItsLine) {
  const std::string edit = change(5, "a.txt", {"--commit"});
  const std::string commit = repo.head();
  by_hand("a.txt", "agent 5", "user 5");
  repo.commit_all("Later");
  EXPECT_EQ(state(edit), "committed");
  EXPECT_EQ(logged(edit).at("commit"), commit);
}

TEST_F(History, DeletingAnUntrackedFileIsShownAsDestroyedWork) {
  repo.write("notes.txt", "the only copy\n");
  const std::string edit = remove("notes.txt");
  EXPECT_EQ(state(edit), "pending");
  EXPECT_THAT(repo.succeed({"show", "--pending"}), HasSubstr("-the only copy\n"));
  EXPECT_THAT(repo.succeed({"log", "--pending", "-p"}), HasSubstr("-the only copy\n"));

  change(5);
  repo.succeed({"commit"});
  EXPECT_EQ(repo.git({"show", "--format=", "--name-only"}), "a.txt\n");
  EXPECT_EQ(listed({"--pending"}), Words{});
  repo.succeed({"undo", edit});
  EXPECT_EQ(repo.read("notes.txt"), "the only copy\n");
  repo.hashline({"commit"});
  EXPECT_EQ(repo.status(), "?? notes.txt\n");
}

TEST_F(History, DeletingAnUncommittedLineIsShownAsDestroyedWork) {
  by_hand("a.txt", "line 6\n", "my thought\nline 6\n");
  const std::string edit = repo.edit("a.txt", 6, 6, {});
  EXPECT_EQ(state(edit), "pending");
  EXPECT_THAT(repo.succeed({"show", "--pending"}), HasSubstr("-my thought\n"));
  change(5, "b.txt");
  repo.git({"commit", "-am", "By hand"});
  EXPECT_EQ(state(edit), "pending");

  repo.succeed({"undo", edit});
  EXPECT_THAT(repo.read("a.txt"), HasSubstr("line 5\nmy thought\nline 6\n"));
  EXPECT_EQ(status_of("a.txt").at("yours"), true);
  EXPECT_EQ(refusal({"commit"}), "not_found");
}

TEST_F(History, ReviewWorksWhenAnEditedFolderHasBecomeASubmodule) {
  repo.write("lib/c.txt", with({}));
  repo.commit_all();
  const std::string committed = change(5, "lib/c.txt", {"--commit"});
  change(9, "lib/c.txt");
  repo.git({"rm", "-rf", "lib"});
  repo.git({"update-index", "--add", "--cacheinfo", "160000," + repo.head() + ",lib"});
  repo.git({"commit", "-m", "Make it a submodule"});
  std::filesystem::create_directory(repo.path("lib"));

  const std::string edit = change(5);
  for (const Words& command : std::vector<Words>{
           {"log", "-p"}, {"status"}, {"show", committed}, {"show", "--pending"}, {"export"}}) {
    EXPECT_EQ(repo.hashline(command).status, 0) << command.front();
  }
  EXPECT_EQ(listed({"--pending"}), Words{edit});
  repo.succeed({"undo", change(7)});
  repo.succeed({"stage"});
  repo.succeed({"commit"});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({5}));
  EXPECT_EQ(repo.status(), "");
}

TEST_F(History, AReworkedEditIsLeftOutWholeAndNamed) {
  const std::string reworked = change_all({{"a.txt", {5, 15}}, {"b.txt", {5}}});
  change(25);
  by_hand("a.txt", "agent 15", "agent 15, improved");
  EXPECT_EQ(state(reworked), "reworked");
  EXPECT_EQ(status_of("b.txt").at("reworked"), Json(Words{reworked}));
  EXPECT_EQ(refusal({"undo", reworked}), "conflict");

  const Finished finished = repo.hashline({"commit"});
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.output + finished.errors, HasSubstr(reworked.substr(0, 8)));
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({25}));
  EXPECT_EQ(repo.blob("HEAD:b.txt"), with({}));
  EXPECT_EQ(state(reworked), "reworked");
}

TEST_F(History, AReworkedEditThatIsNamedIsCommittedWithTheChangesToItsOwnLines) {
  const std::string edit = change_all({{"a.txt", {5, 15}}, {"b.txt", {5}}});
  by_hand("a.txt", "agent 15", "user 15");
  by_hand(25);
  repo.succeed({"commit", edit});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({5}, {15}));
  EXPECT_EQ(repo.blob("HEAD:b.txt"), with({5}));
  EXPECT_EQ(repo.read("a.txt"), with({5}, {15, 25}));
  EXPECT_EQ(state(edit), "committed");
}

TEST_F(History, AnEditThatWasDiscardedInPartIsReworked) {
  const std::string two_files = change_all({{"a.txt", {5}}, {"b.txt", {5}}});
  const std::string two_hunks = change_all({{"a.txt", {15, 25}}});
  repo.git({"restore", "b.txt"});
  by_hand("a.txt", "agent 25", "line 25");
  EXPECT_EQ(state(two_files), "reworked");
  EXPECT_EQ(state(two_hunks), "reworked");
  EXPECT_EQ(refusal({"commit"}), "not_found");
}

TEST_F(History, OneFileThatCannotBeCommittedKeepsTheWholeEditOut) {
  by_hand(5, "b.txt");
  change_all({{"a.txt", {5}}, {"b.txt", {5}}});
  EXPECT_EQ(refusal({"commit"}), "conflict");
  EXPECT_EQ(refusal({"commit", "--each"}), "conflict");
  EXPECT_EQ(refusal({"stage"}), "conflict");
}

TEST_F(History, AnEditAmidTheUsersLinesOrInAnUntrackedFileIsAConflict) {
  by_hand("a.txt", "line 6\n", "mine 1\nmine 2\nline 6\n");
  const Json amid = repo.apply(at(repo.view("a.txt").header, {{"append", 6}}, "between"));
  repo.write("new.txt", with({}));
  const std::string untracked = change(5, "new.txt");
  EXPECT_EQ(refusal({"commit", amid.at("edit")}), "conflict");
  EXPECT_EQ(refusal({"commit", untracked}), "conflict");
}

TEST_F(History, AnEditOnTopOfOneThatIsLeftOutIsAConflict) {
  const std::string first = change(5);
  const std::string second = repo.edit("a.txt", 5, 5, {"again"});
  EXPECT_EQ(refusal({"commit", second}), "conflict");
  EXPECT_EQ(refusal({"undo", first}), "conflict");
  repo.succeed({"commit", first});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({5}));
  repo.succeed({"commit", second});
  EXPECT_EQ(repo.status(), "");
}

TEST_F(History, AnEditWithTheUsersLineInsideItIsCommittedWithoutThatLine) {
  const std::string edit = repo.edit("a.txt", 5, 6, {"agent 5", "agent 6"});
  by_hand("a.txt", "agent 6\n", "mine\nagent 6\n");
  EXPECT_EQ(refusal({"undo", edit}), "conflict");
  repo.succeed({"commit"});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({5, 6}));
}

TEST_F(History, LinesThatAnEditRetypesKeepTheirWriter) {
  by_hand(6);
  repo.edit("a.txt", 5, 7, {"agent 5", "user 6", "agent 7"});
  repo.succeed({"commit"});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({5, 7}));
  EXPECT_EQ(repo.read("a.txt"), with({5, 7}, {6}));
}

TEST_F(History, EditsThatLeadAFileBackToHeadAreSuperseded) {
  const std::string there = change(5);
  const std::string back = repo.edit("a.txt", 5, 5, {"line 5"});
  EXPECT_EQ(state(there), "superseded");
  EXPECT_EQ(state(back), "superseded");
  EXPECT_EQ(refusal({"commit"}), "not_found");
}

TEST_F(History, CommitWholeTakesOnlyFilesWithAnOpenEditAndListsTheUsersLines) {
  change(5, "b.txt", {"--commit"});
  by_hand(25, "b.txt");
  const std::string edit = change(5);
  by_hand(25);
  const Finished finished = repo.hashline({"commit", "--whole"});
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.output + finished.errors, ::testing::ContainsRegex("a\\.txt.*25"));
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({5}, {25}));
  EXPECT_EQ(repo.status(), " M b.txt\n");
  EXPECT_EQ(state(edit), "committed");
}

TEST_F(History, ManyPendingEditsAndALineByHandGetTheirTrailerFromTheHooks) {
  constexpr int kEdits = 60;
  repo.write("long.txt", numbered_lines(3800));
  repo.commit_all();
  repo.succeed({"install"});
  std::string header = repo.view("long.txt").header;
  for (int line = 50; line <= 50 * kEdits; line += 50) {
    header = repo.apply(replace(header, line, line, {formatted("agent {}", line)}))
                 .at("files")[0]["header"];
  }
  by_hand(1234, "long.txt");
  repo.git({"commit", "-am", "Everything"});
  EXPECT_THAT(repo.git({"log", "-1"}), HasSubstr("Hashline-"));
  EXPECT_EQ(listed({"--committed"}).size(), kEdits);
  EXPECT_EQ(listed({"--pending"}), Words{});
}

TEST_F(History, ManyCommittedEditsAndALineByHandDoNotGetInTheWayOfAnotherFile) {
  constexpr int kRounds = 4;
  constexpr int kEdits = 15;
  repo.succeed({"install"});
  for (int round = 0; round < kRounds; ++round) {
    for (int line = 1; line <= kEdits; ++line) {
      repo.edit("a.txt", line, line, {formatted("round {} of {}", round, line)});
    }
    repo.git({"commit", "-am", "A round"});
  }
  by_hand("a.txt", "round 3 of 7\n", "round 2 of 7\n");
  change(5, "b.txt");
  repo.succeed({"commit"});
  EXPECT_EQ(repo.git({"show", "--format=", "--name-only"}), "b.txt\n");
  EXPECT_EQ(listed({"--committed"}).size(), kRounds * kEdits + 1);
  EXPECT_EQ(repo.status(), " M a.txt\n");
}

}  // namespace
}  // namespace hashline::testing
