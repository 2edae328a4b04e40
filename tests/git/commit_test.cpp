#include <cstdlib>
#include <random>

#include "hashline/git/message.hpp"
#include "hashline/text/strings.hpp"
#include "support/sandbox.hpp"

// git's own features work beside our commits and hooks as they do without them.

namespace hashline::testing {
namespace {

class BesideGit : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "current") {
      const char* folder = std::getenv("HASHLINE_CURRENT_GIT");
      if (folder == nullptr || *folder == 0) GTEST_SKIP() << "HASHLINE_CURRENT_GIT is not set";
      setenv("PATH", (std::string(folder) + ':' + std::getenv("PATH")).c_str(), 1);
    }
    repo.git({"config", "gc.auto", "100"});
    repo.write("a.txt", "0\n");
    repo.commit_all();
  }
  void change(const Words& options) {
    repo.edit("a.txt", 1, 1, {std::to_string(++changes)}, options);
  }
  /// Leaves a blob that only the index holds, and that is old enough to be pruned.
  void stage_old_work() const {
    repo.write("s.txt", "staged\n");
    repo.git({"add", "s.txt"});
    repo.write("s.txt", "changed\n");
    repo.run(
        {"find", ".git/objects", "-type", "f", "-exec", "touch", "-d", "2001-01-01", "{}", "+"});
  }
  void configure_hook(const std::string& name, const Words& events,
                      const std::string& command) const {
    repo.git({"config", "hook." + name + ".command", command});
    for (const std::string& event : events)
      repo.git({"config", "--add", "hook." + name + ".event", event});
  }
  bool runs_configured_hooks() const {
    return repo.run({"git", "hook", "list", "pre-commit"}).status == 0;
  }

  Sandbox repo;
  int changes = 0;
};

TEST_P(BesideGit, MaintenanceRunsAndKeepsAStagedBlob) {
  for (int pack = 0; pack < 3; ++pack) {
    change({"--commit"});
    repo.git({"repack", "-q"});
  }
  stage_old_work();
  repo.git({"config", "maintenance.strategy", "gc"});
  repo.git({"config", "gc.autoPackLimit", "1"});
  repo.git({"config", "gc.autoDetach", "false"});
  repo.git({"config", "maintenance.auto", "false"});
  change({"--commit"});
  EXPECT_THAT(repo.git({"count-objects", "-v"}), HasSubstr("packs: 3"));
  repo.git({"config", "maintenance.auto", "true"});
  change({"--commit"});
  EXPECT_THAT(repo.git({"count-objects", "-v"}), HasSubstr("packs: 1"));
  EXPECT_EQ(repo.blob(":s.txt"), "staged\n");
}

TEST_P(BesideGit, NoHookPrunesAStagedBlob) {
  stage_old_work();
  for (const std::string hook : {"pre-commit", "commit-msg", "post-commit", "post-rewrite"}) {
    repo.write_script(".git/hooks/" + hook, "git gc --quiet && git prune --expire=1.day.ago");
    change({"--commit"});
    repo.succeed({"commit", "--amend", "-m", "Again"});
    EXPECT_EQ(repo.blob(":s.txt"), "staged\n") << hook;
  }
}

TEST_P(BesideGit, HooksAfterTheCommitSeeTheRealIndexAndSettings) {
  stage_old_work();
  const std::string report =
      "echo $(git ls-files) $(git config gc.auto) $(git config core.hooksPath) >>../";
  repo.git({"config", "core.hooksPath", "it's"});
  for (const std::string hook : {"pre-commit", "post-commit"})
    repo.write_script("it's/" + hook, report + "files");
  configure_hook("a=b.c", {"pre-commit", "post-commit"}, report + "configured");
  change({"--commit"});
  EXPECT_EQ(repo.read("../files"), "a.txt 0 it's\na.txt s.txt 100 it's\n");
  if (runs_configured_hooks()) {
    EXPECT_EQ(repo.read("../configured"), repo.read("../files"));
  }
  repo.write_script("it's/commit-msg", "exit 1");
  EXPECT_EQ(repo.json({"write", "--commit", "new.txt"}, "x\n")["code"], "commit_failed");
}

TEST_P(BesideGit, ConfiguredHooksStayOutOfOurOwnWork) {
  configure_hook("spy", {"post-index-change", "post-checkout"},
                 "touch " + repo.outside("ran") + " #");
  change({"--stage"});
  repo.write("../edits", repo.succeed({"export"}));
  EXPECT_FALSE(repo.exists("../ran"));
  repo.git({"-c", "hook.spy.enabled=false", "reset", "--hard"});
  repo.succeed({"replay", "--file", "../edits", "--exec", "true"});
  EXPECT_FALSE(repo.exists("../ran"));
}

TEST_P(BesideGit, InstallDoesNotDoubleAConfiguredHook) {
  configure_hook("ours", {"pre-commit"}, "git hashline hook pre-commit");
  repo.succeed({"install"});
  EXPECT_NE(repo.exists(".git/hooks/pre-commit"), runs_configured_hooks());
  EXPECT_TRUE(repo.exists(".git/hooks/commit-msg"));
  EXPECT_EQ(repo.hashline({"uninstall"}).status, runs_configured_hooks() ? 1 : 0);
}

TEST_P(BesideGit, AnEmptyAuthorVariableIsNotSet) {
  repo.git({"config", "user.name", "Configured"});
  repo.set_variable("GIT_AUTHOR_NAME=");
  change({"--commit"});
  EXPECT_EQ(repo.git({"log", "-1", "--format=%an"}), "Configured\n");
}

TEST_P(BesideGit, EveryTrailerThatGitSawItStillSees) {
  const Words pieces{"",
                     "",
                     "",
                     " ",
                     "Text here",
                     "Fixes #12",
                     "Signed-off-by: A <a@example.com>",
                     "Key: value",
                     "Key : value",
                     "  more",
                     "# note",
                     "(cherry picked from commit 1234567)",
                     "Bug: 7",
                     "---",
                     "Conflicts:",
                     "\tfile",
                     "http://example.com"};
  const std::string ours = "Ours: 1\n";
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (const auto& [key, value] : {std::pair{"core.commentChar", "#"},
                                   {"trailer.bug.key", "Bug"},
                                   {"trailer.separators", ":#"},
                                   {"trailer.separators", "#"}}) {
    repo.git({"config", key, value});
    const Repository repository = Repository::discover(repo.directory());
    const auto seen = [&](const std::string& text) {
      return repo.git({"interpret-trailers", "--parse", "--no-divider"},
                      repo.git({"stripspace"}, text));
    };
    for (int trial = 0; trial < 40; ++trial) {
      std::string message = "Subject\n\n";
      for (auto left = random() % 7; left > 0; --left)
        message += pieces[random() % pieces.size()] + '\n';
      const bool has_colon = std::string(key) != "trailer.separators" || std::string(value) != "#";
      const std::string after = append_trailers(repository, message, ours);
      EXPECT_THAT(after, HasSubstr(ours));
      EXPECT_EQ(seen(after), seen(message) + (has_colon ? ours : "")) << message;
    }
  }
}

TEST_P(BesideGit, TheHookOnlyAddsItsTrailerToWhatGitWouldCommit) {
  repo.succeed({"install"});
  repo.write("../form", "Subject\n\n# Why?\nTicket:\n");
  repo.write_script("../fill", "sed -i 1s/^/Done/ \"$1\"");
  repo.write_script("../note", "echo '# note' >\"$1\"");
  repo.set_variable("GIT_EDITOR");
  const std::string signed_off = "Fix\n\nFixes #12\nSigned-off-by: A <a@example.com>";
  for (const Words& words : std::vector<Words>{
           {"commit", "-m", signed_off},
           {"commit", "-vem", signed_off, "-m", "#13 too"},
           {"commit", "-m", signed_off, "-m", "#13 too"},
           {"commit", "-m", "#12 fix"},
           {"commit", "-m", "#12 fix", "--cleanup=strip"},
           {"commit", "-em", "#12 fix", "--cleanup", "scissors"},
           {"commit", "-st", "../form"},
           {"commit", "--templ=../form", "--allow-empty-message"},
           {"-c", "commit.template=../form", "commit", "-v"},
           {"-c", "commit.template=../form", "commit", "-F", "../form"},
           {"-c", "commit.template=../form", "-c", "core.editor=../fill", "commit"},
           {"-c", "commit.cleanup=strip", "commit", "-m", "#12 fix"},
           {"-c", "commit.cleanup=scissors", "commit"},
           {"-c", "core.commentChar=;", "commit", "-vem", "#12 fix"},
           {"-c", "core.commentString=//", "commit", "-vem", "/usr is gone"},
           {"-c", "core.commentChar=auto", "commit", "-em", "#12 fix"},
           {"-c", "core.commentChar=auto", "commit", "-vem", "#12 fix", "-m", "; so"},
           {"-c", "core.commentChar=auto", "commit", "--no-status", "-em", "#12 fix"},
           {"-c", "core.commentChar=auto", "-c", "core.editor=../note", "commit"}}) {
    SCOPED_TRACE(join(words, " "));
    change({"--stage"});
    Words command{"git", "-c", "core.editor=true"};
    command.insert(command.end(), words.begin(), words.end());
    Words without_hook = command;
    without_hook.emplace_back("--no-verify");
    if (repo.run(without_hook).status != 0) {
      EXPECT_NE(repo.run(command).status, 0);
      continue;
    }
    const auto logged = [&](const std::string& format) {
      return repo.git({"log", "-1", "--format=format:" + format});
    };
    const std::string message = logged("%B");
    const std::string trailers = logged("%(trailers:only)");
    repo.git({"reset", "--soft", "HEAD^"});
    ASSERT_EQ(repo.run(command).status, 0);
    const std::string ours = logged("%(trailers:key=Hashline-Edit)");
    ASSERT_NE(ours, "");
    EXPECT_EQ(logged("%(trailers:only)"), trailers + ours);
    EXPECT_EQ(trim(replaced(logged("%B"), ours, "")), trim(message));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, BesideGit, ::testing::Values("installed", "current"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace hashline::testing
