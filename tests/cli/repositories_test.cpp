#include <cstdlib>
#include <filesystem>
#include <functional>

#include "hashline/text/encoding.hpp"
#include "hashline/text/text.hpp"
#include "support/sandbox.hpp"

// One run of read, edit, stage, commit and undo, in each kind of repository and with two gits.

namespace hashline::testing {
namespace {

struct Kind {
  std::string name;
  Words init_options;
  /// Runs before the first commit, and after it.
  std::function<void(Sandbox&)> configure;
  std::function<void(Sandbox&)> rearrange;
  /// From text to the bytes in the working tree, and in the blob.
  std::function<std::string(const std::string&)> on_disk;
  std::function<std::string(const std::string&)> in_git;
};

std::function<void(Sandbox&)> configured(const Words& pairs) {
  return [pairs](Sandbox& repo) {
    for (std::size_t at = 0; at < pairs.size(); at += 2) {
      repo.git({"config", pairs[at], pairs[at + 1]});
    }
  };
}

std::function<void(Sandbox&)> attributed(const std::string& attributes, const Words& pairs = {}) {
  return [=](Sandbox& repo) {
    repo.write(".gitattributes", "*.txt " + attributes + '\n');
    configured(pairs)(repo);
  };
}

std::function<void(Sandbox&)> running(const Words& command, const std::string& then_enter = ".") {
  return [=](Sandbox& repo) {
    repo.git(command);
    repo.enter(then_enter);
  };
}

std::function<void(Sandbox&)> cloned(const std::string& option) {
  return [=](Sandbox& repo) {
    repo.git({"config", "uploadpack.allowFilter", "true"});
    repo.commit_all("Second");
    running({"clone", "--quiet", option, "file://" + repo.directory(), "../clone"},
            "../clone")(repo);
  };
}

std::string with_crlf(const std::string& text) {
  std::string bytes;
  for (const char c : text) bytes += c == '\n' ? "\r\n" : std::string(1, c);
  return bytes;
}

std::string shifted(std::string text) {
  for (char& c : text) c = c >= 'a' && c <= 'z' ? static_cast<char>('a' + (c - 'a' + 13) % 26) : c;
  return text;
}

void sign_with_ssh(Sandbox& repo) {
  ASSERT_EQ(
      repo.run({"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", repo.outside("key")}).status,
      0);
  repo.write(repo.outside("signers"), "test@example.com " + repo.read(repo.outside("key.pub")));
  configured({"gpg.format", "ssh", "user.signingKey", repo.outside("key"), "commit.gpgSign", "true",
              "gpg.ssh.allowedSignersFile", repo.outside("signers")})(repo);
}

void enter_as_submodule(Sandbox& repo) {
  const std::string origin = repo.directory();
  running({"init", "--quiet", "../super"}, "../super")(repo);
  running({"submodule", "--quiet", "add", origin, "module"}, "module")(repo);
}

std::vector<Kind> kinds() {
  const auto utf16 = [](const std::string& text) {
    return Encoding{"UTF-16LE"}.encode("\uFEFF" + text).value();
  };
  const Words rot13{"filter.rot.clean", "tr a-z n-za-m",       "filter.rot.smudge",
                    "tr a-z n-za-m",    "filter.rot.required", "true"};
  return {
      {"plain"},
      {"sha256", {"--object-format=sha256"}},
      {"reftable", {"--ref-format=reftable"}},
      {"split_index", {}, configured({"core.splitIndex", "true"})},
      {"sparse_checkout", {}, {}, running({"sparse-checkout", "set", "dir"})},
      {"sparse_index", {}, {}, running({"sparse-checkout", "set", "--sparse-index", "dir"})},
      {"many_files", {}, configured({"feature.manyFiles", "true"})},
      {"shallow", {}, {}, cloned("--depth=1")},
      {"blobless", {}, {}, cloned("--filter=blob:none")},
      {"linked_worktree",
       {},
       {},
       running({"worktree", "add", "--quiet", "../linked"}, "../linked")},
      {"submodule", {}, {}, enter_as_submodule},
      {"subdirectory", {}, {}, running({"status"}, "far")},
      {"unborn", {}, {}, running({"checkout", "--quiet", "--orphan", "fresh"})},
      {"detached", {}, {}, running({"checkout", "--quiet", "--detach"})},
      {"autocrlf",
       {},
       configured({"core.autocrlf", "true", "core.safecrlf", "false"}),
       {},
       with_crlf},
      {"autocrlf_input", {}, configured({"core.autocrlf", "input"}), {}, with_crlf},
      {"committed_crlf", {}, {}, configured({"core.autocrlf", "true"}), with_crlf, with_crlf},
      {"eol_attribute", {}, attributed("text eol=crlf"), {}, with_crlf},
      {"working_tree_encoding", {}, attributed("working-tree-encoding=UTF-16LE-BOM"), {}, utf16},
      {"utf16_blob", {}, {}, {}, utf16, utf16},
      {"filter", {}, attributed("filter=rot", rot13), {}, {}, shifted},
      {"filter_without_driver", {}, attributed("filter=absent text eol=crlf"), {}, with_crlf},
      {"ssh_signing", {}, sign_with_ssh},
  };
}

class Repositories : public ::testing::TestWithParam<std::tuple<Kind, std::string>> {
 protected:
  void SetUp() override {
    const auto& [kind, git] = GetParam();
    repo.emplace();
    if (git == "current") {
      const char* folder = std::getenv("HASHLINE_CURRENT_GIT");
      if (folder == nullptr || !std::filesystem::exists(std::string(folder) + "/git")) {
        GTEST_SKIP() << "HASHLINE_CURRENT_GIT names no folder with a current git";
      }
      // Children are found through this process's own PATH, which the next sandbox pins again.
      setenv("PATH", (std::string(folder) + ':' + std::getenv("PATH")).c_str(), 1);
    }
    Words init{"git", "init", "--quiet", "../subject"};
    init.insert(init.end(), kind.init_options.begin(), kind.init_options.end());
    if (repo->run(init).status == 129) {
      GTEST_SKIP() << "this git does not know " << kind.init_options.front();
    }
    repo->enter("../subject");
    if (kind.configure) kind.configure(*repo);
    repo->write("dir/a.txt", on_disk(numbered_lines(20)));
    repo->write("far/b.txt", on_disk("b\n"));
    repo->commit_all();
    if (kind.rearrange) kind.rearrange(*repo);
  }

  static std::string on_disk(const std::string& text) {
    const Kind& kind = std::get<Kind>(GetParam());
    return kind.on_disk ? kind.on_disk(text) : text;
  }
  static std::string in_git(const std::string& text) {
    const Kind& kind = std::get<Kind>(GetParam());
    return kind.in_git ? kind.in_git(text) : text;
  }

  std::optional<Sandbox> repo;
};

TEST_P(Repositories, ReadEditStageCommitAndUndo) {
  const std::string& name = std::get<Kind>(GetParam()).name;
  const std::string folder = name == "subdirectory" ? "../dir/" : "dir/";
  const std::string file = folder + "a.txt";
  repo->succeed({"write", "--commit", folder + "new.txt"}, on_disk("fresh\n"));
  EXPECT_EQ(repo->blob("HEAD:dir/new.txt"),
            in_git("fresh\n") == with_crlf("fresh\n") ? "fresh\n" : in_git("fresh\n"));
  if (name == "unborn") {
    EXPECT_EQ(repo->git({"ls-tree", "-r", "--name-only", "HEAD"}), "dir/new.txt\n");
    repo->commit_all();
  }

  const std::string base = numbered_lines(20);
  const auto users = [](const std::string& text) { return text + "the user's line\n"; };
  repo->write(file, on_disk(users(base)));
  repo->edit(file, 3, 3, {"staged é"}, {"--stage"});
  repo->edit(file, 9, 9, {"committed", "twice"}, {"--commit"});
  const std::string in_head = replaced(base, "line 9", "committed\ntwice");
  const std::string in_index = replaced(in_head, "line 3", "staged é");
  EXPECT_EQ(repo->blob("HEAD:dir/a.txt"), in_git(in_head));
  EXPECT_EQ(repo->blob(":dir/a.txt"), in_git(in_index));
  EXPECT_EQ(repo->read(file), on_disk(users(in_index)));
  EXPECT_EQ(repo->json({"replay", "HEAD"})["commits"][0]["status"], "replayed");
  if (name == "ssh_signing") repo->git({"verify-commit", "HEAD"});

  repo->edit(file, 15, 15, {"cached"}, {"--cached"});
  EXPECT_EQ(repo->blob(":dir/a.txt"), in_git(replaced(in_index, "line 14", "cached")));
  for (int left = 3; left > 0; --left) repo->succeed({"undo"});
  EXPECT_EQ(repo->blob(":dir/a.txt"), in_git(in_head));
  repo->succeed({"commit"});
  EXPECT_EQ(repo->blob("HEAD:dir/a.txt"), in_git(base));
  EXPECT_EQ(repo->read(file), on_disk(users(base)));
  EXPECT_EQ(repo->status(), " M dir/a.txt\n");
  EXPECT_EQ(repo->git({"ls-tree", "-r", "--full-tree", "--name-only", "HEAD", "far"}),
            "far/b.txt\n");
  const Finished fsck = repo->run(
      {"git", "-c", "advice.sparseIndexExpanded=false", "fsck", "--strict", "--no-dangling"});
  EXPECT_EQ(fsck.status, 0);
  EXPECT_EQ(fsck.output + fsck.errors, "");

  // The index's version also goes by the tag of its checked-out form.
  repo->git({"checkout", "--quiet", file});
  EXPECT_EQ(repo->outcome(replace(repo->view(file).header, 1, 1, {"x"}), {"--cached"}), "ok");
}

TEST_P(Repositories, AMergeInProgressStopsACommit) {
  const std::string& name = std::get<Kind>(GetParam()).name;
  if (name == "unborn") repo->commit_all();
  const std::string other = repo->git({"commit-tree", "-p", "HEAD", "-m", "Other", "HEAD^{tree}"});
  repo->git({"merge", "--quiet", "--no-ff", "--no-commit", other.substr(0, other.size() - 1)});
  EXPECT_THAT(repo->json({"write", "--commit", "new.md"}, "x\n").value("message", ""),
              StartsWith("a merge is in progress"));
}

TEST(Ident, IsCollapsedAndKeepsTheBlobsLineEndsWhetherAnEditAddsOrRemovesIt) {
  const Sandbox repo;
  repo.write(".gitattributes", "*.txt ident text eol=crlf\n");
  repo.write("a.txt", "one\r\ntwo\r\n");
  repo.commit_all();
  repo.edit("a.txt", 1, 1, {"$Id: old $"}, {"--commit"});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), "$Id$\ntwo\n");
  std::filesystem::remove(repo.path("a.txt"));
  repo.git({"checkout", "--quiet", "a.txt"});
  repo.edit("a.txt", 1, 1, {"one"}, {"--commit"});
  EXPECT_EQ(repo.blob("HEAD:a.txt"), "one\ntwo\n");
  EXPECT_EQ(repo.read("a.txt"), "one\r\ntwo\r\n");
}

TEST(NotRenormalized, AnEditIsCommittedAsGitWouldStoreTheFile) {
  for (const std::string attribute : {"working-tree-encoding=Windows-1252", "filter=rot"}) {
    for (const int line : {1, 3}) {
      Sandbox repo;
      const bool filters = attribute == "filter=rot";
      repo.write("a.txt", filters ? "café\n\n1\n\nend\n" : "caf\xE9\n\n1\n\nend\n");
      repo.commit_all();
      attributed(attribute,
                 {"filter.rot.clean", "tr a-z n-za-m", "filter.rot.smudge", "tr a-z n-za-m"})(repo);
      repo.edit("a.txt", line, line, {"año"}, {"--commit"});
      const std::string text = replaced("café\n\n1\n\nend\n", line == 1 ? "café" : "1", "año");
      EXPECT_EQ(repo.blob("HEAD:a.txt"), filters ? shifted(text) : text);
      EXPECT_EQ(repo.status(), "?? .gitattributes\n");
      EXPECT_EQ(repo.json({"replay", "HEAD"})["commits"][0]["status"], "replayed");
    }
  }
}

TEST(NotRenormalized, AFileConvertedByHandIsNotMixedWithItsBlob) {
  const Sandbox repo;
  repo.write("a.txt", "caf\xE9\n" + numbered_lines(5));
  repo.commit_all();
  repo.write("a.txt", "café\n" + numbered_lines(5));
  const Finished refused = repo.hashline({"apply", "--commit"},
                                         replace(repo.view("a.txt").header, 4, 4, {"año"}).dump());
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.errors, HasSubstr("git add --renormalize"));
  EXPECT_EQ(repo.read("a.txt"), "café\n" + numbered_lines(5));
}

TEST(NotRenormalized, ABlobThatLostItsFilterGetsNoPlainLines) {
  Sandbox repo;
  attributed("filter=rot", {"filter.rot.clean", "tr a-z n-za-m"})(repo);
  repo.write("a.txt", "one\n\n1\n\nend\n");
  repo.commit_all();
  repo.git({"rm", "--quiet", ".gitattributes"});
  repo.git({"update-ref", "HEAD",
            repo.git({"commit-tree", "-p", "HEAD", "-m", "Plain",
                      repo.git({"write-tree"}).substr(0, 40)})
                .substr(0, 40)});
  const Json request = replace(repo.view("a.txt").header, 3, 3, {"plain"});
  EXPECT_THAT(repo.hashline({"apply", "--commit"}, request.dump()).errors,
              HasSubstr("git add --renormalize"));
  repo.git({"add", "--renormalize", "a.txt"});
  repo.commit_all();
  EXPECT_EQ(repo.outcome(request, {"--commit"}), "ok");
  EXPECT_EQ(repo.blob("HEAD:a.txt"), "one\n\nplain\n\nend\n");
}

void PrintTo(const Kind& kind, std::ostream* out) {
  *out << kind.name;
}

INSTANTIATE_TEST_SUITE_P(Each, Repositories,
                         ::testing::Combine(::testing::ValuesIn(kinds()),
                                            ::testing::Values("installed", "current")),
                         [](const auto& test) {
                           return std::get<Kind>(test.param).name + "_" +
                                  std::get<std::string>(test.param);
                         });

}  // namespace

}  // namespace hashline::testing
