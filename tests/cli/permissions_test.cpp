#include <sys/stat.h>
#include <sys/xattr.h>

#include <array>

#include "support/sandbox.hpp"

// Modes, links, access lists and repositories that several users share.

namespace hashline::testing {
namespace {

class Permissions : public ::testing::Test {
 protected:
  Permissions() {
    repo.write("a", "one\ntwo\n");
    repo.write("folder/b", "one\n");
    repo.commit_all();
  }

  std::string mode(const std::string& name) const {
    return repo.run({"stat", "--printf=%a", name}).output;
  }
  std::string mode_in(const std::string& tree) const {
    return repo.git({"ls-tree", tree, "a"}).substr(0, 6);
  }
  Json make_executable(bool executable) const {
    return {{"path", repo.view("a").header}, {"executable", executable}};
  }

  Sandbox repo;
};

TEST_F(Permissions, AReadOnlyFileNeedsForce) {
  repo.run({"chmod", "444", "a"});
  const std::string header = repo.view("a").header;
  EXPECT_EQ(repo.outcome(replace(header, 1, 1, {"x"}), {"--check"}), "read_only");
  EXPECT_EQ(repo.outcome({{"path", header}, {"delete", true}}), "read_only");
  EXPECT_EQ(repo.json({"write", header}, "x\n").at("code"), "read_only");
  EXPECT_EQ(repo.outcome(replace(header, 1, 1, {"x"}), {"--force"}), "ok");
  repo.succeed({"undo"});
  EXPECT_EQ(mode("a") + repo.status(), "444");
}

TEST_F(Permissions, HardLinksAreNotSplitUnasked) {
  repo.edit("a", 1, 1, {"first"});
  repo.run({"ln", "a", repo.outside("link")});
  const std::string header = repo.view("a").header;
  EXPECT_EQ(repo.outcome(replace(header, 1, 1, {"x"})), "hard_link");
  EXPECT_EQ(repo.outcome({{"path", header}, {"move", "c"}}), "hard_link");
  EXPECT_EQ(repo.json({"undo"}).at("code"), "hard_link");
  EXPECT_EQ(repo.outcome(replace(header, 1, 1, {"x"}), {"--force"}), "ok");
  EXPECT_EQ(repo.read(repo.outside("link")), "first\ntwo\n");
}

TEST_F(Permissions, APrivateFolderOutlivesItsLastFile) {
  repo.run({"chmod", "700", "folder"});
  ASSERT_EQ(repo.outcome({{"path", repo.view("folder/b").header}, {"delete", true}}), "ok");
  repo.succeed({"undo"});
  EXPECT_EQ(mode("folder") + repo.status(), "700");
}

TEST_F(Permissions, TheModeOfAnyFileIsAnEditLikeAnother) {
  repo.run({"chmod", "640", "a"});
  EXPECT_THAT(repo.succeed({"apply"}, make_executable(true).dump()), HasSubstr("now executable"));
  EXPECT_EQ(mode("a"), "750");
  EXPECT_EQ(repo.apply(make_executable(true)).at("edit"), nullptr);
  EXPECT_THAT(repo.succeed({"show", "--pending"}), HasSubstr("old mode 100644\nnew mode 100755\n"));
  repo.succeed({"undo"});
  EXPECT_EQ(mode("a"), "640");

  Json request = make_executable(true);
  request.update(replace(request["path"], 1, 1, {"#!/bin/sh"}));
  ASSERT_EQ(repo.outcome(request), "ok");
  repo.write("a", repo.read("a") + "by hand\n");
  const std::string exported = repo.succeed({"export"});
  repo.succeed({"commit"});
  EXPECT_EQ(mode_in("HEAD") + repo.blob("HEAD:a"), "100755#!/bin/sh\ntwo\n");
  EXPECT_EQ(repo.outcome(make_executable(false), {"--commit"}), "ok");
  EXPECT_EQ(mode_in("HEAD") + mode("a") + repo.status(), "100644640 M a\n");
  repo.succeed({"replay", "HEAD~2..HEAD"});

  repo.git({"reset", "--quiet", "--hard", "HEAD~2"});
  repo.succeed({"replay", "--commit", "--file", "-"}, exported);
  EXPECT_EQ(mode_in("HEAD") + repo.status(), "100755");
}

TEST_F(Permissions, AModeAloneIsStagedCommittedAndReplayed) {
  ASSERT_EQ(repo.outcome(make_executable(true)), "ok");
  EXPECT_EQ(repo.json({"log"})["edits"][0]["state"], "pending");
  const std::string exported = repo.succeed({"export"});
  repo.succeed({"stage"});
  EXPECT_EQ(repo.status(), "M  a\n");
  repo.succeed({"commit"});
  EXPECT_EQ(mode_in("HEAD") + repo.status(), "100755");
  EXPECT_EQ(repo.json({"log"})["edits"][0]["state"], "committed");
  repo.git({"reset", "--quiet", "--hard", "HEAD~"});
  repo.succeed({"replay", "--apply", "--file", "-"}, exported);
  EXPECT_EQ(repo.status(), " M a\n");
}

std::string acl_of(const std::string& path) {
  std::array<char, 256> value{};
  const ssize_t size =
      getxattr(path.c_str(), "system.posix_acl_access", value.data(), value.size());
  return size < 0 ? "" : std::string(value.data(), static_cast<std::size_t>(size));
}

TEST_F(Permissions, ANewFileGetsItsFoldersDefaultAccessList) {
  const Finished set = repo.run({"setfacl", "--default", "--modify", "u:12345:rw", "folder"});
  if (set.errors.find("not supported") != std::string::npos) GTEST_SKIP() << set.errors;
  repo.write("folder/in place", "x\n");
  ASSERT_NE(acl_of(repo.path("folder/in place")), "");
  for (const std::string name : {"folder/new", "folder/below/new"}) {
    repo.succeed({"write", name}, "x\n");
    EXPECT_EQ(acl_of(repo.path(name)), acl_of(repo.path("folder/in place"))) << name;
  }
  repo.edit("folder/b", 1, 1, {"x"});
  EXPECT_EQ(acl_of(repo.path("folder/b")), "");
}

class TwoUsers : public Permissions {
 protected:
  void SetUp() override {
    if (geteuid() != 0) GTEST_SKIP() << "only root can act as another user";
    repo.run({"cp", program_path(), repo.outside("git-hashline")});
    repo.run({"chmod", "-R", "g+rwX", repo.outside("")});
    repo.git({"config", "--global", "safe.directory", "*"});
  }

  /// In root's group.
  Finished as_other(Words words, const std::string& input = {}) const {
    words.insert(words.begin(),
                 {"setpriv", "--reuid=12345", "--clear-groups", repo.outside("git-hashline")});
    return repo.run(words, input);
  }
};

TEST_F(TwoUsers, ShareOneJournalWhereTheRepositoryIsShared) {
  const std::string before = repo.edit("a", 1, 1, {"before"});
  repo.git({"config", "core.sharedRepository", "group"});
  const std::string after = repo.edit("a", 2, 2, {"after"});
  EXPECT_EQ(as_other({"write", "new"}, "x\n").errors, "");
  EXPECT_THAT(as_other({"log"}).output,
              ::testing::AllOf(HasSubstr(before.substr(0, 8)), HasSubstr(after.substr(0, 8))));
  EXPECT_EQ(repo.json({"log"}).at("edits").size(), 3U);
  EXPECT_EQ(mode(".git/hashline"), "2770");
}

TEST_F(TwoUsers, AJournalThatIsClosedIsAnError) {
  repo.edit("a", 1, 1, {"first"});
  for (const Finished& finished : {as_other({"log"}), as_other({"write", "new"}, "x\n")}) {
    EXPECT_EQ(finished.status, 128);
    EXPECT_THAT(finished.errors, HasSubstr("Permission denied"));
  }
  EXPECT_FALSE(repo.exists("new"));
  EXPECT_EQ(as_other({"read", "a"}).status, 0);
}

}  // namespace
}  // namespace hashline::testing
