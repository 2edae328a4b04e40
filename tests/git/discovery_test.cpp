#include <filesystem>
#include <functional>

#include "hashline/git/repository.hpp"
#include "hashline/text/strings.hpp"
#include "support/sandbox.hpp"

namespace hashline::testing {
namespace {

namespace fs = std::filesystem;

/// Whatever the program finds from the sandbox's directory, `git rev-parse` must find too.
void expect_what_git_finds(const Sandbox& box) {
  const Finished asked = box.run(
      {"git", "rev-parse", "--show-object-format", "--path-format=absolute", "--show-toplevel",
       "--git-dir", "--git-common-dir", "--git-path", "index", "--git-path", "hooks"});
  try {
    const Repository found = Repository::discover(box.directory());
    const Words answer{found.format() == ObjectFormat::sha1 ? "sha1" : "sha256",
                       found.root(),
                       found.git_dir(),
                       found.common_dir(),
                       found.index_file(),
                       found.hooks_dir()};
    EXPECT_EQ(join(answer, "\n") + '\n', asked.output);
  } catch (const Error& error) {
    EXPECT_THAT(asked.errors, HasSubstr(error.what()));
  }
}

TEST(Discovery, AgreesWithGitWhereADotGitFolderMisleads) {
  const std::map<std::string, std::function<void(Sandbox&)>> layouts{
      {"plain", [](Sandbox&) {}},
      {"an empty .git nearer", [](Sandbox& box) { fs::create_directory(box.path("a/.git")); }},
      {"a repository nearer",
       [](Sandbox& box) {
         box.git({"init", "--quiet", "--object-format=sha256", "a"});
       }},
      {"a bare repository nearer",
       [](Sandbox& box) {
         box.git({"init", "--quiet", "--bare", "a"});
       }},
      {"a colon in the root",
       [](Sandbox& box) {
         fs::create_directories(box.path("a/b/c:d/.git"));
         fs::create_directories(box.path("a/b/c:d/a/b"));
         box.enter("a/b/c:d");
       }},
      {"inside .git",
       [](Sandbox& box) {
         fs::create_directories(box.path(".git/a/b"));
         box.enter(".git");
       }},
      {"core.bare",
       [](Sandbox& box) {
         box.git({"config", "core.bare", "true"});
       }},
      {"core.worktree",
       [](Sandbox& box) {
         box.git({"config", "core.worktree", box.path("a")});
       }},
      {"core.hooksPath",
       [](Sandbox& box) {
         box.git({"config", "core.hooksPath", "~/hooks"});
       }},
      {"a format that git ignores",
       [](Sandbox& box) {
         box.git({"config", "--global", "extensions.objectFormat", "sha256"});
       }},
      {"a later format",
       [](Sandbox& box) {
         box.git({"config", "core.repositoryFormatVersion", "9"});
       }},
      {"no config file", [](Sandbox& box) { fs::remove(box.path(".git/config")); }},
      {"a ceiling",
       [](Sandbox& box) { setenv("GIT_CEILING_DIRECTORIES", box.directory().c_str(), 1); }},
      {"a common directory",
       [](Sandbox& box) {
         box.git({"init", "--quiet", "--bare", "../common"});
         box.write(".git/commondir", box.outside("common"));
       }},
      {".git as a symlink",
       [](Sandbox& box) {
         fs::rename(box.path(".git"), box.outside("moved"));
         fs::create_symlink(box.outside("moved"), box.path(".git"));
       }},
      {"the index and hooks as symlinks", [](Sandbox& box) {
         fs::rename(box.path(".git/index"), box.outside("index"));
         fs::create_symlink(box.outside("index"), box.path(".git/index"));
         fs::create_symlink(box.path("a"), box.path(".git/hooks"));
       }}};
  for (const auto& [name, arrange] : layouts) {
    SCOPED_TRACE(name);
    Sandbox box;
    box.write("a/b/file", "x\n");
    box.commit_all();
    arrange(box);
    expect_what_git_finds(box);
    box.enter("a/b");
    expect_what_git_finds(box);
  }
}

TEST(Discovery, ReadsTheSettingsThatOtherGitCommandsSee) {
  Sandbox box;
  box.write("a", "x\n");
  box.git({"config", "hashline.format", "line"});
  box.write(box.outside("other"), "[hashline]\nformat = line-hash\n");
  box.set_variable("GIT_CONFIG=" + box.outside("other"));
  EXPECT_THAT(box.succeed({"read", "a"}), HasSubstr("\n1:x\n"));
}

class GitProcesses : public ::testing::Test {
 protected:
  void SetUp() override {
    box.write("a.txt", numbered_lines(9));
    box.commit_all();
    box.set_variable("GIT_TRACE=" + box.outside("trace"));
  }

  /// The git commands that the program starts. They are sorted, since some run side by side.
  Words started_by(const Words& arguments, const std::string& input = {}) const {
    box.write(box.outside("trace"), "");
    box.succeed(arguments, input);
    const std::string trace = box.read(box.outside("trace"));
    constexpr std::string_view kMark = "built-in: git ";
    Words commands;
    for (std::string_view line : split(trace, '\n')) {
      if (line.find(kMark) == line.npos) continue;
      line.remove_prefix(line.find(kMark) + kMark.size());
      commands.emplace_back(take_until(line, ' '));
    }
    std::ranges::sort(commands);
    return commands;
  }

  Sandbox box;
};

TEST_F(GitProcesses, AReadOrAnEditStartsTwo) {
  // Before it keeps a copy of a version, it asks whether the file is ignored.
  EXPECT_EQ(started_by({"read", "a.txt"}), (Words{"check-ignore", "config", "rev-parse"}));
  EXPECT_EQ(started_by({"read", "a.txt"}), (Words{"config", "rev-parse"}));
  EXPECT_EQ(started_by({"apply"}, replace("a.txt", 1, 1, {"x"}).dump()),
            (Words{"config", "rev-parse"}));
}

TEST_F(GitProcesses, AHookStartsThreeForFilesThatAreStagedWhole) {
  box.edit("a.txt", 2, 2, {"x"});
  box.edit("a.txt", 7, 7, {"y"});
  box.git({"add", "a.txt"});
  box.write(box.outside("message"), "Subject\n");
  const Words expected{"config", "diff-index", "rev-parse"};
  EXPECT_EQ(started_by({"verify", "--strict"}), expected);
  EXPECT_EQ(started_by({"hook", "commit-msg", box.outside("message")}), expected);
  box.git({"commit", "--quiet", "--file", box.outside("message")});
  box.succeed({"replay", "--strict", "HEAD"});
}

}  // namespace
}  // namespace hashline::testing
