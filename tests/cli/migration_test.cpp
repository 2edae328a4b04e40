#include <filesystem>

#include "faults/effort.hpp"
#include "faults/inject.hpp"
#include "hashline/text/strings.hpp"

// A journal of format 1, as an earlier release left it. samples/journal-1/make tells its story.

namespace hashline::testing {
namespace {

namespace fs = std::filesystem;

class Migration : public ::testing::Test {
 protected:
  Migration() {
    repo.git({"fast-import", "--quiet"}, sample("commits.txt"));
    // The commits are made once more, for the reflog.
    const std::string commits = repo.git({"log", "--reverse", "--format=%H %s", "main"});
    repo.git({"update-ref", "-d", "refs/heads/main"});
    fs::remove_all(repo.path(".git/logs"));
    for (std::string_view subject : split(commits, '\n')) {
      const std::string id(take_until(subject, ' '));
      repo.git({"update-ref", "-m", formatted("commit: {}", subject), "HEAD", id});
    }
    repo.git({"read-tree", "--reset", "-u", "worktree"});
    repo.git({"read-tree", "index"});
    repo.git({"branch", "-D", "index", "worktree"});
    repo.git({"gc", "--quiet", "--prune=now"});
    fs::copy(project_file("tests/samples/journal-1/hashline"), repo.path(".git/hashline"),
             fs::copy_options::recursive);
  }

  std::string sample(const std::string& name) const {
    return repo.read(project_file("tests/samples/journal-1/" + name));
  }

  std::string id_of(const std::string& message) const {
    for (const Json& edit : old_log) {
      if (edit.at("message") == message) return edit.at("id");
    }
    throw std::runtime_error("no edit is called " + message);
  }

  /// Later releases may add keys to an edit, but change none.
  void expect_the_old_log() const {
    const Json log = repo.json({"log", "-p"});
    EXPECT_EQ(log.at("damaged"), 0);
    ASSERT_EQ(log.at("edits").size(), old_log.size());
    for (std::size_t place = 0; place < old_log.size(); ++place) {
      Json expected = old_log[place];
      // The lines of an ignored file are no longer listed.
      if (expected.at("state") == "ignored") expected.erase("files");
      const Json found = log.at("edits")[place].flatten();
      const Json flat = expected.flatten();
      for (const auto& [key, value] : flat.items()) {
        EXPECT_EQ(found.value(key, Json("missing")), value) << expected.at("message") << key;
      }
    }
  }

  /// The user has one line in `mixed.txt` and one in `staged.txt`, and `cached.txt` was edited in
  /// the index alone.
  void expect_a_commit_to_take_the_pending_edits() const {
    repo.succeed({"commit"});
    EXPECT_EQ(repo.status(), " M cached.txt\n M mixed.txt\n M staged.txt\n");
    EXPECT_THAT(repo.blob("HEAD:cached.txt"), HasSubstr("agent 7\n"));
    EXPECT_EQ(repo.blob("HEAD:mixed.txt"), replaced(repo.read("mixed.txt"), "user 5", "mixed 5"));
    EXPECT_EQ(repo.blob("HEAD:staged.txt"),
              replaced(repo.read("staged.txt"), "user 9", "staged 9"));
    EXPECT_EQ(repo.json({"log", "--pending"}).at("edits"), Json::array());
  }

  void expect_no_fault_to_lose_anything(const std::string& fault) {
    const std::string untouched = repo.outside("untouched");
    fs::copy(repo.directory(), untouched, fs::copy_options::recursive);
    std::uint64_t step = 1;
    for (; !HasFailure() && run_with_fault(repo, fault, step, {"log"}); ++step) {
      SCOPED_TRACE(formatted("{} at step {}", fault, step));
      expect_the_old_log();
      if (step % effort(5, 1) == 0) expect_a_commit_to_take_the_pending_edits();
      fs::remove_all(repo.directory());
      fs::copy(untouched, repo.directory(), fs::copy_options::recursive);
    }
    EXPECT_GT(step, 5U);
  }

  Sandbox repo;
  const Json old_log = Json::parse(sample("log.json")).at("edits");
};

TEST_F(Migration, TheLogHasTheSameEditsStatesAndDiffs) {
  const std::string before = repo.status() + repo.git({"diff"});
  expect_the_old_log();
  // Now from the new format.
  expect_the_old_log();
  EXPECT_EQ(repo.status() + repo.git({"diff"}), before);
  EXPECT_THAT(repo.succeed({"show", id_of("Ignored")}), HasSubstr("-B=2\n+agent 2\n"));
}

TEST_F(Migration, NeedsNoReflog) {
  fs::remove_all(repo.path(".git/logs"));
  expect_the_old_log();
}

TEST_F(Migration, PendingEditsCanBeCommitted) {
  expect_a_commit_to_take_the_pending_edits();
}

TEST_F(Migration, PendingEditsCanBeCommittedOneByOne) {
  const auto pending = std::count_if(old_log.begin(), old_log.end(),
                                     [](const Json& it) { return it.at("state") == "pending"; });
  const Json commits = repo.json({"commit", "--each"}).at("commits");
  ASSERT_EQ(commits.size(), pending);
  EXPECT_EQ(commits.back().at("subject"), old_log.front().at("message"));
  EXPECT_EQ(repo.status(), " M cached.txt\n M mixed.txt\n M staged.txt\n");
}

TEST_F(Migration, PendingEditsCanBeUndone) {
  for (const Json& edit : old_log) {
    if (edit.at("state") == "pending") repo.succeed({"undo", edit.at("id")});
  }
  EXPECT_EQ(repo.status(), " M mixed.txt\n M staged.txt\n");
  EXPECT_EQ(repo.git({"diff", "--numstat"}), "1\t1\tmixed.txt\n1\t1\tstaged.txt\n");
  EXPECT_THAT(repo.read("mixed.txt"), HasSubstr("user 5\n"));
  EXPECT_THAT(repo.read("staged.txt"), HasSubstr("user 9\n"));
}

TEST_F(Migration, CommittedAndIgnoredEditsCanBeUndone) {
  repo.succeed({"undo", id_of("Committed by git")});
  EXPECT_THAT(repo.read("kept.txt"), HasSubstr("kept 5\nkept 6\n"));
  repo.succeed({"undo", id_of("Ignored")});
  EXPECT_EQ(repo.read(".env"), "A=1\nB=2\nC=3\n");
}

TEST_F(Migration, AnEditCanBeTheFirstCommand) {
  const std::string edit = repo.edit("mixed.txt", 2, 2, {"on top"});
  const Json edits = repo.json({"log"}).at("edits");
  ASSERT_EQ(edits.size(), old_log.size() + 1);
  EXPECT_EQ(edits.front().at("id"), edit);
  expect_a_commit_to_take_the_pending_edits();
}

TEST_F(Migration, AKillAtAnyStepLosesNothing) {
  expect_no_fault_to_lose_anything("kill");
}

TEST_F(Migration, AFullDiskAtAnyStepLosesNothing) {
  expect_no_fault_to_lose_anything("full");
}

}  // namespace
}  // namespace hashline::testing
