#include <random>

#include "history_fixture.hpp"

// What is kept under `.git/hashline`, and what must not be.

namespace hashline::testing {
namespace {

namespace fs = std::filesystem;

/// Text that no store can make much smaller.
std::string noise(std::size_t size, unsigned seed) {
  std::mt19937_64 random(seed);
  std::string text;
  while (text.size() < size) text += formatted("{:x}{:x}{:x}\n", random(), random(), random());
  return text;
}

TEST_F(History, LargeDeletionsEvictNeitherAnEarlierEditNorEachOther) {
  constexpr std::size_t kSize = 17'000'000;
  const std::string edit = change(5);
  const std::string body = noise(kSize, 1);
  Words deletions;
  for (int file = 0; file < 5; ++file) {
    repo.write(formatted("big{}.txt", file), formatted("file {}\n", file) + body);
    deletions.push_back(remove(formatted("big{}.txt", file)));
  }
  EXPECT_EQ(state(edit), "pending");
  repo.succeed({"undo", deletions.front()});
  EXPECT_TRUE(repo.read("big0.txt") == "file 0\n" + body);
  repo.succeed({"commit", edit});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({5}));
}

TEST_F(History, OpenEditsAndDestroyedWorkOutlastTheLimitOnSize) {
  repo.git({"config", "hashline.keepSize", "1k"});
  repo.write("notes.txt", "the only copy\n");
  const std::string destroyer = remove("notes.txt");
  const std::string closed = change(5, "b.txt");
  repo.succeed({"commit"});
  const std::string pending = change(5);
  const std::string reworked = change_all({{"a.txt", {15, 25}}});
  by_hand("a.txt", "agent 25", "user 25");
  for (unsigned round = 0; round < 80; ++round) {
    repo.succeed({"write", formatted("filler{}.txt", round), "--commit"}, noise(40'000, round));
  }
  EXPECT_THAT(listed(), Not(::testing::Contains(closed)));
  EXPECT_EQ(state(pending), "pending");
  EXPECT_EQ(state(reworked), "reworked");
  repo.succeed({"undo", destroyer});
  EXPECT_EQ(repo.read("notes.txt"), "the only copy\n");
  repo.succeed({"commit", pending});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({5}));
}

TEST_F(History, AnEditBetweenTwoHandEditsNeedsNoCache) {
  by_hand(2);
  const std::string first = change(10);
  const std::string second = change(20);
  by_hand(28);
  fs::remove_all(repo.path(".git/hashline/snapshots"));
  repo.git({"gc", "--prune=now"});
  repo.succeed({"commit", first});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({10}));
  fs::remove_all(repo.path(".git/hashline/snapshots"));
  repo.succeed({"undo", second});
  EXPECT_EQ(repo.read("a.txt"), with({10}, {2, 28}));
}

class HistoryOfSecrets : public History {
 protected:
  HistoryOfSecrets() {
    repo.write(".gitignore", ".env\n");
    repo.commit_all();
  }

  const std::string secrets = "ABOVE=first-secret\nKEY=old-secret\nBELOW=last-secret\n";
};

TEST_F(HistoryOfSecrets, AnEditToAnIgnoredFileKeepsOnlyTheLinesThatItReplaced) {
  repo.write(".env", secrets);
  const std::string edit = repo.edit(".env", 2, 2, {"KEY=new-secret"});
  EXPECT_EQ(state(edit), "ignored");
  by_hand(".env", "BELOW", "TYPED=later-secret\nBELOW");
  repo.edit(".env", 2, 2, {"KEY=newer-secret"});
  repo.succeed({"status"});
  repo.succeed({"undo"});
  EXPECT_THAT(repo.read(".env"), HasSubstr("KEY=new-secret\nTYPED=later-secret\n"));
  EXPECT_NE(stored_copies("old-secret"), Words{});
  for (const char* text : {"first-secret", "last-secret", "later-secret"}) {
    EXPECT_EQ(stored_copies(text), Words{}) << text;
  }
}

TEST_F(HistoryOfSecrets, TheLinesOfAnIgnoredFileArePrintedOnlyForAnEditThatIsNamed) {
  repo.write(".env", secrets);
  const std::string edit = repo.edit(".env", 2, 2, {"KEY=new-secret"});
  EXPECT_THAT(repo.succeed({"log", "-p"}), HasSubstr(".env"));
  for (const Words& command : std::vector<Words>{
           {"log", "-p"}, {"log", "-p", "--json"}, {"show", "--pending"}, {"export"}}) {
    EXPECT_THAT(repo.hashline(command).output, Not(HasSubstr("secret"))) << join(command, " ");
  }
  for (const Words& command : std::vector<Words>{{"log", "-p", edit}, {"show", edit}}) {
    EXPECT_THAT(repo.succeed(command), HasSubstr("-KEY=old-secret\n+KEY=new-secret\n"));
  }
}

TEST_F(HistoryOfSecrets, ForgetErasesOneFilesTextAndLeavesTheOthers) {
  repo.write("keys.txt", secrets);
  repo.commit_all();
  repo.edit("keys.txt", 2, 2, {"KEY=committed-secret"}, {"--commit"});
  repo.edit("keys.txt", 1, 1, {"ABOVE=stashed-secret"});
  repo.git({"stash"});
  by_hand("keys.txt", "BELOW", "TYPED=later-secret\nBELOW");
  change_all({{"keys.txt", {1}}, {"b.txt", {5}}});
  repo.write("large.txt", noise(2'000'000, 1) + secrets);
  remove("large.txt");
  const std::string other = change(5);
  ASSERT_NE(stored_copies("-secret"), Words{});

  const std::string text = repo.read("keys.txt");
  repo.succeed({"forget", "keys.txt", "large.txt"});
  EXPECT_EQ(stored_copies("-secret"), Words{});
  EXPECT_THAT(repo.succeed({"log", "-p"}), Not(HasSubstr("-secret")));
  repo.succeed({"status"});
  EXPECT_EQ(stored_copies("-secret"), Words{});
  EXPECT_EQ(repo.read("keys.txt"), text);
  repo.succeed({"commit", other});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({5}));
}

TEST_F(HistoryOfSecrets, ForgetFollowsAFileThatWasMoved) {
  repo.write("keys.txt", secrets);
  repo.edit("keys.txt", 2, 2, {"KEY=new-secret"});
  repo.apply({{"path", repo.view("keys.txt").header}, {"move", "moved.txt"}});
  repo.succeed({"forget", "moved.txt"});
  EXPECT_EQ(stored_copies("-secret"), Words{});
}

TEST_F(HistoryOfSecrets, ForgetAllErasesEveryText) {
  repo.write(".env", secrets);
  repo.edit(".env", 2, 2, {"KEY=new-secret"});
  change(5, "a.txt", {"--commit"});
  change(15);
  repo.succeed({"forget", "--all"});
  for (const char* text : {"-secret", "agent 5", "agent 15", "line 14"}) {
    EXPECT_EQ(stored_copies(text), Words{}) << text;
  }
  EXPECT_EQ(repo.read("a.txt"), with({5, 15}));
  change(25);
  repo.succeed({"commit"});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), with({5, 25}));
}

}  // namespace
}  // namespace hashline::testing
