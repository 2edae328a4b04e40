#include <sys/stat.h>

#include <filesystem>

#include "hashline/os/files.hpp"
#include "hashline/render/prompt.hpp"
#include "hashline/text/format.hpp"
#include "support/sandbox.hpp"

namespace hashline::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

/// Makes a recorded edit, commits it with plain git, and returns the commit's message.
std::string commit_an_edit(const Sandbox& repo, const std::string& name = "new.txt") {
  repo.succeed({"write", name}, "text\n");
  repo.git({"add", name});
  repo.git({"commit", "-m", "Add"});
  return repo.git({"log", "-1", "--format=%B"});
}

Words outcomes(const Json& setup) {
  Words all;
  for (const Json& step : setup["steps"]) all.push_back(step["outcome"]);
  return all;
}

TEST(InstallHooks, WritesTheShippedScriptsOnceAndTakesThemBack) {
  const Sandbox repo;
  EXPECT_EQ(outcomes(repo.json({"install"})), (Words{"added", "added"}));
  EXPECT_EQ(outcomes(repo.json({"install"})), (Words{"present", "present"}));
  for (const std::string name : {"pre-commit", "commit-msg"}) {
    EXPECT_EQ(repo.read(".git/hooks/" + name), read_if_readable(project_file("hooks/" + name)));
  }
  EXPECT_THAT(commit_an_edit(repo), HasSubstr("Hashline-Edit:"));

  EXPECT_EQ(outcomes(repo.json({"uninstall"})), (Words{"removed", "removed"}));
  EXPECT_EQ(outcomes(repo.json({"uninstall"})), (Words{"absent", "absent"}));
  EXPECT_TRUE(fs::is_empty(repo.path(".git/hooks")));
}

TEST(InstallHooks, FollowsHooksPathFromASubfolder) {
  Sandbox repo;
  repo.git({"config", "core.hooksPath", "my hooks"});
  repo.write("src/a.txt", "a\n");
  repo.enter("src");
  EXPECT_THAT(repo.succeed({"install"}), HasSubstr("added to ../my hooks/pre-commit"));
  EXPECT_THAT(commit_an_edit(repo), HasSubstr("Hashline-Edit:"));

  repo.git({"config", "core.hooksPath", repo.outside("shared")});
  EXPECT_THAT(repo.succeed({"install"}), HasSubstr("other repositories may share"));
  repo.git({"config", "core.hooksPath", "/dev/null"});
  EXPECT_THAT(repo.hashline({"install"}).errors, HasSubstr("hooks are off"));
}

TEST(InstallHooks, ServesAllWorktreesFromALinkedOne) {
  Sandbox repo;
  const std::string main = repo.directory();
  repo.git({"commit", "--allow-empty", "-m", "Base"});
  repo.git({"worktree", "add", repo.outside("linked")});
  repo.enter(repo.outside("linked"));
  repo.succeed({"install"});
  EXPECT_THAT(commit_an_edit(repo), HasSubstr("Hashline-Edit:"));
  repo.enter(main);
  EXPECT_THAT(commit_an_edit(repo), HasSubstr("Hashline-Edit:"));
}

TEST(InstallHooks, LeavesAForeignHookAndPrintsALineThatWorks) {
  const Sandbox repo;
  const std::string hook = ".git/hooks/commit-msg";
  repo.write_script(hook, "# git hashline hook commit-msg\n");
  const std::string theirs = repo.read(hook);
  EXPECT_EQ(repo.hashline({"install"}).status, 1);
  const Json setup = repo.json({"install"});
  EXPECT_EQ(setup["code"], "exists");
  EXPECT_EQ(outcomes(setup), (Words{"present", "manual"}));
  EXPECT_EQ(repo.read(hook), theirs);

  repo.write(hook, theirs + setup["steps"][1]["text"].get<std::string>());
  EXPECT_EQ(outcomes(repo.json({"install"})), (Words{"present", "present"}));
  EXPECT_THAT(commit_an_edit(repo), HasSubstr("Hashline-Edit:"));
  EXPECT_EQ(outcomes(repo.json({"uninstall"})), (Words{"removed", "manual"}));
  EXPECT_TRUE(repo.exists(hook));
}

TEST(InstallHooks, LeavesBrokenLinksAndItsOwnHookOnceChanged) {
  const Sandbox repo;
  fs::create_directories(repo.path(".git/hooks"));
  fs::create_symlink("gone", repo.path(".git/hooks/commit-msg"));
  EXPECT_EQ(outcomes(repo.json({"install"})), (Words{"added", "manual"}));
  EXPECT_FALSE(repo.exists(".git/hooks/gone"));
  repo.write(".git/hooks/pre-commit", repo.read(".git/hooks/pre-commit") + "make check\n");
  EXPECT_EQ(outcomes(repo.json({"uninstall"})), (Words{"manual", "absent"}));
}

TEST(InstallHooks, SpeaksEachManagersLanguage) {
  const Sandbox repo;
  repo.write_script(".git/hooks/pre-commit", "call_lefthook run \"pre-commit\" \"$@\"\n");
  repo.write(".lefthook.toml", "");
  repo.write_script(".git/hooks/commit-msg", "ARGS=(hook-impl --hook-type=commit-msg)\n");
  Json steps = repo.json({"install"})["steps"];
  EXPECT_EQ(steps[0]["path"], ".lefthook.toml");
  EXPECT_THAT(steps[0]["text"], StartsWith("[pre-commit.commands.hashline]"));
  EXPECT_EQ(steps[1]["path"], ".pre-commit-config.yaml");
  for (const Json& step : steps) repo.write(step["path"], step["text"].get<std::string>());
  EXPECT_EQ(outcomes(repo.json({"install"})), (Words{"present", "present"}));

  repo.git({"config", "core.hooksPath", ".husky/_"});
  steps = repo.json({"install"})["steps"];
  EXPECT_EQ(steps[1]["path"], ".husky/commit-msg");
  EXPECT_FALSE(repo.exists(".husky"));
}

void expect_only_strict_to_need_the_program(const Sandbox& repo) {
  // The program may be installed anywhere, so the hooks get only what they need.
  const std::string tools = repo.outside("tools");
  repo.write_script(repo.outside("without"),
                    formatted("mkdir -p {0}\nfor tool in sh bash env dirname; do ln -sf "
                              "\"$(command -v $tool)\" {0}; done\n"
                              "PATH=$(git --exec-path):{0}\nexec git \"$@\"\n",
                              tools));
  const Words commit{repo.outside("without"), "commit", "--allow-empty", "-m", "Hand"};
  const Finished lenient = repo.run(commit);
  EXPECT_EQ(lenient.status, 0) << lenient.errors;
  repo.git({"config", "hashline.strict", "yes"});
  const Finished strict = repo.run(commit);
  EXPECT_EQ(strict.status, 1);
  EXPECT_THAT(strict.errors, HasSubstr("git-hashline is not on PATH"));
}

TEST(InstallHooks, WithoutTheProgramOnlyAStrictRepositoryStopsCommits) {
  const Sandbox repo;
  repo.succeed({"install"});
  expect_only_strict_to_need_the_program(repo);
}

TEST(InstallHooks, TheAdvisedLinesDoWithoutTheProgramToo) {
  for (const bool framework : {false, true}) {
    const Sandbox repo;
    if (framework) {
      repo.write(".pre-commit-config.yaml", "files: ^src/\nrepos:\n");
      repo.run({"pre-commit", "install", "-t", "pre-commit", "-t", "commit-msg"});
    } else {
      for (const std::string name : {"pre-commit", "commit-msg"})
        repo.write_script(".git/hooks/" + name, "set -e\n");
    }
    const Json setup = repo.json({"install"});
    for (const Json& step : setup["steps"]) {
      repo.write(step["path"], repo.read(step["path"]) + step["text"].get<std::string>());
    }
    repo.commit_all();
    EXPECT_THAT(commit_an_edit(repo), HasSubstr("Hashline-Edit:"));
    expect_only_strict_to_need_the_program(repo);
  }
}

TEST(InstallHooks, RunUnderThePreCommitFramework) {
  const Sandbox repo;
  const std::string source = repo.outside("source");
  repo.git({"init", source});
  fs::copy(project_file(".pre-commit-hooks.yaml"), source);
  repo.git({"-C", source, "add", "."});
  repo.git({"-C", source, "commit", "-m", "Hooks"});
  repo.git({"-C", source, "tag", "v1"});
  repo.write(
      ".pre-commit-config.yaml",
      formatted("files: ^src/\nrepos:\n- repo: {}\n  rev: v1\n  hooks:\n  - id: hashline-verify\n"
                "  - id: hashline-trailers\n",
                source));
  repo.commit_all();
  ASSERT_EQ(repo.run({"pre-commit", "install", "-t", "pre-commit", "-t", "commit-msg"}).status, 0);
  EXPECT_EQ(outcomes(repo.json({"install"})), (Words{"present", "present"}));
  EXPECT_THAT(commit_an_edit(repo), HasSubstr("Hashline-Edit:"));

  expect_only_strict_to_need_the_program(repo);
  repo.write("new.txt", "by hand\n");
  const Finished refused = repo.run({"git", "commit", "-am", "Hand"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.errors, HasSubstr("new.txt"));
}

TEST(InstallAgent, RegistersEachClientAndLeavesNoTrace) {
  Json plain = {{"command", "git"}, {"args", {"hashline", "mcp"}}};
  Json typed = plain;
  for (const std::string name :
       {"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_AUTHOR_DATE", "SSH_AUTH_SOCK", "XAUTHORITY"}) {
    plain["env"][name] = '$' + name;
  }
  typed["type"] = "stdio";
  Json rooted = typed;
  rooted["args"] = {"-C", "${workspaceFolder}", "hashline", "mcp"};
  const Json local = {{"type", "local"}, {"command", {"git", "hashline", "mcp"}}};

  Sandbox repo;
  repo.write("src/a.txt", "a\n");
  repo.commit_all();
  repo.enter("src");
  const Words clients{"claude", "codex", "cursor", "gemini", "opencode"};
  for (const std::string& client : clients) {
    EXPECT_EQ(outcomes(repo.json({"install", "--agent", client})), Words{"added"});
    EXPECT_EQ(outcomes(repo.json({"install", "--agent", client})), Words{"present"});
  }
  const auto parsed = [&](const std::string& name) { return Json::parse(repo.read("../" + name)); };
  EXPECT_EQ(parsed(".mcp.json")["mcpServers"]["hashline"], typed);
  EXPECT_EQ(parsed(".cursor/mcp.json")["mcpServers"]["hashline"], rooted);
  EXPECT_EQ(parsed(".gemini/settings.json")["mcpServers"]["hashline"], plain);
  EXPECT_EQ(parsed("opencode.json")["mcp"]["hashline"], local);
  EXPECT_THAT(
      repo.read("../.codex/config.toml"),
      ::testing::AllOf(
          StartsWith("[mcp_servers.hashline]\ncommand = \"git\"\nargs = [\"hashline\", \"mcp\"]\n"
                     "omit_tools_from = [\"deferred\", \"code_mode\"]\nenv_vars = [\n"),
          HasSubstr("\"SSH_AUTH_SOCK\""), HasSubstr("\"GNUPGHOME\"")));
  for (const std::string& client : clients) {
    EXPECT_EQ(outcomes(repo.json({"uninstall", "--agent", client})), Words{"removed"});
    EXPECT_EQ(outcomes(repo.json({"uninstall", "--agent", client})), Words{"absent"});
  }
  EXPECT_EQ(repo.git({"clean", "-ndx", ".."}), "");
}

TEST(InstallAgent, WritesJsonInTheStyleOfTheFile) {
  const Sandbox repo;
  repo.write(".mcp.json",
             "\xEF\xBB\xBF{\r\n\t\"z\": 1.50,\r\n\t\"mcpServers\": {\r\n"
             "\t\t\"db\": {} // ours\r\n\t}\r\n}");
  chmod(repo.path(".mcp.json").c_str(), 0600);
  repo.succeed({"install", "--agent", "claude"});
  EXPECT_EQ(repo.read(".mcp.json"),
            "\xEF\xBB\xBF{\r\n\t\"z\": 1.50,\r\n\t\"mcpServers\": {\r\n\t\t\"db\": {}, // ours\r\n"
            "\t\t\"hashline\": {\r\n\t\t\t\"type\": \"stdio\",\r\n\t\t\t\"command\": "
            "\"git\",\r\n\t\t\t\"args\": [\r\n"
            "\t\t\t\t\"hashline\",\r\n\t\t\t\t\"mcp\"\r\n\t\t\t]\r\n\t\t}\r\n\t}\r\n}");
  EXPECT_EQ(stat_if_exists(repo.path(".mcp.json"))->permissions & 0777, 0600);
}

TEST(InstallAgent, UpgradesAndTakesBackTheEntryOfAnEarlierRelease) {
  const Sandbox repo;
  for (const auto& [client, name, without, earlier] : std::vector<std::array<std::string, 4>>{
           {"codex", ".codex/config.toml", "a = 1",
            "a = 1\n\n[mcp_servers.hashline]\ncommand = \"git\"\nargs = [\"hashline\", \"mcp\"]"},
           {"gemini", ".gemini/settings.json", "{\n\t\"mcpServers\": {}\n}\n",
            "{\n\t\"mcpServers\": {\n\t\t\"hashline\": {\"command\": \"git\", \"args\": "
            "[\"hashline\", \"mcp\"]}\n\t}\n}\n"}}) {
    for (const bool upgrades : {true, false}) {
      repo.write(name, without);
      repo.succeed({"install", "--agent", client});
      const std::string current = repo.read(name);
      repo.write(name, earlier);
      if (upgrades) {
        EXPECT_EQ(outcomes(repo.json({"install", "--agent", client})), Words{"added"});
        EXPECT_EQ(repo.read(name), current);
      }
      EXPECT_EQ(outcomes(repo.json({"uninstall", "--agent", client})), Words{"removed"});
      EXPECT_EQ(repo.read(name), without);
    }
    const std::string changed = replaced(earlier, "\"mcp\"", R"("mcp", "--commit")");
    repo.write(name, changed);
    EXPECT_THAT(repo.succeed({"install", "--agent", client}), HasSubstr("SSH_AUTH_SOCK"));
    EXPECT_EQ(repo.read(name), changed);
  }
}

/// Installs into `before`, and expects to get it back.
void expect_round_trip(const Sandbox& repo, const Words& options, const std::string& name,
                       const std::string& before) {
  SCOPED_TRACE(before);
  const auto run = [&](const char* command) {
    Words words{command};
    words.insert(words.end(), options.begin(), options.end());
    return outcomes(repo.json(words));
  };
  repo.write(name, before);
  EXPECT_EQ(run("install"), Words{"added"});
  EXPECT_THAT(repo.read(name), HasSubstr("hashline"));
  EXPECT_EQ(run("install"), Words{"present"});
  EXPECT_EQ(run("uninstall"), Words{"removed"});
  EXPECT_EQ(repo.read(name), before);
}

TEST(InstallAgent, TakesItselfBackToTheByte) {
  const Sandbox repo;
  for (const char* before :
       {"", "\n", "{}", "{ }\n", "{\n}\n", R"({"mcp":{}})", R"({"a":[1,{"mcp":2}]})",
        "{\n  \"mcp\": {}\n}\n", "{\n  \"mcp\": {\n    // none\n  },\n  \"z\": 1,\n}\n",
        "// top\n{ \"a\": \"} // \\\" /*\" // why\n}", "{\"mcp\": {\"a\": {},},/* } */}",
        "\xEF\xBB\xBF{\r\n    \"m\\u0063p\": {\r\n        \"a\": {}\r\n    }\r\n}\r\n"}) {
    expect_round_trip(repo, {"--agent", "opencode"}, "opencode.jsonc", before);
  }
  for (const char* before :
       {"", "model = \"x\"", "# none\r\n\r\n", "[mcp_servers]\n", "mcp_servers.a.command = 'a'\n",
        "\xEF\xBB\xBFnote = '''\n[mcp_servers.hashline]\n'''\n",
        "[profiles.a.mcp_servers.hashline]\n[mcp_servers.\"hashline.x\"]\ncommand = 'a'\n"}) {
    expect_round_trip(repo, {"--agent", "codex"}, ".codex/config.toml", before);
  }
  for (const char* before : {"", "\n", "# Rules", "\xEF\xBB\xBF# Rules\r\n\r\n", "caf\xE9\n"}) {
    expect_round_trip(repo, {"--agent", "gemini", "--instructions"}, "GEMINI.md", before);
  }
}

TEST(InstallAgent, KeepsWhatWasAddedSince) {
  const Sandbox repo;
  const std::string ours = R"("hashline": {"args": ["hashline", "mcp"], "command": "git"})";
  for (const auto& [before, after] : std::vector<std::pair<std::string, std::string>>{
           {"{\n    " + ours + ",\n    \"b\": {}\n  }", "{\n    \"b\": {}\n  }"},
           {"/* none */ {" + ours + "}", "/* none */ {}"},
           {"{\"a\": {}, // a\n" + ours + "}", "{\"a\": {} // a\n}"},
           {"{\"a\": {}, " + ours + " /* b */, \"b\": {}}", "{\"a\": {}, /* b */ \"b\": {}}"}}) {
    repo.write(".gemini/settings.json", "{\"mcpServers\": " + before + "}");
    repo.succeed({"uninstall", "--agent", "gemini"});
    EXPECT_EQ(repo.read(".gemini/settings.json"), "{\"mcpServers\": " + after + "}");
  }
  repo.write(".codex/config.toml", "a = 1\n");
  repo.succeed({"install", "--agent", "codex"});
  repo.write(".codex/config.toml", repo.read(".codex/config.toml") + "\n[b]\nc = 2\n");
  repo.succeed({"uninstall", "--agent", "codex"});
  EXPECT_EQ(repo.read(".codex/config.toml"), "a = 1\n\n[b]\nc = 2\n");
}

TEST(InstallAgent, LeavesAnEntryThatTheUserChanged) {
  const Sandbox repo;
  for (const auto& [client, name, old_text, new_text] : std::vector<std::array<std::string, 4>>{
           {"claude", ".mcp.json", "\"mcp\"", R"("mcp", "--commit")"},
           {"gemini", ".gemini/settings.json", "\"mcp\"", "\"mcp\" // why"},
           {"codex", ".codex/config.toml", "\n]\n", "\n]\n\n[mcp_servers.hashline.env]\n"}}) {
    repo.succeed({"install", "--agent", client});
    const std::string changed = replaced(repo.read(name), old_text, new_text);
    repo.write(name, changed);
    EXPECT_EQ(outcomes(repo.json({"install", "--agent", client})), Words{"present"});
    EXPECT_EQ(outcomes(repo.json({"uninstall", "--agent", client})), Words{"manual"});
    EXPECT_EQ(repo.read(name), changed);
  }
}

TEST(InstallAgent, RefusesWhatItCannotEditSafely) {
  const Sandbox repo;
  for (const auto& [name, content, cause] : std::vector<std::array<std::string, 3>>{
           {".mcp.json", R"({"a": 1)", "not valid JSON"},
           {".mcp.json", "{,}", "not valid JSON"},
           {".mcp.json", "{} /*", "not valid JSON"},
           {".mcp.json", "// only\n", "not valid JSON"},
           {".mcp.json", "[]", "not a JSON object"},
           {".mcp.json", "\xFF\xFE{\0}\0"s, "not UTF-8"},
           {".mcp.json", R"({"mcpServers": []})", "'mcpServers' is not an object"},
           {".mcp.json", R"({"mcpServers": {}, "mcpServers": {}})", "twice"},
           {".mcp.json", R"({"mcpServers": {"hashline": {"command": "x"}}})", "another server"},
           {".codex/config.toml", "a = [\n", "not valid TOML"},
           {".codex/config.toml", "mcp_servers = { a = {} }\n", "not a table"},
           {".codex/config.toml", "[mcp_servers]\n'hashline'.url = 'x'\n", "another server"}}) {
    repo.write(name, content);
    const Finished refused =
        repo.hashline({"install", "--agent", name == ".mcp.json" ? "claude" : "codex"});
    EXPECT_EQ(refused.status, 1) << content;
    EXPECT_THAT(refused.errors, ::testing::AllOf(HasSubstr(name), HasSubstr(cause)));
    EXPECT_EQ(repo.read(name), content);
  }
  fs::create_directory(repo.outside("elsewhere"));
  fs::create_symlink(repo.outside("elsewhere"), repo.path(".cursor"));
  EXPECT_EQ(repo.json({"install", "--agent", "cursor"})["code"], "outside_worktree");
  EXPECT_THAT(repo.hashline({"install", "--agent", "vim"}).errors,
              HasSubstr("takes claude, codex"));
  EXPECT_EQ(repo.hashline({"install", "--instructions"}).status, 129);
}

TEST(InstallAgent, PutsInstructionsWhereTheyHideNoOtherFile) {
  const Sandbox repo;
  const auto place = [&](const char* command, const char* client) {
    return repo.json({command, "--instructions", "--agent", client})["steps"][0]["path"];
  };
  EXPECT_EQ(place("install", "claude"), ".claude/rules/git-hashline.md");
  repo.write("CLAUDE.md", "# Rules\n");
  EXPECT_EQ(place("uninstall", "claude"), ".claude/rules/git-hashline.md");
  EXPECT_FALSE(repo.exists(".claude"));
  EXPECT_EQ(place("install", "opencode"), "CLAUDE.md");
  EXPECT_THAT(repo.read("CLAUDE.md"), HasSubstr(std::string(agent_prompt())));

  fs::create_symlink("CLAUDE.md", repo.path("AGENTS.md"));
  EXPECT_EQ(place("uninstall", "codex"), "AGENTS.md");
  EXPECT_TRUE(fs::is_symlink(repo.path("AGENTS.md")));
  EXPECT_EQ(repo.read("CLAUDE.md"), "# Rules\n");
}

TEST(InstallAgent, RenewsInstructionsInPlaceAndRefusesBrokenMarks) {
  const Sandbox repo;
  const Words install{"install", "--agent", "cursor", "--instructions"};
  repo.succeed(install);
  const std::string current = "Before\n" + repo.read("AGENTS.md") + "After\n";
  repo.write("AGENTS.md", replaced(current, "## ", "## Old "));
  repo.succeed(install);
  EXPECT_EQ(repo.read("AGENTS.md"), current);
  repo.write("AGENTS.md", replaced(current, "<!-- end git hashline -->", ""));
  EXPECT_THAT(repo.hashline(install).errors, HasSubstr("not one begin and one end"));
}

}  // namespace
}  // namespace hashline::testing
