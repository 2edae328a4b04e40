#include "hashline/read/grep.hpp"

#include <filesystem>

#include "hashline/text/strings.hpp"
#include "support/sandbox.hpp"

namespace hashline::testing {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;

/// `PATH:TEXT` for each row shown.
Words rows(const Sandbox& repo, Words arguments) {
  arguments.insert(arguments.begin(), {"grep", "--json"});
  const Json result = Json::parse(repo.hashline(arguments).output);
  Words found;
  for (const Json& file : result.at("files")) {
    for (const Json& row : file.at("lines")) {
      found.push_back(file["path"].get<std::string>() + ':' + row["text"].get<std::string>());
    }
  }
  return found;
}

TEST(Grep, PrintsTheRowsThatReadDoes) {
  const Sandbox repo;
  repo.write("a.txt", numbered_lines(9));
  const auto [header, tag, anchor] = repo.view("a.txt");
  EXPECT_EQ(repo.succeed({"grep", "-A1", "line [29]"}), header + "\n" + anchor[2] + "│line 2\n" +
                                                            anchor[3] + "│line 3\n...\n" +
                                                            anchor[9] + "│line 9\n");
  EXPECT_EQ(repo.succeed({"grep", "-rn", "line 4", "."}),
            header + "\n4#" + anchor[4] + ":line 4\n");
  EXPECT_EQ(repo.json({"grep", "-C1", "line 4"})["files"][0]["matches"], Json::array({4}));
}

TEST(Grep, TakesGitsFlags) {
  const Sandbox repo;
  repo.write("a", "Cat\ncats\nc.t\n-dog 7\n");
  EXPECT_THAT(rows(repo, {"-i", "cat"}), ElementsAre("a:Cat", "a:cats"));
  EXPECT_THAT(rows(repo, {"-iw", "cat"}), ElementsAre("a:Cat"));
  EXPECT_THAT(rows(repo, {"-F", "c.t"}), ElementsAre("a:c.t"));
  EXPECT_THAT(rows(repo, {"-E", "Cat|dog"}), ElementsAre("a:Cat", "a:-dog 7"));
  EXPECT_THAT(rows(repo, {"-P", R"(\d(?!x))"}), ElementsAre("a:-dog 7"));
  EXPECT_THAT(rows(repo, {"-e", "-dog", "-e", "cats"}), ElementsAre("a:cats", "a:-dog 7"));
  EXPECT_THAT(rows(repo, {"-v", "t"}), ElementsAre("a:-dog 7"));
  EXPECT_THAT(rows(repo, {"-m1", "-A", "1", "t"}), ElementsAre("a:Cat", "a:cats"));
  EXPECT_THAT(rows(repo, {"-C9", "-B0", "c\\.t"}), ElementsAre("a:c.t", "a:-dog 7"));
  EXPECT_EQ(repo.succeed({"grep", "-l", "t"}), "a\n");
  EXPECT_EQ(repo.succeed({"grep", "-c", "t"}), "a:3\n");
}

TEST(Grep, SaysWhyItFindsNothing) {
  const Sandbox repo;
  repo.write("a", "x\n");
  const Finished none = repo.hashline({"grep", "y"});
  EXPECT_EQ(none.status, 1);
  EXPECT_EQ(none.output + none.errors, "");
  const Finished typo = repo.hashline({"grep", "x", "b"});
  EXPECT_EQ(typo.status, 1);
  EXPECT_THAT(typo.errors, HasSubstr("pathspec 'b' did not match"));
  const Finished broken = repo.hashline({"grep", "-E", "("});
  EXPECT_EQ(broken.status, 128);
  EXPECT_THAT(broken.errors, HasSubstr("'('"));
  EXPECT_EQ(repo.hashline({"grep"}).status, 129);
  EXPECT_THAT(repo.hashline({"grep", "-A", "many", "x"}).errors, HasSubstr("takes a number"));
}

TEST(Grep, CoversTrackedAndUnignoredFilesInPathOrder) {
  const Sandbox repo;
  for (const char* name : {"b.log", "d", "gone", "overlooked"}) repo.write(name, "x\n");
  repo.commit_all();
  repo.git({"update-index", "--assume-unchanged", "overlooked"});
  std::filesystem::remove(repo.path("gone"));
  repo.write("overlooked", "y\nx now\n");
  repo.write(".gitignore", "*.log\n");
  for (const char* name : {"a", "c.log", "c/*", "nested/file"}) repo.write(name, "x\n");
  repo.git({"init", "-q", "nested"});
  repo.write("binary", "x\0\n"s);
  EXPECT_THAT(rows(repo, {"x"}), ElementsAre("a:x", "b.log:x", "c/*:x", "d:x", "overlooked:x now"));
  EXPECT_THAT(rows(repo, {"--cached", "x"}),
              ElementsAre("b.log:x", "d:x", "gone:x", "overlooked:x"));
}

TEST(Grep, FindsMoreUntrackedFilesThanOneCommandTakes) {
  const Sandbox repo;
  for (int number = 0; number < 600; ++number) repo.write("f" + std::to_string(number), "x\n");
  EXPECT_EQ(repo.succeed({"grep", "-l", "x"}), repo.git({"grep", "--untracked", "-l", "x"}));
}

TEST(Grep, PathsAreRelativeToTheCurrentFolder) {
  Sandbox repo;
  repo.write("top", "x\n");
  repo.write("sub/tracked", "x\n");
  repo.commit_all();
  repo.write("sub/new", "x\n");
  repo.enter("sub");
  EXPECT_THAT(rows(repo, {"x"}), ElementsAre("new:x", "tracked:x"));
  EXPECT_THAT(rows(repo, {"x", "..", ":!new"}), ElementsAre("tracked:x", "../top:x"));
}

TEST(Grep, ConfigCannotChangeTheOutput) {
  const Sandbox repo;
  repo.write("sub/a", "x\n");
  repo.commit_all();
  repo.write("sub/b", "x\n");
  const std::string plain = repo.succeed({"grep", "x"});
  for (const char* key : {"grep.column", "grep.fullName", "submodule.recurse"}) {
    repo.git({"config", key, "true"});
  }
  repo.git({"config", "color.ui", "always"});
  repo.git({"config", "color.grep", "always"});
  EXPECT_EQ(repo.succeed({"grep", "x"}), plain);
}

TEST(Grep, HitsWorkInApplyWithNoRead) {
  for (const std::string name : {"plain", "sp ace", "new\nline", "-dash", "é#ABCDEF", ":(x)\"*"}) {
    const Sandbox repo;
    repo.write(name, "\xEF\xBB\xBFhit\r\n}\r\nhit\r\n}");
    const std::string output = repo.succeed({"grep", "-e", "hit", "-e", "}"});
    const auto lines = split(output, '\n');
    ASSERT_EQ(lines.size(), 5U) << name;
    const std::string anchor(lines[3].substr(0, 4));
    EXPECT_EQ(repo.outcome(range_request(std::string(lines[0]), anchor, anchor, {"new"})), "ok");
    EXPECT_EQ(repo.read(name), "\xEF\xBB\xBFhit\r\n}\r\nnew\r\n}");
  }
}

TEST(Grep, HitsOfTheIndexWorkInTheIndex) {
  const Sandbox repo;
  repo.write("a", "old\n");
  repo.commit_all();
  repo.write("a", "other\n");
  const Json file = repo.json({"grep", "--cached", "old"})["files"][0];
  const Json anchor = file["lines"][0]["anchor"];
  EXPECT_EQ(repo.outcome(range_request(file["header"], anchor, anchor, {"new"}), {"--cached"}),
            "ok");
  EXPECT_EQ(repo.blob(":a") + repo.read("a"), "new\nother\n");
}

TEST(Grep, AHitLicensesAnUntaggedEditButRenewsNothing) {
  const Sandbox repo;
  repo.write("a", "x\n");
  repo.succeed({"grep", "-l", "x"});
  EXPECT_EQ(repo.outcome(range_request("a", 1, 1, {"y"})), "missing_tag");
  repo.succeed({"grep", "x"});
  EXPECT_EQ(repo.outcome(range_request("a", 1, 1, {"y"})), "ok");
  repo.write("a", "z\n");
  repo.succeed({"grep", "z"});
  EXPECT_EQ(repo.outcome(range_request("a", 1, 1, {"y"})), "stale");
}

TEST(Grep, ShowsNothingThroughASymlink) {
  const Sandbox repo;
  repo.write("a", "x\n");
  repo.write("folder/b", "x\n");
  std::filesystem::create_symlink("a", repo.path("tracked-link"));
  repo.commit_all();
  std::filesystem::create_symlink("a", repo.path("new-link"));
  std::filesystem::rename(repo.path("folder"), repo.outside("moved"));
  std::filesystem::create_symlink(repo.outside("moved"), repo.path("folder"));
  EXPECT_THAT(rows(repo, {"x"}), ElementsAre("a:x"));
}

TEST(Grep, ShowsTheTextThatReadShows) {
  const Sandbox repo;
  repo.write(".gitattributes", "latin working-tree-encoding=ISO-8859-1\n");
  repo.write("latin", "caf\xe9\n\n");
  repo.write("late-nul", "caf\n" + std::string(9000, 'x') + '\0');
  EXPECT_THAT(rows(repo, {"caf"}), ElementsAre("latin:café"));
  EXPECT_THAT(repo.hashline({"grep", "caf"}).errors, HasSubstr("'late-nul' is a binary file"));
  EXPECT_THAT(rows(repo, {"^$", ".gitattributes", "latin"}), ElementsAre("latin:"));
}

TEST(Grep, MatchesTheTextThatRowsShow) {
  const Sandbox repo;
  repo.write("bom", "\xEF\xBB\xBFone;\nother\n");
  repo.write("crlf", "one;\r\nblank \r\n");
  repo.write("late-crlf", std::string(9000, ';') + "\none;\r\n");
  repo.write("plain", "one;\n");
  repo.commit_all();
  repo.write("untracked", "one;\r\n");
  const Words tracked{"bom:one;", "crlf:one;", "late-crlf:one;", "plain:one;"};
  for (const char* syntax : {"-G", "-E", "-P"}) {
    EXPECT_EQ(rows(repo, {"--cached", syntax, "^one;$"}), tracked);
    EXPECT_EQ(repo.succeed({"grep", "-l", syntax, "^one;$"}),
              "bom\ncrlf\nlate-crlf\nplain\nuntracked\n");
  }
  EXPECT_THAT(rows(repo, {"-P", R"(\s$)"}), ElementsAre("crlf:blank "));
  EXPECT_THAT(rows(repo, {"-v", ";$"}), ElementsAre("bom:other", "crlf:blank "));
  EXPECT_EQ(repo.succeed({"grep", "-c", ";."}), "late-crlf:1\n");
  EXPECT_EQ(repo.succeed({"grep", "-lP", R"(\r$)"}), "crlf\nlate-crlf\nuntracked\n");
  repo.git({"config", "grep.patternType", "extended"});
  EXPECT_THAT(rows(repo, {"^(blank|x) $"}), ElementsAre("crlf:blank "));
}

TEST(Grep, SearchesEveryFileThatReadShows) {
  const Sandbox repo;
  repo.write(
      ".gitattributes",
      "latin working-tree-encoding=ISO-8859-1\nwide working-tree-encoding=UTF-16LE\nlock -diff\n");
  repo.write("latin", "caf\xe9\n");
  repo.write("lock", "café\n");
  repo.write("marked",
             "\xFF\xFE"
             "c\0a\0f\0\xe9\0\r\0\n\0"s);
  repo.write("wide", "c\0a\0f\0\xe9\0\n\0"s);
  const Words all{"latin:café", "lock:café", "marked:café", "wide:café"};
  EXPECT_EQ(rows(repo, {"caf"}), all);
  repo.commit_all();
  EXPECT_EQ(rows(repo, {"-a", "caf"}), all);
  EXPECT_EQ(rows(repo, {"-ai", "CAFÉ"}), all);
  EXPECT_EQ(repo.hashline({"grep", "caf", "lock"}).errors,
            "note: not searched: 1 file that .gitattributes calls binary\n");
}

TEST(Grep, CopiesComeInOrderAndAreRemoved) {
  Sandbox repo;
  std::filesystem::create_directory(repo.outside("tmp"));
  repo.set_variable("TMPDIR=" + repo.outside("tmp"));
  for (int file = 0; file < 1300; ++file)
    repo.write(std::to_string(file), file % 7 == 0 ? "x\n" : "x\r\n");
  EXPECT_EQ(repo.succeed({"grep", "-l", "x$"}), repo.git({"ls-files", "--others"}));
  EXPECT_TRUE(std::filesystem::is_empty(repo.outside("tmp")));
}

TEST(Grep, SaysWhatItPassedOver) {
  const Sandbox repo;
  repo.write("image", std::string(100, '\0') + "hit");
  repo.write("sparse", "hit\n");
  std::filesystem::create_symlink("image", repo.path("link"));
  repo.commit_all();
  repo.git({"update-index", "--skip-worktree", "sparse"});
  std::filesystem::remove(repo.path("sparse"));
  repo.git({"init", "-q", "nested"});
  EXPECT_EQ(
      repo.hashline({"grep", "hit"}).errors,
      "note: not searched: 1 binary file, 1 symlink, 1 file not checked out\n"
      "note: 'nested' is another repository, so it was not searched; run the command there\n");
  repo.write("source", "hit\n\0\n"s);
  EXPECT_THAT(repo.hashline({"grep", "hit"}).errors,
              ::testing::ContainsRegex("'source' .* its hits are left out"));
}

TEST(Grep, AFileThatChangesAfterGitReadItIsSearchedAgain) {
  const Sandbox repo;
  for (const char* name : {"a", "b"}) repo.write(name, "hit\nother\n");
  Workspace workspace(Repository::discover(repo.directory()), {});
  Words shown;
  Grep grep({}, SIZE_MAX, [&](const FileMatches& matches) {
    // The hits of `a` are complete only once git has printed one of `b`.
    repo.write("b", "other\nhit again\n");
    for (const std::size_t line : matches.lines) {
      shown.emplace_back(matches.excerpt.version->lines().text(line));
    }
  });
  grep.search(workspace, {.patterns = {"hit"}});
  EXPECT_THAT(shown, ElementsAre("hit", "hit again"));
}

TEST(Grep, ALongSearchShowsWhatAShortOneDoes) {
  const Sandbox repo;
  repo.write(".gitattributes", "latin working-tree-encoding=ISO-8859-1\n");
  for (int file = 100; file < 500; ++file) {
    repo.write(formatted("first/{}", file), formatted("hit {}\n{:{}}\n", file, "", 40 * file));
  }
  repo.write("odd/large", "hit\n" + numbered_lines(120'000));
  repo.write("odd/late-nul", "hit\n" + std::string(9000, 'x') + '\0');
  repo.write("odd/latin", "hit caf\xe9\n");
  repo.write("odd/linked/secret", "hit\n");
  repo.write("odd/plain", "\xEF\xBB\xBFhit\r\n");
  repo.commit_all();
  std::filesystem::rename(repo.path("odd/linked"), repo.outside("moved"));
  std::filesystem::create_symlink(repo.outside("moved"), repo.path("odd/linked"));

  const Finished odd = repo.hashline({"grep", "hit", "odd"});
  ASSERT_THAT(odd.output, ::testing::AllOf(HasSubstr("odd/large"), HasSubstr("café"),
                                           Not(HasSubstr("secret"))));
  Words read{"read", "--lines", "1"};
  for (int file = 100; file < 500; ++file) read.push_back(formatted("first/{}", file));
  const Finished all = repo.hashline({"grep", "hit"});
  EXPECT_EQ(all.output, repo.succeed(read) + odd.output);
  EXPECT_EQ(all.errors, odd.errors);
}

TEST(Prompt, ExamplesRunAsWritten) {
  const Sandbox repo;
  const std::string prompt = repo.succeed({"prompt"});
  Words scripts;
  std::string read_output;
  std::string* block = nullptr;
  for (const std::string_view line : split(prompt, '\n')) {
    if (!line.starts_with("```")) {
      if (block != nullptr) block->append(line) += '\n';
    } else {
      block = block != nullptr ? nullptr : line == "```sh" ? &scripts.emplace_back() : &read_output;
    }
  }
  std::string file;
  for (const std::string_view row : split(read_output, '\n')) {
    if (const std::size_t bar = row.find(kRowBar); bar != row.npos) {
      file.append(row.substr(bar + kRowBar.size())) += '\n';
    }
  }
  repo.write("app.py", file);

  ASSERT_EQ(scripts.size(), 3U);
  Words outputs;
  for (const std::string& script : scripts) {
    const Finished finished = repo.run({"sh", "-ec", script});
    EXPECT_EQ(finished.status, 0) << finished.errors;
    outputs.push_back(finished.output);
  }
  EXPECT_THAT(outputs[0], ::testing::EndsWith(read_output));
  EXPECT_EQ(repo.read("app.py"),
            "import sys\nimport os\ndef greet(name):\n    print('Hello', name)\n");
  EXPECT_THAT(outputs[2], HasSubstr("deleted new.py"));
  EXPECT_FALSE(repo.exists("new.py"));
}

}  // namespace
}  // namespace hashline::testing
