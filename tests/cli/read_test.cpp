#include <sys/stat.h>

#include <filesystem>
#include <set>

#include "hashline/text/strings.hpp"
#include "support/sandbox.hpp"

namespace hashline::testing {
namespace {

using namespace std::string_literals;
using ::testing::MatchesRegex;

TEST(Read, PrintsEachFormat) {
  const Sandbox repo;
  repo.write("a.txt", "one\n\ttwo\n");
  const auto [header, tag, anchor] = repo.view("a.txt");
  EXPECT_THAT(anchor[1], MatchesRegex("[0-9a-f]{4}"));
  EXPECT_EQ(repo.succeed({"read", "a.txt"}),
            header + "\n" + anchor[1] + "│one\n" + anchor[2] + "│\ttwo\n");
  EXPECT_EQ(repo.succeed({"read", "--format", "line-hash", "a.txt"}),
            header + "\n1#" + anchor[1] + ":one\n2#" + anchor[2] + ":\ttwo\n");
  repo.git({"config", "hashline.format", "line"});
  EXPECT_EQ(repo.succeed({"read", "a.txt"}), header + "\n1:one\n2:\ttwo\n");
}

TEST(Read, TagIsTheStartOfTheBlobIdInEitherAlgorithm) {
  for (const std::string format : {"sha1", "sha256"}) {
    const Sandbox repo({"--object-format=" + format});
    repo.git({"config", "core.autocrlf", "true"});
    repo.write("a.txt", "one\r\n");
    const std::string id = repo.git({"hash-object", "--no-filters", "a.txt"});
    EXPECT_EQ(repo.view("a.txt").header, "¶a.txt#" + to_upper(id.substr(0, 6)));
    EXPECT_EQ(repo.json({"read", "a.txt"})["files"][0]["blob"], trim(id));
  }
}

TEST(Read, HidesBomAndCarriageReturnsAndAddsNoLine) {
  const Sandbox repo;
  repo.write("a.txt", "\xEF\xBB\xBFone\r\ntwo\r\n");
  repo.write("empty.txt", "");
  EXPECT_THAT(repo.succeed({"read", "--format=line", "a.txt"}),
              ::testing::EndsWith("\n1:one\n2:two\n"));
  EXPECT_EQ(repo.succeed({"read", "empty.txt"}), "¶empty.txt#E69DE2\n");
}

TEST(Read, ShowsARangeWithTheAnchorsOfTheWholeFile) {
  const Sandbox repo;
  repo.write("a.txt", "}\n}\n}\n}\n");
  const auto [header, tag, anchor] = repo.view("a.txt");
  EXPECT_EQ(repo.succeed({"read", "--lines", "3-99", "a.txt"}),
            header + "\n" + anchor[3] + "│}\n" + anchor[4] + "│}\n");
  EXPECT_THAT(repo.hashline({"read", "--lines", "5-6", "a.txt"}).errors,
              HasSubstr("there is no line 5: the file has 4 lines"));
  EXPECT_EQ(repo.hashline({"read", "--lines", "3-2", "a.txt"}).status, 129);
}

TEST(Read, ShowsABlockByNumberOrAnchor) {
  const Sandbox repo;
  repo.write("a.py", "x = 1\ndef f():\n    pass\n\ny = 2\n");
  const auto [header, tag, anchor] = repo.view("a.py");
  for (const std::string& line : {"2"s, anchor[2], to_upper(anchor[2])}) {
    EXPECT_EQ(repo.succeed({"read", "--format=line", "--block", line, "a.py"}),
              header + "\n2:def f():\n3:    pass\n");
  }
  repo.write("a.txt", "x\n");
  EXPECT_THAT(repo.hashline({"read", "--block", "1", "a.txt"}).errors, HasSubstr("use a range"));
}

TEST(Read, OutlinesDefinitionsWithAnchorsThatWork) {
  const Sandbox repo;
  repo.write("a.py", "class A:\n    def f(self):\n        pass\n");
  const Json file = repo.json({"read", "--outline", "a.py"})["files"][0];
  const std::string anchor = file["outline"][1]["anchor"];
  EXPECT_THAT(repo.succeed({"read", "--outline", "a.py"}),
              HasSubstr("(3 lines) class A:\n  2#" + anchor + " (2 lines) def f(self):\n"));
  EXPECT_EQ(repo.outcome(at(file["header"], {{"block", anchor}}, "    x = 1")), "ok");
  EXPECT_EQ(repo.read("a.py"), "class A:\n    x = 1\n");
}

TEST(Read, ShowsTheFilesItCanBesideOneItCannot) {
  const Sandbox repo;
  repo.write("a.txt", "a\n");
  repo.write("b,c.txt", "b\n");
  const Finished finished = repo.hashline({"read", "a.txt", "missing.txt", "b,c.txt"});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.output, ::testing::AllOf(StartsWith("¶a.txt#"), HasSubstr("¶b,c.txt#")));
  EXPECT_EQ(finished.errors, "error: there is no file 'missing.txt' (not_found)\n");
}

TEST(Read, GivesEachFilesStateInJson) {
  const Sandbox repo;
  repo.write(".gitattributes", "*.txt eol=crlf\n");
  repo.write("clean.txt", "a\r\n");
  repo.write("modified.txt", "a\r\n");
  repo.commit_all();
  repo.write("modified.txt", "b\r\n");
  repo.write("untracked.txt", "c\r\n");
  const Json files = repo.json({"read", "clean.txt", "modified.txt", "untracked.txt"})["files"];
  EXPECT_EQ(files[0]["state"], "clean");
  EXPECT_EQ(files[1]["state"], "modified");
  EXPECT_EQ(files[1]["index_blob"], trim(repo.git({"rev-parse", ":modified.txt"})));
  EXPECT_EQ(files[2]["state"], "untracked");
  EXPECT_EQ(files[2]["lines"][0]["text"], "c");
}

TEST(Read, TakesAndGivesPathsFromTheCurrentDirectory) {
  Sandbox repo;
  repo.write("top.txt", "a\n");
  repo.write("sub/a.txt", "a\n");
  const std::string absolute = repo.path("top.txt");
  repo.enter("sub");
  EXPECT_THAT(repo.view("./a.txt").header, StartsWith("¶a.txt#"));
  EXPECT_THAT(repo.view("../top.txt").header, StartsWith("¶../top.txt#"));
  EXPECT_THAT(repo.view(absolute).header, StartsWith("¶../top.txt#"));
}

TEST(Read, RefusesWhatIsNoTextFile) {
  const Sandbox repo;
  repo.write("image.png", "\x89PNG\0\1"s);
  repo.write("dir/a.txt", "");
  repo.write("huge.txt", "");
  std::filesystem::resize_file(repo.path("huge.txt"), (256 << 20) + 1);
  ASSERT_EQ(mkfifo(repo.path("fifo").c_str(), 0600), 0);
  EXPECT_EQ(repo.json({"read", "image.png"})["code"], "binary");
  EXPECT_EQ(repo.json({"read", "huge.txt"})["code"], "too_large");
  EXPECT_EQ(repo.json({"read", "dir"})["message"], "'dir' is a directory");
  EXPECT_EQ(repo.json({"read", "fifo"})["message"], "'fifo' is not a regular file");
}

TEST(Read, FailsOutsideARepositoryAndOnBadUsage) {
  Sandbox repo;
  EXPECT_EQ(repo.hashline({"read"}).status, 129);
  EXPECT_THAT(repo.hashline({"read", "--nope", "a"}).errors,
              StartsWith("error: option 'nope' does not exist\nusage: git hashline read"));
  repo.write(repo.outside("plain/a.txt"), "a\n");
  repo.enter(repo.outside("plain"));
  const Finished finished = repo.hashline({"read", "a.txt"});
  EXPECT_EQ(finished.status, 128);
  EXPECT_THAT(finished.errors, StartsWith("fatal: not a git repository"));
}

TEST(Read, KeepsALargeVersionForThreeWayBeforeItEnds) {
  const Sandbox repo;
  const std::string text = numbered_lines(100'000);
  repo.write("a.txt", text);
  const Sandbox::View view = repo.view("a.txt");
  ASSERT_EQ(view.anchor.size(), 100'001);
  repo.write("a.txt", "top\n" + text);
  EXPECT_EQ(repo.outcome(replace(view.header, 50, 50, {"new"}), {"--3way"}), "ok");
  EXPECT_TRUE(repo.read("a.txt") == "top\n" + replaced(text, "line 50\n", "new\n"));
}

TEST(Read, GivesEveryRowOfSeveralFilesInJson) {
  const Sandbox repo;
  const Words odd{"plain", "", "\"quoted\"", "back\\slash", "\ttab", "\x7f", "é", "\x1b[0m"};
  repo.write("odd", join(odd, "\n") + "\ncaf\xe9\n");
  repo.write("long", numbered_lines(5000));
  repo.write("empty", "");
  const Json result = repo.json({"read", "odd", "missing", "long", "empty"});
  EXPECT_EQ(result["code"], "not_found");
  const Json& files = result["files"];
  ASSERT_EQ(files.size(), 3);
  for (std::size_t line = 0; line < odd.size(); ++line) {
    EXPECT_EQ(files[0]["lines"][line]["text"], odd[line]);
  }
  EXPECT_EQ(files[0]["lines"].back()["text"], "caf\uFFFD");
  EXPECT_EQ(files[1]["lines"].size(), 5000);
  EXPECT_EQ(
      files[1]["lines"].back(),
      (Json{{"line", 5000}, {"anchor", repo.view("long").anchor[5000]}, {"text", "line 5000"}}));
  EXPECT_EQ(files[2]["lines"], Json::array());
}

TEST(Streams, ThatAreClosedFailAndAreNotTakenByOtherFiles) {
  const Sandbox repo;
  repo.write("a.txt", numbered_lines(100'000));
  for (const std::string words : {"log --json", "read a.txt"}) {
    const Finished finished = repo.run({"sh", "-c", "git-hashline " + words + " <&- >&-"});
    EXPECT_EQ(finished.status, 128) << words;
    EXPECT_THAT(finished.errors, HasSubstr("standard output"));
  }
}

TEST(Streams, ThatDoNotBlockAreWaitedFor) {
  const Sandbox repo;
  const std::string text = numbered_lines(50'000);
  const std::string script = R"sh(
    unblocked() {
      python3 -c 'import os, sys
for stream in 0, 1: os.set_blocking(stream, False)
os.execvp("git-hashline", ["git-hashline", *sys.argv[1:]])' "$@"
    }
    { sleep 0.3; cat; } | unblocked write a.txt >/dev/null
    unblocked read a.txt | { sleep 0.3; cat; })sh";
  const Finished finished = repo.run({"sh", "-c", script}, text);
  ASSERT_EQ(finished.errors, "");
  EXPECT_TRUE(repo.read("a.txt") == text);
  EXPECT_TRUE(finished.output == repo.succeed({"read", "a.txt"}));
}

TEST(FastPath, ReadAndApplyNeitherLoadTheIndexNorLibgit2) {
  Sandbox repo;
  repo.write("a.py", "x = 1\ny = 2\n");
  repo.commit_all();
  repo.write(".git/index", "not an index");
  repo.set_variable("LD_DEBUG=files");
  const Finished read = repo.hashline({"read", "a.py"});
  const Finished applied = repo.hashline({"apply"}, replace("a.py", 1, 1, {"x = 3"}).dump());
  EXPECT_EQ(repo.read("a.py"), "x = 3\ny = 2\n");
  EXPECT_THAT(read.errors + applied.errors,
              ::testing::AllOf(HasSubstr("libc.so"), Not(HasSubstr("libgit2"))));
}

}  // namespace

}  // namespace hashline::testing
