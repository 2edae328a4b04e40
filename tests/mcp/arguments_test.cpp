#include "mcp/fixture.hpp"

namespace hashline::testing {
namespace {

/// Where each value of a schema stands in a call, down to those in an edit.
void collect_places(const Json& schema, const Json::json_pointer& here,
                    std::vector<Json::json_pointer>& places) {
  if (!here.empty()) places.push_back(here);
  if (schema.contains("items")) collect_places(schema["items"], here / 0, places);
  const Json properties = schema.value("properties", Json::object());
  for (const auto& entry : properties.items())
    collect_places(entry.value(), here / entry.key(), places);
}

Json edge_values() {
  Json values = Json::parse(R"([null, true, false, 0, 1, -1, 1.5, 2.0, -0.0, 1e308, 4294967296,
      9223372036854775807, -9223372036854775808, 18446744073709551615, 18446744073709551616,
      "", " ", "0", "-1", "1-", "true", "a", "a\u0000b", "\n", "é│¶", "¶", "#", "/", "..", ".git", "-x", "*", ":(", "{,}",
      "[", "[\"a\"]", "{}", [], [null], [""], ["a"], [1, 2], [-1, "a"], [[]], [{}], {}, {"": null}, {"a": {"b": []}}])");
  values.push_back(std::string(200'000, 'a'));
  return values;
}

TEST_F(Mcp, TheProgramAnswersEveryValueOfEveryArgument) {
  repo.write("a", numbered_lines(3));
  const Json edit = {{"path", "b"}, {"patch", {{{"loc", "append"}, {"new_lines", {"x"}}}}}};
  // Long enough to be on the heap, where destroying it twice is noticed.
  const Json valid = {{"read", {{"path", "a"}}},
                      {"grep", {{"pattern", "line|a pattern that is not short"}, {"paths", {"a"}}}},
                      {"edit", edit},
                      {"write", {{"path", "c"}, {"content", "x\n"}}},
                      {"undo", Json::object()}};
  const Json other_names = {
      {"read", {"file_path", "offset", "limit", "end_line"}},
      {"grep",
       {"path", "glob", "exclude", "type", "-n", "head_limit", "multiline", "case_sensitive"}}};
  Words calls;
  const Json tools = send(request("tools/list"))["result"]["tools"];
  for (const Json& tool : tools) {
    const std::string name = tool["name"];
    std::vector<Json::json_pointer> places;
    collect_places(tool["inputSchema"], Json::json_pointer(), places);
    for (const Json& key : other_names.value(name, Json()))
      places.push_back(Json::json_pointer() / key.get<std::string>());
    for (const Json::json_pointer& place : places) {
      for (const Json& value : edge_values()) {
        Json arguments = place.to_string().starts_with("/requests")
                             ? Json{{"requests", Json::array({edit})}}
                             : valid.at(name);
        for (const char* key : {"/old_range", "/block", "/loc/"}) {
          if (name != "edit" || place.to_string().find(key) == std::string::npos) continue;
          (arguments.contains("requests") ? arguments["requests"][0] : arguments)["patch"][0].erase(
              "loc");
        }
        arguments[place] = value;
        calls.push_back(tool_call(name, arguments));
      }
    }
  }
  const std::vector<Json> replies = converse(calls);
  ASSERT_GT(calls.size(), 3000U);
  ASSERT_EQ(replies.size(), calls.size()) << calls.at(replies.size()).substr(0, 300);
  for (std::size_t index = 0; index < calls.size(); ++index) {
    ASSERT_TRUE(replies[index].contains("result")) << calls[index].substr(0, 300) << replies[index];
    EXPECT_NE(text_of(replies[index]), "") << calls[index].substr(0, 300);
  }
}

TEST_F(Mcp, EveryOptionalArgumentMayBeNullOrBlank) {
  repo.write("a", "x\n");
  const std::string shown = repo.succeed({"read", "a"});
  const Json blanks = {
      {"string", ""}, {"integer", 0}, {"boolean", false}, {"array", Json::array()}};
  const Json tools = send(request("tools/list"))["result"]["tools"];
  for (const std::string filler : {"null", "blank", "empty string"}) {
    const auto filled = [&](const std::string& name, Json arguments) {
      arguments["wait_for_previous"] = true;
      for (const Json& tool : tools) {
        if (tool["name"] != name) continue;
        for (const auto& entry : tool["inputSchema"]["properties"].items()) {
          const Json& blank = blanks[entry.value()["type"].get<std::string>()];
          arguments.emplace(entry.key(), filler == "null"    ? Json()
                                         : filler == "blank" ? blank
                                                             : Json(""));
        }
      }
      return call(name, arguments);
    };
    EXPECT_EQ(filled("read", {{"path", "a"}}), shown);
    EXPECT_EQ(filled("grep", {{"pattern", "x"}}), shown);
    const std::string header = first_line(filled("write", {{"path", "b"}, {"content", "1\n"}}));
    filled("edit", range_request(header, 1, 1, {"2"}));
    Json one = at("c", "append", "3");
    one.update({{"tag", ""}, {"move", ""}, {"delete", nullptr}, {"patch", Json::array()}});
    filled("edit", {{"requests", {one, {{"path", ""}}}}});
    EXPECT_EQ(repo.read("b") + repo.read("c"), "2\n3\n");
    for (int edit = 0; edit < 3; ++edit) filled("undo", Json::object());
    EXPECT_EQ(repo.status(), "?? a\n");
  }
}

TEST_F(Mcp, ReadTakesTheArgumentsOfTheClientsOwnTools) {
  repo.write("a", numbered_lines(5));
  const auto read = [&](Json arguments) {
    arguments["file_path"] = repo.path("a");
    return row_texts(call("read", arguments));
  };
  for (const char* range :
       {R"({"offset": 2, "limit": 2})", R"({"offset": "2", "limit": 2.0, "path": ""})",
        R"({"start_line": 2, "end_line": 3})", R"({"view_range": [2, 3]})"}) {
    EXPECT_EQ(read(Json::parse(range)), "line 2\nline 3\n") << range;
  }
  EXPECT_EQ(read({{"offset", 0}, {"limit", 1}}), "line 1\n");
  EXPECT_EQ(read({{"offset", 5}, {"limit", SIZE_MAX}}), "line 5\n");
  EXPECT_EQ(read({{"view_range", {5, -1}}}), "line 5\n");
  EXPECT_THAT(refusal("read", {{"path", "a"}, {"file_path", "b"}}), HasSubstr("differ"));
}

TEST_F(Mcp, GrepTakesTheArgumentsOfTheClientsOwnTools) {
  repo.write("src/a.py", "one\nHit\nthree\nhit\n");
  repo.write("src/b.rs", "hit\n");
  repo.write("c.py", "hit\n");
  const auto grep = [&](const char* arguments) { return call("grep", Json::parse(arguments)); };
  EXPECT_EQ(
      grep(
          R"({"pattern": "hit", "path": "src", "glob": "*.py", "-i": true, "output_mode": "count"})"),
      "src/a.py:2\n");
  EXPECT_EQ(grep(R"({"pattern": "hit", "type": "rust", "output_mode": "files_with_matches"})"),
            "src/b.rs\n");
  EXPECT_EQ(
      grep(R"({"query": "HIT", "case_sensitive": false, "include": "c.*", "names_only": true})"),
      "c.py\n");
  EXPECT_THAT(grep(R"({"pattern": "Hit", "-n": true, "-A": 1, "output_mode": "content"})"),
              ::testing::ContainsRegex("\n2#....:Hit\n3#....:three\n$"));
  EXPECT_EQ(row_texts(grep(R"({"pattern": "Hit", "context": 1, "before": 0, "after": 0})")),
            "one\nHit\nthree\n");
  EXPECT_EQ(row_texts(grep(R"({"pattern": "Hit", "context": 1, "before": 0})")), "Hit\nthree\n");
  const std::string part = grep(R"({"pattern": "hit", "-i": true, "offset": 1, "head_limit": 1})");
  EXPECT_EQ(row_texts(part), "Hit\n");
  EXPECT_THAT(part, HasSubstr("with skip 2]"));
  EXPECT_EQ(grep(R"({"pattern": "hit", "output": "paths", "head_limit": 3, "max_count": -1})"),
            "c.py\nsrc/a.py\nsrc/b.rs\n");
  EXPECT_THAT(refusal("grep", {{"pattern", "a\\nb"}, {"multiline", true}}),
              HasSubstr("across lines"));
  EXPECT_THAT(grep(R"({"pattern": "one\\nHit"})"), HasSubstr("one at a time"));
}

TEST_F(Mcp, ATypoChangesNothing) {
  const std::string made = first_line(call("write", {{"file_path", "a"}, {"content", "1\n"}}));
  Json edit = range_request("", 1, 1, {"2"});
  edit["file_path"] = made;
  const std::string header = first_line(call("edit", edit));
  refusal("write", {{"path", header}, {"contnet", "3\n"}});
  refusal("write", {{"path", header}, {"content", ""}, {"contnet", "3\n"}});
  refusal("write", {{"path", header}, {"content", nullptr}});
  refusal("write", {{"path", header}, {"content", false}});
  refusal("write", {{"path", header}, {"file_path", "b"}, {"content", ""}});
  refusal("edit", {{"path", header}, {"old_range", {1, 1}}, {"new_line", "3"}});
  refusal("edit", {{"path", header}, {"delete", true}, {"dry_run", true}});
  refusal("undo", {{"edti", "12345678"}});
  refusal("undo", {{"path", "other"}});
  EXPECT_EQ(repo.read("a") + repo.status(), "2\n?? a\n");
}

}  // namespace
}  // namespace hashline::testing
