#include "hashline/mcp/server.hpp"

#include <algorithm>
#include <filesystem>

#include "hashline/text/limits.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/workspace.hpp"
#include "mcp/fixture.hpp"

namespace hashline::testing {
namespace {

using ::testing::EndsWith;

TEST_F(Mcp, InitializeAgreesOnAVersion) {
  const auto agreed = [&](const char* wanted) {
    return send(request("initialize", {{"protocolVersion", wanted}}))["result"]["protocolVersion"];
  };
  EXPECT_EQ(agreed("2024-11-05"), "2024-11-05");
  EXPECT_EQ(agreed("1999-01-01"), "2025-11-25");
  EXPECT_EQ(server->handle(R"({"jsonrpc":"2.0","method":"notifications/initialized"})"), "");
  EXPECT_EQ(send(request("ping"))["result"], Json::object());
  EXPECT_EQ(send('[' + request("ping") + R"(,{"jsonrpc":"2.0","method":"x"},1])").size(), 2U);
}

TEST_F(Mcp, StatelessRequestsCarryTheirVersion) {
  const Json found = send(request("server/discover", stateless()))["result"];
  EXPECT_EQ(found["supportedVersions"], Json::array({"2026-07-28"}));
  EXPECT_EQ(found["_meta"]["io.modelcontextprotocol/serverInfo"]["name"], "git-hashline");
  for (const Json& result : {found, send(request("tools/list", stateless()))["result"]}) {
    EXPECT_EQ(result.at("resultType"), "complete");
    EXPECT_TRUE(result.contains("ttlMs") && result.contains("cacheScope"));
  }
  const Json error = send(request("tools/list", stateless("2099-01-01")))["error"];
  EXPECT_EQ(error["code"], -32022);
  EXPECT_EQ(error["data"]["supported"], found["supportedVersions"]);
  EXPECT_EQ(send(request("server/discover"))["error"]["code"], -32602);
}

TEST_F(Mcp, ToolsHavePlainSchemasAndShortDescriptions) {
  const Json tools = send(request("tools/list"))["result"]["tools"];
  Words names;
  for (const Json& tool : tools) {
    names.push_back(tool["name"]);
    EXPECT_LT(tool["description"].get<std::string>().size(), 2000U);
    EXPECT_EQ(tool["_meta"]["anthropic/alwaysLoad"], true);
    EXPECT_EQ(tool["inputSchema"]["type"], "object");
    EXPECT_THAT(tool["inputSchema"].dump(),
                Not(::testing::ContainsRegex("(one|any|all)Of|\\$ref")));
    EXPECT_EQ(tool["annotations"].value("readOnlyHint", false), names.size() <= 2);
  }
  EXPECT_EQ(names, (Words{"read", "grep", "edit", "write", "undo"}));

  repo.write("app.py",
             "import sys\ndef greet(name):\n    print(\"Hi\", name)\ndef unused():\n    pass\n");
  const std::string description = tools[2]["description"];
  const std::size_t example = description.find('{');
  call("edit", Json::parse(description.substr(example, description.rfind('}') + 1 - example)));
  EXPECT_EQ(repo.read("app.py"),
            "import sys\nimport os\ndef greet(name):\n    print('Hello', name)\n");
}

TEST_F(Mcp, MalformedMessagesGetAnErrorWithTheirIdWhereThereIsOne) {
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  const std::vector<std::tuple<std::string, int, Json>> cases{
      {"{", -32700, {}},
      {"\xff\xfe", -32700, {}},
      {"null", -32600, {}},
      {"[]", -32600, {}},
      {R"({"jsonrpc":"2.0","id":null,"method":"ping"})", -32600, {}},
      {R"({"id":"a","method":"ping"})", -32600, "a"},
      {R"({"params":{"text":"\ud83d \"}"},"id":3})", -32700, 3},
      {R"({"params":)" + deep + R"(,"id":4})", -32600, 4},
      {request("resources/list"), -32601, 7},
      {request("ping", 1), -32602, 7},
      {tool_call("format", Json::object()), -32602, 7},
      {tool_call("read", "a"), -32602, 7}};
  for (const auto& [line, code, id] : cases) {
    Json reply = send(line);
    EXPECT_EQ(reply["error"]["code"], code) << line.substr(0, 80);
    EXPECT_EQ(reply["id"], id) << line.substr(0, 80);
  }
  EXPECT_EQ(server->handle(" \r"), "");
  EXPECT_EQ(server->handle(R"({"jsonrpc":"2.0","id":1,"result":{}})"), "");
}

TEST_F(Mcp, BadArgumentsAreToldToTheModel) {
  repo.write("a", "x\n");
  EXPECT_THAT(refusal("read", {{"path", "a"}, {"ofset", 3}}), HasSubstr("argument 'ofset'"));
  EXPECT_THAT(refusal("read", {{"path", 3}}), HasSubstr("'path' must be a string"));
  EXPECT_THAT(refusal("read", {{"path", "../a"}}), HasSubstr("(outside_worktree)"));
  EXPECT_THAT(refusal("grep", {{"pattern", "x"}, {"context", -1}}), HasSubstr("'context' must"));
  EXPECT_THAT(refusal("grep", {{"pattern", "("}}), HasSubstr("'('"));
  EXPECT_THAT(refusal("grep", {{"pattern", std::string("x\0y", 3)}}), HasSubstr("NUL"));
  EXPECT_THAT(refusal("write", {{"path", "b"}}), HasSubstr("'content' is missing"));
  EXPECT_THAT(refusal("edit", {{"path", "a"}, {"requests", {at("b", "append", "x")}}}),
              HasSubstr("'path' cannot stand beside"));
  EXPECT_THAT(send(replaced(tool_call("edit", at("b", "append", "x")), R"("edits":)",
                            R"("edits":[],"edits":)"))
                  .dump(),
              HasSubstr("given twice"));
  EXPECT_EQ(repo.status(), "?? a\n");
}

TEST_F(Mcp, AnswersAreThoseOfTheCommandLineButMemoryIsItsOwn) {
  repo.write("a.py", "def f():\n    return 1\n");
  const std::string shown = repo.succeed({"read", "a.py"});
  EXPECT_THAT(refusal("edit", range_request("a.py", 1, 1, {"x"})), HasSubstr("(missing_tag)"));
  EXPECT_EQ(call("read", {{"path", "a.py"}}), shown);
  EXPECT_EQ(call("read", {{"path", "a.py"}, {"block", 1}, {"lines", nullptr}}), shown);
  EXPECT_EQ(call("grep", {{"pattern", R"(\d)"}, {"paths", "*.py"}, {"before", "1"}}), shown);
  EXPECT_EQ(call("grep", {{"pattern", "absent"}}), "no match\n");
}

TEST_F(Mcp, ReadingABlockMentionsItsDecorators) {
  repo.write("a.py", "@one\n@two\ndef f():\n    pass\n");
  EXPECT_THAT(call("read", {{"path", "a.py"}, {"block", 3}}), HasSubstr("decorators on lines 1-2"));
  EXPECT_THAT(repo.hashline({"read", "--block", "3", "a.py"}).errors, HasSubstr("lines 1-2"));
  EXPECT_THAT(call("read", {{"path", "a.py"}, {"block", 1}}), Not(HasSubstr("note:")));
}

TEST_F(Mcp, OptionalArgumentsMayComeBlank) {
  Json request = at("a", "append", "x");
  request.update({{"tag", ""}, {"move", ""}, {"delete", false}, {"requests", Json::array()}});
  call("edit", request);
  EXPECT_EQ(row_texts(call("read", {{"path", "a"}, {"lines", ""}, {"block", ""}})), "x\n");
}

TEST_F(Mcp, SeveralFilesChangeTogetherOrNotAtAll) {
  const std::string a = first_line(call("write", {{"path", "a"}, {"content", "1\n"}}));
  refusal("edit", {{"requests", {at(a, "append", "2"), range_request("b", 1, 1, {})}}});
  EXPECT_EQ(repo.read("a"), "1\n");
  call("edit", {{"requests", {at(a, "append", "2"), at("b", "append", "3")}}});
  EXPECT_EQ(repo.read("a") + repo.read("b"), "1\n2\n3\n");
  call("undo", Json::object());
  EXPECT_EQ(repo.read("a"), "1\n");
  EXPECT_FALSE(repo.exists("b"));
}

TEST_F(Mcp, PagesThatCoverAFileAreAWholeRead) {
  repo.write("a", "old\n");
  call("read", {{"path", "a"}});
  repo.write("a", numbered_lines(1500));
  std::string page = call("read", {{"path", "a"}});
  std::string texts = row_texts(page);
  EXPECT_THAT(refusal("edit", range_request("a", 1, 1, {"x"})), HasSubstr("(stale)"));
  for (std::string lines; !(lines = after(page, "read with lines \"", '"')).empty();) {
    page = call("read", {{"path", "a"}, {"lines", lines}});
    texts += row_texts(page);
  }
  EXPECT_EQ(texts, numbered_lines(1500));
  call("edit", range_request("a", 1, 1, {"x"}));
}

TEST_F(Mcp, OutlinesComeInPages) {
  std::string code;
  for (int number = 0; number < 400; ++number) code += formatted("def f{}():\n    pass\n", number);
  repo.write("a.py", code);
  std::size_t definitions = 0;
  for (std::string lines = "1-"; !lines.empty();) {
    const std::string page = call("read", {{"path", "a.py"}, {"outline", true}, {"lines", lines}});
    definitions += std::ranges::count(page, ':');
    lines = after(page, "outline and lines \"", '"');
  }
  EXPECT_EQ(definitions, 400U);
}

TEST_F(Mcp, SearchesComeInPagesThatMissAndRepeatNothing) {
  for (const char* name : {"a", "b"}) repo.write(name, numbered_lines(700));
  std::string texts;
  for (std::string skip = "0"; !skip.empty();) {
    const std::string page = call("grep", {{"pattern", "line"}, {"skip", skip}});
    texts += row_texts(page);
    skip = after(page, "with skip ", ']');
  }
  EXPECT_EQ(texts, numbered_lines(700) + numbered_lines(700));
  EXPECT_THAT(call("grep", {{"pattern", "line 700"}, {"context", 5000}}), HasSubstr("│line 700\n"));
}

TEST_F(Mcp, LongLinesAreClippedBetweenCharactersAndMarked) {
  std::string line;
  for (int count = 0; count < 50'000; ++count) line += "€";
  repo.write("a", "short\n" + line + "\n");
  const std::string whole = call("read", {{"path", "a"}});
  EXPECT_THAT(whole, HasSubstr("€[... 148002 more bytes clipped]\n"));
  EXPECT_THAT(whole, EndsWith("lines \"2\"]\n"));
  EXPECT_THAT(call("read", {{"path", "a"}, {"lines", 2}}), HasSubstr("€[... 144000 more bytes"));
  EXPECT_THAT(call("grep", {{"pattern", "€"}}), HasSubstr("more bytes clipped]"));
}

TEST_F(Mcp, ALargeEditNotesOnlyTheRowsThatItsAnswerShows) {
  repo.write("a", numbered_lines(3000));
  Json edit{{"path", first_line(call("read", {{"path", "a"}, {"lines", 1}}))}};
  for (int line = 1; line < 3000; line += 10) {
    edit["patch"].push_back({{"old_range", {line, line}}, {"new_lines", {"new"}}});
  }
  const std::string answer = call("edit", edit);
  EXPECT_THAT(answer, HasSubstr("to see it, read lines "));
  EXPECT_THAT(answer, HasSubstr("\nedit "));

  LockedWorktree locked(server->workspace());
  std::ptrdiff_t noted = 0;
  for (const LineSpan& span : locked.seen_store().of({"a"}).epochs().back().seen.spans()) {
    noted += static_cast<std::ptrdiff_t>(span.size());
  }
  EXPECT_EQ(noted, std::ranges::count(row_texts(answer), '\n'));
}

TEST_F(Mcp, AnEditOfManyFilesStillEndsWithItsId) {
  Json requests;
  for (int number = 0; number < 200; ++number) {
    requests.push_back(at(formatted("{:060}", number), "append", "x"));
  }
  const std::string answer = call("edit", {{"requests", requests}});
  EXPECT_THAT(answer, HasSubstr("the edit has 200 files"));
  call("undo", {{"edit", after(answer, "\nedit ", '\n')}});
  EXPECT_EQ(repo.status(), "");
}

TEST_F(Mcp, AParseMadeAheadServesOnlyItsOwnVersion) {
  repo.write("a.js", "function f() {\n  one();\n}\n");
  call("read", {{"path", "a.js"}});
  ASSERT_TRUE(server->can_work_ahead());
  server->work_ahead();
  EXPECT_FALSE(server->can_work_ahead());
  repo.write("a.js", "function f() { }\none();\n\n\n");
  EXPECT_EQ(row_texts(call("read", {{"path", "a.js"}, {"block", 1}})), "function f() { }\n");
}

TEST_F(Mcp, AParseFromBeforeSeveralEditsGivesTodaysBlocks) {
  std::string text;
  for (int number = 0; number < 20; ++number) {
    text += formatted("function f{}() {{\n  one();\n}}\n", number);
  }
  repo.write("a.js", text);
  call("read", {{"path", "a.js"}});
  server->work_ahead();
  for (const int line : {50, 5}) {
    const std::string header = first_line(call("read", {{"path", "a.js"}}));
    call("edit", replace(header, line, line, {"  one();", "  two();"}));
  }
  EXPECT_TRUE(server->can_work_ahead());
  EXPECT_EQ(row_texts(call("read", {{"path", "a.js"}, {"block", 50}})),
            "function f16() {\n  one();\n  two();\n}\n");
  EXPECT_FALSE(server->can_work_ahead());
}

TEST_F(Mcp, FiltersAndHooksThatAreSetUpWhileItRunsApply) {
  repo.write("users.txt", "committed\n");
  repo.write(".gitattributes", "*.env filter=shift\n");
  repo.commit_all();
  mcp::Server committing(
      {repo.directory(), [](const Config&) { return Settings{.commit = true}; }});
  const auto write = [&](const std::string& path) {
    return committing.handle(tool_call("write", {{"path", path}, {"content", "secret\n"}}));
  };
  write("first.txt");
  repo.git({"config", "filter.shift.clean", "tr a-z n-za-m"});
  repo.git({"config", "filter.shift.smudge", "tr a-z n-za-m"});
  write("a.env");
  EXPECT_EQ(repo.blob("HEAD:a.env"), "frperg\n");

  repo.write("users.txt", "unfinished\n");
  repo.write_script(repo.outside("hooks/pre-commit"), "git add users.txt");
  repo.git({"config", "core.hooksPath", repo.outside("hooks")});
  EXPECT_THAT(write("second.txt"), HasSubstr("a hook added changes"));
  EXPECT_EQ(repo.blob("HEAD:users.txt"), "committed\n");
}

TEST_F(Mcp, APageFitsTheClientUnlessItsSizeIsGiven) {
  repo.write("a", numbered_lines(9000));
  const auto page = [&](const std::string& client, const Words& options = {}) {
    const Json reply = converse({request("initialize", {{"clientInfo", {{"name", client}}}}),
                                 tool_call("read", {{"path", "a"}})},
                                options)
                           .at(1);
    return text_of(reply).size();
  };
  using ::testing::AllOf, ::testing::Gt, ::testing::Le;
  EXPECT_THAT(page("codex-mcp-client"), AllOf(Gt(8'000U), Le(11'000U)));
  EXPECT_THAT(page("copilot-cli"), AllOf(Gt(11'000U), Le(20'000U)));
  EXPECT_GT(page("claude-code"), page("copilot-cli"));
  EXPECT_EQ(page("codex-mcp-client", {"--page-size", "24000"}), page("claude-code"));

  Json params = stateless();
  params["_meta"]["io.modelcontextprotocol/clientInfo"]["name"] = "codex-mcp-client";
  params.update({{"name", "read"}, {"arguments", {{"path", "a"}}}});
  EXPECT_EQ(text_of(converse({request("tools/call", params)}).at(0)).size(),
            page("codex-mcp-client"));
}

TEST_F(Mcp, ACallThatIsCancelledBeforeItStartsIsDropped) {
  repo.write("a", "1\n");
  repo.commit_all();
  const auto write = [](const Json& id, const std::string& path) {
    Json message = Json::parse(tool_call("write", {{"path", path}, {"content", "x\n"}}));
    message["id"] = id;
    return message.dump() + '\n';
  };
  const auto cancel = [](const Json& id) {
    return Json{{"jsonrpc", "2.0"},
                {"method", "notifications/cancelled"},
                {"params", {{"requestId", id}}}}
               .dump() +
           '\n';
  };
  // The first call lasts until all of the input has been sent.
  repo.write_script(".git/hooks/pre-commit",
                    "touch ../started; until test -e ../sent; do sleep 0.01; done\n");
  Process program = repo.start({program_path(), "mcp", "--commit"});
  program.send(cancel(1) + write(1, "first") + write(2, "dropped") + write("2", "kept"));
  repo.run({"timeout", "60", "sh", "-c", "until test -e ../started; do sleep 0.01; done"});
  program.send('[' + request("ping") + ',' + std::string(trim(write(3, "dropped-too"))) + "]\n" +
               cancel(1) + cancel(2) + cancel(3));
  repo.write(repo.outside("sent"), "");

  const std::string output = program.finish().output;
  Json ids;
  for (const std::string_view line : split(output, '\n')) {
    const Json reply = Json::parse(line);
    for (const Json& one : reply.is_array() ? reply : Json::array({reply}))
      ids.push_back(one["id"]);
  }
  EXPECT_EQ(ids, Json::array({1, "2", 7}));
  EXPECT_EQ(repo.git({"ls-files"}) + repo.status(), "a\nfirst\nkept\n");
}

TEST_F(Mcp, LimitsHoldToTheLastUnit) {
  const auto batch = [](std::size_t size) {
    return '[' + join(Words(size, request("ping")), ",") + ']';
  };
  EXPECT_EQ(send(batch(100)).size(), 100U);
  EXPECT_TRUE(send(batch(101)).contains("error"));

  const auto ping_with = [](const std::string& value) {
    return R"({"jsonrpc":"2.0","id":1,"method":"ping","a":)" + value + '}';
  };
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  EXPECT_TRUE(send(ping_with(nested(kMaxJsonDepth - 1))).contains("result"));
  EXPECT_TRUE(send(ping_with(nested(kMaxJsonDepth))).contains("error"));

  std::string longest = request("ping");
  longest.insert(1, kMaxRequestSize - longest.size(), ' ');
  EXPECT_TRUE(converse({longest}).at(0).contains("result"));

  EXPECT_EQ(repo.hashline({"mcp", "--page-size", std::to_string(kPage)}).status, 0);
  EXPECT_EQ(repo.hashline({"mcp", "--page-size", std::to_string(kPage - 1)}).status, 129);
}

TEST_F(Mcp, TheProgramOutlivesAnOversizedMessage) {
  const std::string huge =
      R"({"params":{"a":")" + std::string(kMaxRequestSize, 'x') + R"("},"id":1})";
  const std::vector<Json> replies = converse({huge, request("ping")});
  ASSERT_EQ(replies.size(), 2U);
  EXPECT_EQ(replies[0]["id"], 1);
  EXPECT_THAT(replies[0].dump(), HasSubstr("larger than 64 MiB"));
  EXPECT_EQ(replies[1]["result"], Json::object());
}

#ifndef __SANITIZE_ADDRESS__  // Its shadow memory needs more address space than any limit allows.
TEST_F(Mcp, LargeMessagesAndSearchesTakeLittleMemory) {
  const auto repeated = [](const std::string& piece, std::size_t count) {
    std::string all = piece;
    while (all.size() < count * piece.size()) all += all;
    all.resize(count * piece.size());
    return all;
  };
  const auto answer_within = [&](std::size_t mebibytes, const std::string& line) {
    const Finished finished =
        repo.run({"prlimit", formatted("--as={}", mebibytes * kMiB), program_path(), "mcp"}, line);
    EXPECT_EQ(finished.status, 0) << finished.errors;
    return Json::parse(finished.output);
  };
  const std::string edit = tool_call("edit", at("new", "append", Words{"last"}));
  const Json refused =
      answer_within(950, replaced(edit, R"("last")", repeated("{},", 62 * kMiB / 3) + "{}"));
  EXPECT_EQ(refused.at("id"), 7);
  EXPECT_THAT(refused.dump(), HasSubstr("JSON values"));

  repo.write("hits", repeated("x\n", 10'000'000));
  repo.commit_all();
  EXPECT_EQ(
      text_of(answer_within(150, tool_call("grep", {{"pattern", "x"}, {"output", "counts"}}))),
      "hits:10000000\n");
  EXPECT_THAT(text_of(answer_within(400, tool_call("grep", {{"pattern", "x"}}))),
              HasSubstr("[page full"));

  answer_within(950, replaced(edit, R"("last")", repeated(R"("",)", 20 * kMiB) + R"("last")"));
  EXPECT_EQ(std::filesystem::file_size(repo.path("new")), 20 * kMiB + 5);
}
#endif

TEST_F(Mcp, HooksCannotTouchTheProtocolStreams) {
  repo.write("a", "1\n");
  repo.commit_all();
  repo.write_script(".git/hooks/pre-commit", "cat; echo noise; test ! -e c\n");
  const std::vector<Json> replies =
      converse({tool_call("write", {{"path", "b"}, {"content", "2\n"}, {"message", "Add b"}}),
                tool_call("write", {{"path", "c"}, {"content", "3\n"}}), request("ping")},
               {"--commit"});
  ASSERT_EQ(replies.size(), 3U);
  EXPECT_THAT(replies[0].dump(), HasSubstr("hook: noise"));
  EXPECT_EQ(repo.git({"log", "-1", "--format=%s"}), "Add b\n");
  EXPECT_EQ(replies[1]["result"]["isError"], true);
  EXPECT_THAT(replies[1].dump(), HasSubstr("the commit failed"));
  EXPECT_EQ(repo.status(), "?? c\n");
}

TEST_F(Mcp, ConfigStagesAndFlagsOverrideIt) {
  repo.write("a", "1\n2\n");
  repo.commit_all();
  const Json edit = range_request(repo.view("a").header, 2, 2, {"two"});
  repo.write("a", "0\n1\n2\n");
  repo.git({"config", "hashline.stage", "true"});
  converse({tool_call("edit", edit)}, {"--3way"});
  EXPECT_EQ(repo.read("a") + repo.blob(":a"), "0\n1\ntwo\n1\ntwo\n");
  converse({tool_call("write", {{"path", "b"}, {"content", ""}})}, {"--no-stage"});
  EXPECT_EQ(repo.status(), "MM a\n?? b\n");
  EXPECT_EQ(repo.hashline({"mcp", "--page-size", "10"}).status, 129);
}

TEST_F(Mcp, OutsideARepositoryCallsSayWhyUntilThereIsOne) {
  std::filesystem::remove_all(repo.path(".git"));
  repo.write("a", "x\n");
  const std::vector<Json> replies =
      converse({request("initialize"), tool_call("read", {{"path", "a"}})});
  ASSERT_EQ(replies.size(), 2U);
  EXPECT_TRUE(replies[0].contains("result"));
  EXPECT_THAT(replies[1]["result"].dump(), HasSubstr("not a git repository"));
  refusal("read", {{"path", "a"}});
  repo.git({"init", "-q"});
  EXPECT_EQ(row_texts(call("read", {{"path", "a"}})), "x\n");
}

}  // namespace
}  // namespace hashline::testing
