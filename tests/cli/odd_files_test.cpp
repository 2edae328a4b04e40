#include "hashline/text/quote.hpp"
#include "support/sandbox.hpp"

// Paths and content that are probably not what was meant.

namespace hashline::testing {
namespace {

using ::testing::AllOf;

TEST(NewPaths, ThatArePlainlyNoPathsAreRefused) {
  const Sandbox repo;
  repo.write("src/f.txt", "one\n");
  repo.write("a b.txt", "one\n");
  repo.commit_all();
  const std::string header = repo.view("src/f.txt").header;
  for (const char* path : {"src/f.txt:1-20",
                           "new.txt:12:3",
                           "src/f.txt#L1-L9",
                           "src/f.txt#TAG",
                           "src/f.txt (lines 1-2)",
                           "file:///tmp/x",
                           "https://example.com/x",
                           "C:\\x.txt",
                           "src\\new.txt",
                           "$HOME/x",
                           "${DIR}/x",
                           "%TEMP%/x",
                           "~other/x",
                           "src/*.txt",
                           "@src/f.txt",
                           "b/src/f.txt",
                           "`new.txt`",
                           "<path>",
                           "-",
                           "new.txt\n",
                           "new.txt ",
                           "src/f\u200B.txt",
                           "a\u00A0b.txt",
                           "sr\u00ADc/new.txt",
                           "new/",
                           "src/f.txt 1-20",
                           "src/f.txt(3)",
                           "HEAD:src/f.txt",
                           "src/f.txt,b.txt",
                           "src/{a,b}.txt",
                           "src/.../x",
                           "[n.py](n.py)"}) {
    EXPECT_EQ(repo.json({"write", "--", path}, "x\n").value("code", ""), "bad_request") << path;
    EXPECT_EQ(repo.outcome(at(path, "append", "x")), "bad_request") << path;
    EXPECT_EQ(repo.outcome({{"path", header}, {"move", path}}), "bad_request") << path;
  }
  EXPECT_EQ(repo.outcome(at("print(1)\nx = 1", "append", "new.py")), "bad_request");
  EXPECT_EQ(repo.json({"write", "~/notes.md"}, "x\n").at("code"), "outside_worktree");
  EXPECT_EQ(repo.status(), "");
}

TEST(NewPaths, ThatFrameworksUseAreTaken) {
  const Sandbox repo;
  repo.write("README.md", "one\n");
  for (const char* path : {"app/[id]/(group)/+page.ts", "routes/$id.tsx", "@types/x.d.ts", "a/new",
                           "{{name}}/x", "docs/README.md", "C#/x.cs", "~lock", "readme.md"}) {
    repo.succeed({"write", path}, "x\n");
  }
  repo.succeed({"write", "--force", "f.txt:1"}, "x\n");
}

TEST(NewPaths, StartAtHomeWithATilde) {
  Sandbox repo;
  repo.set_variable("HOME=" + repo.directory());
  repo.succeed({"write", "~/notes.md"}, "x\n");
  EXPECT_EQ(repo.status(), "?? notes.md\n");
}

TEST(MissingFiles, AreOfferedUnderTheirRealName) {
  const Sandbox repo;
  for (const auto& [real, typed] : std::vector<std::pair<std::string, std::string>>{
           {"Shot 9.41\u202FAM.txt", "Shot 9.41 AM.txt"},
           {"dir\u200B/a.txt", "dir/a.txt"},
           {"cafe\u0301.txt", "caf\u00E9.txt"},
           {"\u00FCber.txt", "u\u0308ber.txt"},
           {"b.txt\r", "b.txt"},
           {"c.txt", "\uFEFFc.txt"},
           {"Makefile", "makefile"}}) {
    repo.write(real, "one\n");
    for (const Json& answer : {repo.json({"read", typed}), repo.apply(replace(typed, 1, 1, {}))}) {
      const std::string hint = answer.value("hint", "");
      EXPECT_THAT(hint, HasSubstr(one_line(real))) << typed;
      if (const std::size_t quote = hint.find('"'); quote != std::string::npos) {
        repo.succeed({"read", hint.substr(quote)});
      }
    }
  }
}

TEST(ControlCharacters, ThatAreNewNeedForceAndAreShownEscaped) {
  const Sandbox repo;
  repo.write("a.py", "x = 1\r\n");
  const std::string header = repo.view("a.py").header;
  for (const char* text : {"r'\bfoo\b'", "'\frac'", "'\right'", "x = 2\r", "'\x1b[m'"}) {
    EXPECT_THAT(repo.hashline({"apply"}, replace(header, 1, 1, {text}).dump()).errors,
                AllOf(HasSubstr("(control_character)"), HasSubstr(one_line(text))));
    EXPECT_EQ(repo.outcome(at("new.py", "append", Words{text})),
              text[0] == 'x' ? "ok" : "control_character");
    repo.run({"rm", "-f", "new.py"});
  }
  EXPECT_THAT(repo.succeed({"apply", "--force"}, replace(header, 1, 1, {"'\b'"}).dump()),
              HasSubstr("│'\\b'\n"));
  EXPECT_EQ(repo.outcome(at("a.py", "append", "'\b\t'")), "ok");
  repo.succeed({"write", "colours"}, "\x1b[m\n");
  EXPECT_EQ(repo.read("a.py") + repo.read("colours"), "'\b'\r\n'\b\t'\r\n\x1b[m\n");
}

TEST(CarriageReturns, AsLineEndsAreNamed) {
  const Sandbox repo;
  for (const char* text : {"one\rtwo\r", "one\rtwo\rthree\n"}) {
    repo.write("a.txt", text);
    EXPECT_THAT(repo.hashline({"read", "a.txt"}).errors, HasSubstr("carriage return (CR)"));
    EXPECT_THAT(repo.hashline({"write", "a.txt"}, "one\n2\n").errors, HasSubstr("(CR)"));
    EXPECT_EQ(repo.outcome(replace("a.txt", 1, 1, {"one", "2"})), "encoding");
    EXPECT_EQ(repo.read("a.txt"), text);
  }
  repo.succeed({"write", "a.txt"}, "one\r2\r");
}

TEST(Nul, IsNamedWithItsLine) {
  const Sandbox repo;
  repo.write("a.c", numbered_lines(3) + std::string("char c = '\0';\n", 14));
  EXPECT_THAT(repo.hashline({"read", "a.c"}).errors,
              AllOf(HasSubstr("a NUL byte on line 4 (binary)"), Not(HasSubstr("UTF-16"))));
  repo.write("a.c", std::string("i\0n\0t\0\n\0", 8));
  EXPECT_THAT(repo.hashline({"read", "a.c"}).errors, HasSubstr("UTF-16"));
}

TEST(IgnoredFiles, LeaveNoCopyWhenTheyAreShown) {
  const Sandbox repo;
  repo.write(".gitignore", ".env\nprivate/\n");
  for (const std::string name : {".env", "private/key.py"}) {
    repo.write(name, "KEY='hunter2'\n");
    repo.succeed({"read", name});
    repo.write(name, "KEY='hunter2'\nMORE=1\n");
    EXPECT_EQ(repo.outcome(replace(name, 1, 1, {})), "stale");
  }
  EXPECT_EQ(repo.run({"grep", "-r", "hunter2", ".git"}).status, 1);
}

}  // namespace
}  // namespace hashline::testing
