#include <filesystem>

#include "mcp/fixture.hpp"

namespace hashline::testing {
namespace {

namespace fs = std::filesystem;

class McpWorktrees : public Mcp {
 protected:
  McpWorktrees() {
    repo.write("a", "x\n");
    repo.commit_all();
  }

  std::size_t edits_in(const std::string& folder) const {
    return Json::parse(repo.git({"-C", folder, "hashline", "log", "--json"})).at("edits").size();
  }

  /// Uses every tool on the file `a`, which holds `x`, in the worktree at `folder`.
  void work_in(const std::string& folder) {
    const std::string file = repo.path(folder + "/a");
    const std::string hit = call("grep", {{"pattern", "x"}, {"path", repo.path(folder)}});
    EXPECT_EQ(call("read", {{"path", file}}), hit);
    const std::string edited =
        first_line(call("edit", range_request(first_line(hit), 1, 1, {"y"})));
    EXPECT_EQ(row_texts(call("read", {{"path", edited}})), "y\n");
    call("write", {{"path", edited}, {"content", "z\n"}});
    EXPECT_EQ(repo.read(file), "z\n");
    EXPECT_EQ(edits_in(folder), 2U);
    call("undo", Json::object());
    call("undo", Json::object());
    EXPECT_EQ(repo.git({"-C", folder, "status", "--porcelain"}), "");
  }

  void expect_not_served(const std::string& path) {
    for (const std::string& answer :
         {refusal("read", {{"path", path}}), refusal("grep", {{"pattern", "x"}, {"path", path}}),
          refusal("write", {{"path", path + "-new"}, {"content", ""}})}) {
      EXPECT_THAT(answer, HasSubstr("(outside_worktree)")) << path;
    }
  }

  static Json roots(const std::string& uri) { return {{"roots", {{{"uri", uri}}}}}; }
};

TEST_F(McpWorktrees, EachHasItsOwnJournal) {
  repo.git({"worktree", "add", "-q", "../linked"});
  repo.git({"worktree", "add", "-q", ".agent/inner"});
  repo.git({"-c", "protocol.file.allow=always", "submodule", "add", "-q", repo.directory(), "sub"});
  make_repository("vendor/clone", "a", "x\n");
  for (const char* folder : {"../linked", ".agent/inner", "sub", "vendor/clone"}) work_in(folder);
  EXPECT_EQ(edits_in("."), 0U);

  const std::string main = repo.directory();
  repo.enter(repo.outside("linked"));
  restart();
  EXPECT_EQ(row_texts(call("read", {{"path", main + "/a"}})), "x\n");
}

TEST_F(McpWorktrees, AFolderOfRepositoriesIsServed) {
  make_repository("../all/one", "a", "x\n");
  make_repository("../all/group/two", "a", "x\n");
  repo.write("../all/loose", "x\n");
  repo.enter(repo.outside("all"));
  restart();
  EXPECT_THAT(refusal("undo", Json::object()), HasSubstr("no worktree"));
  EXPECT_EQ(call("grep", {{"pattern", "x"}, {"output", "paths"}}),
            "group/two/a\none/a\nnote: not searched: 1 file in no repository\n");
  work_in("one");
  work_in("group/two");
  EXPECT_THAT(refusal("read", {{"path", "loose"}}), HasSubstr("'loose' is in no worktree"));
}

TEST_F(McpWorktrees, NothingElseIsServed) {
  make_repository("../other", "a", "x\n");
  make_repository("nested", "a", "x\n");
  fs::create_directory_symlink(repo.outside("other"), repo.path("link"));
  repo.git({"worktree", "add", "-q", "../reused"});
  fs::remove_all(repo.outside("reused"));
  make_repository("../reused", "a", "x\n");
  for (const char* path :
       {"../other/a", "link/a", "missing/../link/a", "nested/../../other/a", "../reused/a"}) {
    expect_not_served(path);
  }
  refusal("grep", {{"pattern", "x"}, {"path", "../*/a"}});
  refusal("read", {{"path", "nested/.git/config"}});
  refusal("edit", {{"path", first_line(call("read", {{"path", "a"}}))}, {"move", "../other/b"}});
  refusal("undo", {{"worktree", "../other"}});
  EXPECT_FALSE(repo.exists("../other/.git/hashline"));

  // Nor does a nested repository lead out.
  repo.git({"-C", "nested", "config", "core.worktree", repo.outside("other")});
  restart();
  expect_not_served("nested/a");
}

TEST_F(McpWorktrees, OneCallChangesOneWorktree) {
  make_repository("nested", "a", "x\n");
  const std::string outer = first_line(call("read", {{"path", "a"}}));
  const std::string inner = first_line(call("read", {{"path", "nested/a"}}));
  EXPECT_THAT(refusal("edit", {{"requests", {at(outer, "append", "1"), at(inner, "append", "2")}}}),
              HasSubstr("different worktrees"));
  EXPECT_THAT(refusal("edit", {{"path", outer}, {"move", "nested/b"}}),
              HasSubstr("different worktrees"));
  EXPECT_EQ(repo.read("a") + repo.read("nested/a"), "x\nx\n");
  call("edit", {{"path", inner}, {"move", "nested/b"}});
  EXPECT_EQ(repo.read("nested/b"), "x\n");
}

TEST_F(McpWorktrees, UndoTakesThisServersNewestEditWhereverItIs) {
  repo.git({"worktree", "add", "-q", "../linked"});
  const auto write = [&](const char* path) {
    return after(call("write", {{"path", path}, {"content", "1\n"}}), "\nedit ", '\n');
  };
  const std::string earlier = write("../linked/earlier");
  restart();
  EXPECT_THAT(refusal("undo", {{"edit", earlier}}), HasSubstr("'worktree'"));

  write("first");
  const std::string second = write("../linked/second");
  write("third");
  write("../linked/fourth");
  repo.succeed({"write", "anothers"}, "1\n");
  call("undo", {{"edit", second}});
  for (const char* path : {"linked/fourth", "third", "first"})
    EXPECT_THAT(call("undo", Json::object()), HasSubstr(path));
  EXPECT_THAT(refusal("undo", Json::object()), HasSubstr("no edit left"));
  EXPECT_EQ(repo.status() + repo.git({"-C", "../linked", "status", "-s"}),
            "?? anothers\n?? earlier\n");

  restart();
  call("undo", {{"edit", earlier}, {"worktree", repo.outside("linked")}});
  EXPECT_FALSE(repo.exists("../linked/earlier"));
}

TEST_F(McpWorktrees, OneThatIsMadeAnewIsOpenedAnew) {
  repo.git({"worktree", "add", "-q", "nested"});
  work_in("nested");
  repo.git({"worktree", "remove", "nested"});
  EXPECT_THAT(refusal("undo", Json::object()), HasSubstr("no longer a worktree"));
  make_repository("nested", "a", "x\n");
  work_in("nested");
}

TEST_F(McpWorktrees, TheClientIsAskedForItsRootsWhenAPathNeedsThem) {
  make_repository("../an other", "part/a", "x\n");
  repo.write("../an other/beside", "x\n");
  Process program = repo.start({program_path(), "mcp"});
  const auto exchange = [&](const std::string& line) {
    program.send(line + '\n');
    return Json::parse(program.read_until('\n').value());
  };
  const Json listed = {{"result", roots("file://" + repo.outside("an%20other/part"))}};
  const auto with_roots = [&](const std::string& tool, const Json& arguments, Json response) {
    const Json question = exchange(tool_call(tool, arguments));
    EXPECT_EQ(question.at("method"), "roots/list");
    response.update({{"jsonrpc", "2.0"}, {"id", question.at("id")}});
    return text_of(exchange(response.dump()));
  };
  const Json inside = {{"path", "../an other/part/a"}};
  EXPECT_THAT(text_of(exchange(tool_call("read", inside))), HasSubstr("(outside_worktree)"));
  exchange(request("initialize", {{"capabilities", {{"roots", Json::object()}}}}));
  EXPECT_EQ(row_texts(text_of(exchange(tool_call("read", {{"path", "a"}})))), "x\n");

  const std::string header = first_line(with_roots("read", inside, listed));
  with_roots("edit", at(header, "append", "y"), listed);
  EXPECT_EQ(repo.read("../an other/part/a"), "x\ny\n");
  EXPECT_THAT(with_roots("grep", {{"pattern", "x"}, {"path", "../an other/part"}}, listed),
              Not(HasSubstr("beside")));
  EXPECT_THAT(with_roots("read", {{"path", "../an other/beside"}}, listed),
              HasSubstr("(outside_worktree)"));
  EXPECT_THAT(with_roots("read", inside, {{"error", {{"code", -32601}}}}),
              HasSubstr("(outside_worktree)"));
  exchange(tool_call("undo", Json::object()));
  EXPECT_EQ(repo.read("../an other/part/a"), "x\n");
}

TEST_F(McpWorktrees, AStatelessCallIsRepeatedWithTheRoots) {
  make_repository("../other", "a", "x\n");
  Json params = stateless();
  params.update({{"name", "write"}, {"arguments", {{"path", "../other/b"}, {"content", "1\n"}}}});
  EXPECT_THAT(text_of(send(request("tools/call", params))), HasSubstr("(outside_worktree)"));

  params["_meta"]["io.modelcontextprotocol/clientCapabilities"]["roots"] = Json::object();
  const Json result = send(request("tools/call", params))["result"];
  EXPECT_EQ(result["resultType"], "input_required");
  EXPECT_EQ(result["inputRequests"].front()["method"], "roots/list");
  Json& response = params["inputResponses"][result["inputRequests"].begin().key()];
  response = roots("file://elsewhere" + repo.outside("other"));
  EXPECT_THAT(text_of(send(request("tools/call", params))), HasSubstr("(outside_worktree)"));
  EXPECT_FALSE(repo.exists("../other/b"));
  response = roots("file://" + repo.outside("other"));
  EXPECT_EQ(send(request("tools/call", params))["result"]["resultType"], "complete");
  EXPECT_EQ(repo.read("../other/b"), "1\n");
}

}  // namespace
}  // namespace hashline::testing
