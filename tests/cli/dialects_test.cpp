#include "hashline/text/format.hpp"
#include "support/sandbox.hpp"

// Each kind of request that the two dialects' prompts teach, and each that they call wrong.

namespace hashline::testing {
namespace {

class PatchDialect : public ::testing::Test {
 protected:
  void SetUp() override {
    repo.write("src/area.ts", source);
    anchor = repo.view("src/area.ts").anchor;
  }
  std::string send(const std::string& patch) const {
    return repo.json({"apply"}, R"({"path": "src/area.ts", "patch": [)" + patch + "]}")
        .value("code", "ok");
  }
  static std::string range(const std::string& first, const std::string& last) {
    return R"("old_range": [")" + first + R"(", ")" + last + R"("])";
  }
  std::string file() const { return repo.read("src/area.ts"); }

  const std::string source =
      "function area(side: number) {\n  let size = 0;\n  size += side;\n  size *= side;\n  return "
      "size;\n}\n";
  Sandbox repo;
  Words anchor;
};

TEST_F(PatchDialect, ReplacesALineByItsAnchor) {
  EXPECT_EQ(send("{" + range(anchor[2], anchor[2]) + R"(, "new_lines": ["  let size = `${0}`;"]})"),
            "ok");
  EXPECT_EQ(file(), replaced(source, "= 0;", "= `${0}`;"));
}

TEST_F(PatchDialect, DeletesARangeNamedInMixedCase) {
  std::string upper = anchor[1];
  for (char& c : upper) c = static_cast<char>(std::toupper(c));
  EXPECT_EQ(send("{" + range(upper, anchor[6]) + R"(, "new_lines": []})"), "ok");
  EXPECT_EQ(file(), "");
}

TEST_F(PatchDialect, TakesLineNumbersFromOneSnapshot) {
  EXPECT_EQ(
      send(
          R"({"old_range": [2, 2], "new_lines": ["  let size = 1;", "  // grown"]}, {"old_range": [5, 5], "new_lines": ["  return -size;"]})"),
      "ok");
  EXPECT_EQ(file(),
            replaced(replaced(source, "0;\n", "1;\n  // grown\n"), "return size", "return -size"));
}

TEST_F(PatchDialect, ReplacesABlock) {
  EXPECT_EQ(
      send(
          R"({"block": 1, "new_lines": ["function area(side: number) {", "  return side ** 2;", "}"]})"),
      "ok");
  EXPECT_EQ(file(), "function area(side: number) {\n  return side ** 2;\n}\n");
}

TEST_F(PatchDialect, RefusesAnEchoedPrefix) {
  EXPECT_EQ(send("{" + range(anchor[2], anchor[2]) + R"(, "new_lines": [")" + anchor[2] +
                 R"(│  let size = 1;"]})"),
            "echoed_anchor");
  EXPECT_EQ(file(), source);
}

TEST_F(PatchDialect, RefusesTwoAnchorsInOneString) {
  const Finished finished = repo.hashline({"apply"}, R"({"old_range": [")" + anchor[1] + ".." +
                                                         anchor[2] + R"("], "new_lines": ["x"]})");
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.errors,
              ::testing::AllOf(StartsWith("error: nothing was written: edit 1:"),
                               HasSubstr("joins two anchors in one string (bad_request)")));
}

TEST_F(PatchDialect, HasBlocksForEveryExtensionThatItNames) {
  const std::vector<std::pair<Words, std::string>> samples{
      {{"ts", "tsx", "js", "jsx", "mjs", "cjs"}, "if (a) {\n  b();\n}\nc();\n"},
      {{"py", "pyw"}, "if a:\n  b()\n  d()\nc();\n"},
      {{"yaml", "yml"}, "a:\n  b: 1\n  d: 2\nc: 3\n"}};
  for (const auto& [extensions, text] : samples) {
    for (const std::string& extension : extensions) {
      repo.write("f." + extension, text);
      EXPECT_EQ(repo.outcome(at(repo.view("f." + extension).header, {{"block", 1}}, nullptr)), "ok")
          << extension;
      EXPECT_EQ(repo.read("f." + extension), text.substr(text.rfind("\nc") + 1)) << extension;
    }
  }
}

class EditsDialect : public ::testing::Test {
 protected:
  void SetUp() override {
    repo.write("job.ts", source);
    anchor = repo.view("job.ts").anchor;
  }
  std::string id(std::size_t line) const {
    return '"' + std::to_string(line) + '#' + anchor[line] + '"';
  }
  std::string range(std::size_t first, std::size_t last) const {
    return "{ range: { pos: " + id(first) + ", end: " + id(last) + " } }";
  }
  /// With keys unquoted and a value to a line, as its prompt has them.
  Finished send(const std::string& loc, const std::string& content) const {
    return repo.hashline({"apply"}, "{\npath: \"job.ts\",\nedits: [{\nloc: " + loc +
                                        ",\ncontent: " + content + "\n}]\n}\n");
  }
  std::string file() const { return repo.read("job.ts"); }

  const std::string source =
      "const retries = 3;\n\nfunction start() {\n\twarmUp();\n}\n\nfunction fetchAll() {\n\t// "
      "drop soon\n\tshim();\n"
      "\ttry {\n\t\treturn load(url);\n\t} catch (cause) {\n\t\treport(cause);\n\t\treturn "
      "[];\n\t}\n}\n";
  Sandbox repo;
  Words anchor;
};

TEST_F(EditsDialect, ReplacesABodyBetweenSharedBoundaries) {
  EXPECT_EQ(
      send(range(13, 14), R"(["\t\tif (isGone(cause)) return [];", "\t\tthrow cause;"])").status,
      0);
  EXPECT_EQ(file(), replaced(source, "\t\treport(cause);\n\t\treturn [];",
                             "\t\tif (isGone(cause)) return [];\n\t\tthrow cause;"));
}

TEST_F(EditsDialect, ReplacesABodyWithItsCloser) {
  EXPECT_EQ(send(range(4, 5), R"(["\tcheck();", "\twarmUp();", "}"])").status, 0);
  EXPECT_EQ(file(), replaced(source, "\twarmUp", "\tcheck();\n\twarmUp"));
}

TEST_F(EditsDialect, RefusesARangeThatStopsShortOfItsCloser) {
  const Finished finished = send(range(4, 4), R"(["\tcheck();", "\twarmUp();", "}"])");
  EXPECT_THAT(finished.errors,
              ::testing::AllOf(HasSubstr("(doubled_boundary)"), HasSubstr("use the range [4, 5]"),
                               HasSubstr("\"end\":" + id(5))));
  EXPECT_EQ(file(), source);
}

TEST_F(EditsDialect, AnswersInNumberedRows) {
  EXPECT_THAT(send(range(1, 1), R"(["const retries = 10_000;"])").output,
              ::testing::ContainsRegex("\n1#[0-9a-f]{4}:const retries = 10_000;\n"));
}

TEST_F(EditsDialect, DeletesWithNull) {
  EXPECT_EQ(send(range(8, 9), "null").status, 0);
  EXPECT_EQ(file(), replaced(source, "\t// drop soon\n\tshim();\n", ""));
}

TEST_F(EditsDialect, InsertsBeforeAndAfterLinesAndAtBothEnds) {
  EXPECT_EQ(send("{ prepend: " + id(7) + " }", R"(["function stop() {", "}", ""])").status, 0);
  EXPECT_EQ(send("{ append: " + id(1) + " }", R"("// why")").status, 0);
  EXPECT_EQ(send(R"("prepend")", R"(["// top"])").status, 0);
  EXPECT_EQ(send(R"("append")", R"(["// end"])").status, 0);
  EXPECT_EQ(file(), "// top\n" +
                        replaced(replaced(source, "function fetchAll",
                                          "function stop() {\n}\n\nfunction fetchAll"),
                                 "3;\n", "3;\n// why\n") +
                        "// end\n");
}

TEST_F(EditsDialect, NeedsBothEndsOfARangeAndBothPartsOfAnAnchor) {
  EXPECT_THAT(send("{ range: { pos: " + id(1) + " } }", "null").errors,
              HasSubstr("'range' needs both 'pos' and 'end'"));
  EXPECT_THAT(send("{ append: \"3#" + anchor[1] + "\" }", "\"x\"").errors,
              HasSubstr("disagree: that anchor is on line 1 (unknown_anchor)"));
}

TEST_F(EditsDialect, MovesAndDeletes) {
  Json request = at("job.ts", "prepend", "// moved");
  request["move"] = "lib/deep/job.ts";
  EXPECT_EQ(repo.outcome(request), "ok");
  EXPECT_FALSE(repo.exists("job.ts"));
  EXPECT_EQ(repo.read("lib/deep/job.ts"), "// moved\n" + source);
  EXPECT_EQ(repo.outcome({{"path", "lib/deep/job.ts"}, {"delete", true}}), "ok");
  EXPECT_FALSE(repo.exists("lib"));
}

TEST(Envelope, TakesWhatModelsReallySend) {
  const Sandbox repo;
  repo.write("a.txt", "a\nb\n");
  const auto [header, tag, anchor] = repo.view("a.txt");
  const std::string edit = R"({"old_range": [2, "2"], "new_lines": ["[1]"]})";
  const std::string request = R"({"path": "a.txt", "patch": [)" + edit + "]}";
  for (const std::string& input : {
           "[" + request + "]",
           Json(request).dump(),
           "```json\n" + request + "\n```\n",
           "\xEF\xBB\xBF" + request + "\r\n",
           formatted("{}\n{{\"patch\": [{},],}}", header, edit),
           formatted(R"({{"path": "{}", "patch": {}}})", header, edit),
           formatted(R"({{"path": "a.txt#{}", "patch": {}}})", tag, Json("[" + edit + "]").dump()),
           formatted(R"({{"path": "a.txt", "tag": "{}", "move": null, {}}})", tag,
                     R"("old_range": "[2, 2]", "new_lines": "[1]\n")"),
           replace("a.txt", anchor[2] + "│b", "2#" + anchor[2] + ":b", {"[1]"}).dump(),
           formatted(R"({{"path": "a.txt", "old_range": ["{}"], "new_lines": ["[1]"]}})",
                     anchor[2]),
           std::string(R"({"path": "a.txt", "tag": "", "move": "", "delete": false, "edits": [],
               "block": null, "new_lines": null, "patch": [{"old_range": [2, 2], "block": null,
               "loc": {"append": null, "prepend": ""}, "content": null, "new_lines": ["[1]"]}]})"),
           std::string(R"({"path": "a.txt", "patch": null, "edits": [{"old_range": [], "block": "",
               "loc": {"range": {"pos": 2, "end": 2}, "append": null}, "new_lines": [],
               "content": "[1]"}]})"),
       }) {
    repo.write("a.txt", "a\nb\n");
    repo.view("a.txt");
    EXPECT_EQ(repo.hashline({"apply"}, input).errors, "") << input;
    EXPECT_EQ(repo.read("a.txt"), "a\n[1]\n") << input;
  }
}

TEST(Envelope, NeverLetsATypoBecomeADeletion) {
  const Sandbox repo;
  repo.write("a.txt", "a\nb\n");
  const Words anchor = repo.view("a.txt").anchor;
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"old_range": [1, 1]})", "'new_lines' is missing"},
      {R"({"old_range": [1, 1], "newlines": ["x"]})", "unknown key 'newlines'"},
      {R"({"loc": {"block": 1}})", "'content' is missing"},
      {R"({"old_range": [1, 1], "block": null, "new_lines": null})", "'new_lines' is missing"},
      {R"({"old_range": [1, 1], "content": null, "new_lines": null})", "'new_lines' is missing"},
      {R"({"old_range": [1, 1], "content": "", "new_lines": []})", "not both"},
      {R"({"old_range": ["0001", "0001"], "new_lines": []})", "neither an anchor nor a line"},
      {R"({"old_range": [1, 1], "new_lines": ["x"], "new_lines": []})",
       "key 'new_lines' is given twice"},
      {R"({"old_range": [0, 1], "new_lines": []})", "line numbers start at 1"},
      {R"({"old_range": [2, 1], "new_lines": []})", "the range runs backwards"},
      {R"({"old_range": [1, 1], "new_lines": [1]})", "must be an array of strings"},
      {R"({"old_range": [1, 3], "new_lines": []})", "there is no line 3"},
      {R"({"old_range": [")" + anchor[1] + R"(│b", 2], "new_lines": []})", "does not read 'b'"}};
  for (const auto& [edit, cause] : cases) {
    EXPECT_THAT(repo.hashline({"apply"}, R"({"path": "a.txt", "patch": [)" + edit + "]}").errors,
                HasSubstr(cause));
  }
  EXPECT_THAT(
      repo.hashline({"apply"}, R"({"path": "a.txt", "block": "", "new_lines": "x"})").errors,
      HasSubstr("needs exactly one of"));
  EXPECT_EQ(repo.read("a.txt"), "a\nb\n");
}

}  // namespace

}  // namespace hashline::testing
