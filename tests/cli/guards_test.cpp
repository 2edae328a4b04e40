#include "support/sandbox.hpp"

namespace hashline::testing {
namespace {

TEST(EchoGuard, RefusesOnlyWhatWasShownForThisFile) {
  const Sandbox repo;
  repo.write("a.txt", "a\nb\n");
  repo.write("other.txt", "other\n");
  const auto [header, tag, anchor] = repo.view("a.txt");
  const Sandbox::View other = repo.view("other.txt");
  for (const std::string& echo : {anchor[1] + "│foo", "  2#" + anchor[2] + ":foo", header}) {
    EXPECT_EQ(repo.outcome(replace(header, 1, 1, {"fine", echo})), "echoed_anchor") << echo;
    EXPECT_EQ(repo.json({"write", header}, echo + '\n')["code"], "echoed_anchor") << echo;
    EXPECT_EQ(repo.outcome(replace(header, 1, 1, {echo}), {"--force", "--check"}), "ok") << echo;
  }
  for (const std::string& text :
       {other.anchor[1] + "│other", other.header, anchor[1] + ": foo", std::string("1:foo")}) {
    EXPECT_EQ(repo.outcome(replace(header, 1, 1, {text}), {"--check"}), "ok") << text;
  }
  repo.succeed({"read", "--format=line", "a.txt"});
  EXPECT_EQ(repo.outcome(replace(header, 1, 1, {"1:foo"})), "echoed_anchor");
}

TEST(EchoGuard, RefusesALongLineSentBackAsItWasClipped) {
  const Sandbox repo;
  repo.write("a.txt", std::string(900, 'x') + "\nb\n");
  const std::string answer = repo.succeed({"apply", "--format=line", "-mWhy, and how"},
                                          replace(repo.view("a.txt").header, 2, 2, {"B"}).dump());
  const std::size_t start = answer.find("\n1:") + 3;
  const std::string row = answer.substr(start, answer.find('\n', start) - start);
  EXPECT_EQ(repo.outcome(replace(answer.substr(0, answer.find('\n')), 1, 1, {"y" + row})),
            "echoed_anchor");
}

TEST(BoundaryGuard, RefusesWithProofAndGivesTheRightRange) {
  const Sandbox repo;
  repo.write("a.js", "f() {\nx\n}\n");
  const auto [header, tag, anchor] = repo.view("a.js");
  for (const std::string policy : {"warn", "off"}) {
    EXPECT_EQ(repo.outcome(replace(header, 2, 2, {"y", "}"}), {"--syntax", policy}),
              "doubled_boundary");
  }
  const Json retry = repo.apply(replace(header, anchor[2], anchor[2], {"y", "}"})).at("retry");
  EXPECT_EQ(retry["patch"][0]["old_range"], Json::array({anchor[2], anchor[3]}));
  EXPECT_EQ(repo.outcome(retry), "ok");
  EXPECT_EQ(repo.read("a.js"), "f() {\ny\n}\n");
}

TEST(BoundaryGuard, CatchesARepeatedOpenerToo) {
  const Sandbox repo;
  repo.write("a.js", "function f() {\n  x();\n}\n");
  EXPECT_EQ(
      repo.apply(replace(repo.view("a.js").header, 2, 2, {"function f() {", "  y();"}))["hint"],
      "use the range [1, 2]");
}

TEST(BoundaryGuard, OnlyWarnsWithoutProof) {
  const Sandbox repo;
  repo.write("a.txt", "f() {\nx\n}\n");
  EXPECT_EQ(repo.apply(replace(repo.view("a.txt").header, 2, 2,
                               {"y", "}"}))["files"][0]["warnings"][0]["code"],
            "doubled_boundary");
  repo.write("a.js", "if (a) {\nx\n}\n");
  EXPECT_EQ(repo.outcome(replace(repo.view("a.js").header, 2, 2, {"if (b) {", "}"})), "ok");
}

TEST(SyntaxGuard, FollowsThePolicyForRangesAndAlwaysRefusesBlocks) {
  const Sandbox repo;
  repo.write("a.py", "def f():\n    return 1\n");
  const std::string header = repo.view("a.py").header;
  const Json range = replace(header, 2, 2, {"    return (1"});
  EXPECT_THAT(repo.succeed({"apply", "--check"}, range.dump()),
              HasSubstr("the edit adds a syntax error (syntax)"));
  EXPECT_THAT(repo.succeed({"apply", "--check", "--syntax=off"}, range.dump()),
              Not(HasSubstr("warning")));
  Json block = at(header, {{"block", 1}}, "def f(:");
  EXPECT_EQ(repo.outcome(block, {"--syntax=off"}), "syntax");
  repo.git({"config", "hashline.syntax", "refuse"});
  EXPECT_EQ(repo.outcome(range), "syntax");
  EXPECT_EQ(repo.json({"write", header}, "def f(:\n")["code"], "syntax");
  block["force"] = true;
  EXPECT_EQ(repo.outcome(block), "ok");
}

TEST(SyntaxGuard, AppliesValidCodeThatAGrammarCannotRead) {
  const Sandbox repo;
  const std::array<const char*, 3> cases[] = {
      {"a.jsx", "a;\n", "a = <p>Salt & Pepper</p>;"},
      {"a.ts", "a;\n", "export type * from './a';"},
      {"a.css", "a { b: c }\n", "a { b: url(../a.png) }"},
      {"a.py", "a\n", "class Box[T = int]: pass"},
      {"tsconfig.json", "{}\n", R"({"a": 1, /* b */})"},
      {"a.yaml", "a: 1\n", "{{- if .Values.a }}\na: 1\n{{- end }}"}};
  for (const auto& [name, text, content] : cases) {
    repo.write(name, text);
    const Json answer =
        repo.apply(at(repo.view(name).header, {{"block", 1}}, content), {"--syntax=refuse"});
    EXPECT_EQ(answer.at("files")[0]["warnings"], Json::array()) << name;
    EXPECT_EQ(repo.read(name), std::string(content) + '\n');
  }
}

TEST(SyntaxGuard, NamesTheLineAndTheCause) {
  const Sandbox repo;
  repo.write("a.ipynb", "{\n\"cells\": [],\n\"nbformat\": 4\n}\n");
  const Json edit = replace(repo.view("a.ipynb").header, 2, 2, {R"("cells": [])"});
  EXPECT_THAT(repo.apply(edit, {"--syntax=refuse"}).dump(),
              HasSubstr(R"(line 2 ('\"cells\": []'): a comma is missing after this value)"));
  const Json warning = repo.apply(edit).at("files")[0]["warnings"].at(0);
  EXPECT_EQ(warning["line"], 2);
  EXPECT_EQ(warning["message"],
            "a comma is missing after this value, so the edit adds a syntax error");
}

TEST(SyntaxGuard, NeitherRefusesNorFailsVerifyWithoutProof) {
  const Sandbox repo;
  repo.write("a.yml", "a:\n  b: 1\n");
  repo.commit_all();
  const Json edit = at(repo.view("a.yml").header, {{"block", 2}}, "  b: 1\n   c: 2");
  EXPECT_THAT(repo.succeed({"apply", "--syntax=refuse", "--stage"}, edit.dump()),
              HasSubstr("though the code may be valid (syntax)"));
  EXPECT_THAT(repo.succeed({"verify", "--strict", "--syntax=refuse"}),
              HasSubstr("though the code may be valid"));
}

TEST(SyntaxGuard, CountsOnlyErrorsThatTheEditAdds) {
  const Sandbox repo;
  repo.write("a.js", "function f() {\n  return 1;\n}\n\nlet = = 3;\n");
  const Json answer =
      repo.apply(at(repo.view("a.js").header, {{"block", 1}}, "const f = 2;"), {"--syntax=refuse"});
  EXPECT_EQ(answer["files"][0]["warnings"], Json::array());
}

TEST(Blocks, AreNeitherTooBigNorTooSmall) {
  const Sandbox repo;
  const auto after = [&](const std::string& name, const std::string& text, int line,
                         const Json& content) {
    repo.write(name, text);
    const std::string outcome =
        repo.outcome(at(repo.view(name).header, {{"block", line}}, content));
    return outcome == "ok" ? repo.read(name) : outcome;
  };
  EXPECT_EQ(after("a.py", "def f():\n  if a:\n    b()\n  c()\n", 2, nullptr), "def f():\n  c()\n");
  EXPECT_EQ(after("a.ts", "export const f = () => {\n  a();\n};\n", 1, "export const f = 1;"),
            "export const f = 1;\n");
  EXPECT_EQ(after("a.py", "@cache\ndef f():\n  a()\nb()\n", 2, nullptr), "b()\n");
  EXPECT_EQ(after("a.py", "@cache\ndef f():\n  a()\nb()\n", 2, "def g(): pass"),
            "@cache\ndef g(): pass\nb()\n");
  EXPECT_EQ(after("a.js", "if (a) {\n  b();\n} c();\n", 1, nullptr), "no_block");
}

}  // namespace

}  // namespace hashline::testing
