#include <filesystem>

#include "mcp/fixture.hpp"

namespace hashline::testing {
namespace {

TEST_F(Mcp, GlobsMeanWhatModelsMeanByThem) {
  for (const char* name :
       {"app/[id]/p.tsx", "app/i/p.tsx", "chart.js/README", "src/a.ts", "src/d/b.ts", "top.js"})
    repo.write(name, "x\n");
  repo.commit_all();
  repo.write("src/c.js", "x\n");
  const std::vector<std::pair<const char*, const char*>> cases{
      {R"({"paths": ["src/**/*.ts"]})", "src/a.ts\nsrc/d/b.ts\n"},
      {R"({"paths": "[\"src/*.ts\"]"})", "src/a.ts\nsrc/d/b.ts\n"},
      {R"({"paths": ["./src/**/*.{js,t{s,sx}}", ":!src/d"]})", "src/a.ts\nsrc/c.js\n"},
      {R"({"paths": ["**/*.js"]})", "src/c.js\ntop.js\n"},
      {R"({"paths": ["*.js"]})", "src/c.js\ntop.js\n"},
      {R"({"paths": ["**/d"]})", "src/d/b.ts\n"},
      {R"({"paths": ["{src/d,chart.js}/"]})", "chart.js/README\nsrc/d/b.ts\n"},
      {R"({"paths": ["app/[id]/*.tsx"]})", "app/[id]/p.tsx\n"},
      {R"({"paths": ["src/**", "!*.ts"]})", "src/c.js\n"},
      {R"json({"paths": [":(glob,icase)SRC/*.TS"]})json", "src/a.ts\n"},
      {R"({"paths": ["¶src/a.ts#ABCDEF"]})", "src/a.ts\n"},
      {R"({"glob": "src/*.ts"})", "src/a.ts\n"},
      {R"({"glob": "b.ts *.js"})", "src/c.js\nsrc/d/b.ts\ntop.js\n"},
      {R"({"path": "src", "glob": "d/*"})", "src/d/b.ts\n"},
      {R"({"path": "src", "glob": "!d"})", "src/a.ts\nsrc/c.js\n"},
      {R"({"path": "src", "exclude": "*.ts"})", "src/c.js\n"}};
  for (const auto& [arguments, paths] : cases)
    EXPECT_EQ(found(Json::parse(arguments)), paths) << arguments;
  EXPECT_EQ(found({{"path", repo.path("src/**/a.*")}}), "src/a.ts\n");
  std::string bomb;
  for (int group = 0; group < 40; ++group) bomb += "{a,b}";
  EXPECT_THAT(refusal("grep", {{"pattern", "x"}, {"path", bomb}}), HasSubstr("(too_large)"));

  repo.enter("src");
  restart();
  EXPECT_EQ(found({{"path", "*.js"}}), "c.js\n");
  EXPECT_EQ(found({{"path", ":/*.js"}}), "c.js\n../top.js\n");
}

TEST_F(Mcp, NoMatchIsSaidOnlyOfWhatWasSearched) {
  repo.write("a", "y\n");
  repo.write(".gitignore", "out\n");
  repo.write("out/b", "x\n");
  EXPECT_THAT(refusal("grep", {{"pattern", "x"}, {"path", "out"}}), HasSubstr("ignored files"));
  EXPECT_THAT(refusal("grep", {{"pattern", "x"}, {"glob", "*.zig"}}), HasSubstr("no such file"));
  EXPECT_THAT(call("grep", {{"pattern", "y"}, {"paths", {"a", "typo"}}}),
              HasSubstr("note: 'typo' names no file"));
  std::filesystem::create_symlink("a", repo.path("link"));
  EXPECT_EQ(row_texts(call("grep", {{"pattern", "y"}, {"path", "link"}})), "y\n");
}

TEST_F(Mcp, ASearchGoesIntoSubmodulesButNotIntoOtherWorktrees) {
  repo.write("a.c", "x\n");
  make_repository("libs/sub", "src/b.c", "x\n");
  make_repository("libs/absent", "c.c", "x\n");
  repo.commit_all();
  std::filesystem::remove_all(repo.path("libs/absent"));
  std::filesystem::create_directory(repo.path("libs/absent"));
  make_repository("libs/sub/clone", "d.c", "x\n");
  repo.git({"worktree", "add", "-q", "linked"});

  EXPECT_EQ(call("grep", {{"pattern", "x"}, {"output", "paths"}, {"path", "*.c"}}),
            "a.c\nlibs/sub/src/b.c\nlibs/sub/clone/d.c\n"
            "note: submodule 'libs/absent' is not checked out, so it was not searched\n"
            "note: 'linked' is another worktree; to search it, name it in 'paths'\n");
  EXPECT_EQ(found({{"paths", {"libs/sub", "libs/sub/src", ":!libs/sub/clone"}}}),
            "libs/sub/src/b.c\n");
  EXPECT_EQ(found({{"path", "libs/*/src/**/*.c"}}), "libs/sub/src/b.c\n");
  EXPECT_EQ(found({{"path", "linked"}}), "linked/a.c\n");
  EXPECT_THAT(refusal("grep", {{"pattern", "x"}, {"path", "libs/absent"}}),
              HasSubstr("not checked out"));
}

TEST_F(Mcp, PagesGoOnFromOneRepositoryToTheNext) {
  repo.write("a", numbered_lines(500));
  make_repository("one", "b", numbered_lines(1500));
  make_repository("two", "c", numbered_lines(500));
  std::string texts;
  for (std::string skip = "0"; !skip.empty();) {
    const std::string page =
        call("grep", {{"pattern", "line"}, {"skip", skip}, {"max_count", 1400}});
    texts += row_texts(page);
    skip = after(page, "with skip ", ']');
  }
  EXPECT_EQ(texts, numbered_lines(500) + numbered_lines(1400) + numbered_lines(500));
}

}  // namespace
}  // namespace hashline::testing
