#include "hashline/text/format.hpp"
#include "support/sandbox.hpp"

// An edit removes no line of someone else's that the agent has not seen.

namespace hashline::testing {
namespace {

using ::testing::AllOf;

std::string header_in(const std::string& answer) {
  const std::size_t start = answer.find("¶");
  return answer.substr(start, answer.find('\n', start) - start);
}

class Unseen : public ::testing::Test {
 protected:
  Unseen() {
    for (int step = 1; step <= 40; ++step) source += formatted("    step({})\n", step);
    source += "\n\ndef g():\n    return 'elsewhere'\n";
    repo.write("a.py", source);
    theirs = replaced(replaced(source, "    step(12)\n", "    step(12)\n    mine(1)\n"),
                      "    step(29)\n", "    step(29)\n    mine(2)\n");
  }

  std::string header_from_grep() const { return header_in(repo.succeed({"grep", "elsewhere"})); }
  std::string refusal(const Json& request) const {
    const Finished finished = repo.hashline({"apply", "--3way", "--force"}, request.dump());
    EXPECT_EQ(finished.status, 1);
    return finished.errors;
  }
  static auto shows_their_lines() {
    return AllOf(HasSubstr("(stale)"), HasSubstr("│    mine(1)\n"), HasSubstr("│    mine(2)\n"),
                 Not(HasSubstr("retry")));
  }

  Sandbox repo;
  std::string source = "def f():\n";
  std::string theirs;
};

TEST_F(Unseen, AStaleRangeShowsEveryLineThatWasAdded) {
  const auto [header, tag, anchor] = repo.view("a.py");
  repo.write("a.py", theirs);
  const std::string refused = refusal(replace(header, anchor[1], anchor[41], {"f = 1"}));
  EXPECT_THAT(refused, shows_their_lines());
  EXPECT_EQ(repo.read("a.py"), theirs);
  EXPECT_EQ(
      repo.outcome(replace(header_in(refused), anchor[1], anchor[41], {"f = 1"}), {"--force"}),
      "ok");
}

TEST_F(Unseen, AFreshHeaderDoesNotCountAsSeeing) {
  int number = 0;
  for (const Words& look : {Words{"grep", "elsewhere"}, Words{"read", "--outline", "a.py"},
                            Words{"read", "--lines=1-2", "a.py"}}) {
    for (int kind = 0; kind < 5; ++kind) {
      repo.set_variable(formatted("GIT_HASHLINE_AGENT={}", ++number));
      repo.write("a.py", source);
      const Words anchor = repo.view("a.py").anchor;
      repo.write("a.py", theirs);
      const std::string fresh = header_in(repo.succeed(look));
      const Json requests = {replace(fresh, anchor[1], anchor[41], {}), replace(fresh, 1, 43, {}),
                             at(fresh, {{"block", anchor[1]}}, "f = 1"),
                             Json{{"path", fresh}, {"delete", true}}};
      EXPECT_THAT(kind < 4 ? refusal(requests[kind])
                           : repo.hashline({"write", "--force", fresh}, source).errors,
                  shows_their_lines());
      EXPECT_EQ(repo.read("a.py"), theirs);
    }
  }
}

TEST_F(Unseen, AnotherAgentsLinesAreSomeoneElses) {
  const Words anchor = repo.view("a.py").anchor;
  repo.edit("a.py", 20, 20, {"    other()"}, {"--agent=other"});
  EXPECT_THAT(refusal(at(header_from_grep(), {{"block", anchor[1]}}, nullptr)),
              HasSubstr("│    other()\n"));
}

TEST_F(Unseen, ATagFromElsewhereDoesNotCountEither) {
  repo.view("a.py");
  repo.write("a.py", theirs);
  const std::string header = repo.view("a.py", {"--agent=other"}).header;
  EXPECT_THAT(repo.hashline({"write", header}, source).errors, shows_their_lines());
}

TEST_F(Unseen, WhatWasShownOutlastsManyChangesElsewhere) {
  for (const Words& look : {Words{"read", "a.py"}, Words{"grep", "def f"}}) {
    repo.set_variable("GIT_HASHLINE_AGENT=" + look.front());
    repo.write("a.py", source + "# " + look.front() + '\n');
    repo.succeed(look);
    std::string fresh;
    for (int change = 0; change < 12; ++change) {
      repo.write("a.py", repo.read("a.py") + "# theirs\n");
      fresh = header_from_grep();
    }
    EXPECT_EQ(repo.outcome(at(fresh, {{"block", 1}}, nullptr)), "ok");
  }
}

TEST_F(Unseen, AFileMovedOverAnotherKeepsItsAnchors) {
  repo.write("b.py", "x = 1\n");
  const Words anchor = repo.view("a.py").anchor;
  ASSERT_EQ(repo.outcome({{"path", repo.view("b.py").header}, {"delete", true}}), "ok");
  const std::string header = repo.apply({{"path", "a.py"}, {"move", "b.py"}})["files"][0]["header"];
  EXPECT_EQ(repo.outcome(replace(header, anchor[9], anchor[9], {})), "ok");
}

TEST_F(Unseen, ItsOwnLinesNeedNoShowing) {
  const Words anchor = repo.view("a.py").anchor;
  ASSERT_EQ(repo.outcome(at("a.py", {{"append", anchor[5]}}, Words(50, "    own()"))), "ok");
  repo.write("a.py", repo.read("a.py") + "# theirs\n");
  EXPECT_EQ(repo.outcome(at(header_from_grep(), {{"block", anchor[1]}}, "f = 1")), "ok");
}

TEST_F(Unseen, LinesThatWereRemovedDoNotComeBackUnnoticed) {
  for (const bool whole : {false, true}) {
    repo.write("a.py", source);
    const Words anchor = repo.view("a.py").anchor;
    repo.write("a.py", replaced(source, "    step(20)\n", ""));
    const std::string fresh = header_from_grep();
    EXPECT_THAT(whole ? repo.hashline({"write", fresh}, source).errors
                      : refusal(replace(fresh, anchor[2], anchor[41], {"    pass"})),
                AllOf(HasSubstr("has removed lines here"), HasSubstr("step(19)\n"),
                      HasSubstr("step(21)\n")));
  }
}

TEST_F(Unseen, ABlockGoesByItsOutlineRowWhileNothingInItChanges) {
  repo.succeed({"read", "--outline", "a.py"});
  repo.write("a.py", source + "# theirs\n");
  EXPECT_EQ(repo.outcome(at(header_from_grep(), {{"block", 1}}, nullptr)), "ok");
  EXPECT_EQ(repo.read("a.py"), "\n\ndef g():\n    return 'elsewhere'\n# theirs\n");
}

TEST_F(Unseen, TooManyLinesToShowAreLeftToARead) {
  const Words anchor = repo.view("a.py").anchor;
  std::string many;
  for (int line = 0; line < 300; ++line) many += formatted("    mine({})\n", line);
  repo.write("a.py", replaced(source, "    step(2)\n", many));
  const Json request = at(header_from_grep(), {{"block", anchor[1]}}, nullptr);
  for (int attempt = 0; attempt < 5; ++attempt) {
    EXPECT_THAT(refusal(request), ::testing::ContainsRegex("read lines [3-5]-302 first"));
  }
  repo.succeed({"read", "--lines=3-302", "a.py"});
  EXPECT_EQ(repo.outcome(request), "ok");
}

TEST_F(Unseen, AClippedRowDoesNotShowItsLine) {
  const Words anchor = repo.view("a.py").anchor;
  repo.write("a.py", replaced(source, "step(9)", "step('" + std::string(900, 'x') + "')"));
  const Json request = at(header_from_grep(), {{"block", anchor[1]}}, nullptr);
  refusal(request);
  EXPECT_THAT(refusal(request), HasSubstr("read line 10 first"));
  repo.succeed({"read", "--lines=10", "a.py"});
  EXPECT_EQ(repo.outcome(request), "ok");
}

TEST_F(Unseen, WithoutTheOldVersionEveryLineMayBeSomeoneElses) {
  const std::string anchor = repo.view("a.py").anchor[1];
  repo.write("a.py", theirs);
  repo.run({"rm", "-r", ".git/hashline/snapshots"});
  EXPECT_THAT(refusal(at(header_from_grep(), {{"block", "1#" + anchor}}, nullptr)),
              HasSubstr("cannot be traced"));
  EXPECT_THAT(refusal(at(header_from_grep(), {{"block", 1}}, nullptr)), shows_their_lines());
}

TEST(PartialRead, AWriteDropsNoLineThatWasNotShown) {
  const Sandbox repo;
  repo.write("a.txt", numbered_lines(5000));
  const std::string header = repo.view("a.txt", {"--lines=1-1200"}).header;
  for (const std::string& path : {header, std::string("a.txt")}) {
    EXPECT_THAT(repo.hashline({"write", "--force", path}, numbered_lines(1200)).errors,
                AllOf(HasSubstr("would drop 3800 lines that you have not seen (unseen)"),
                      HasSubstr("read lines 1201-5000 first")));
  }
  const std::string changed = replaced(numbered_lines(5000), "line 7\n", "seven\n");
  repo.succeed({"write", header}, changed);
  repo.succeed({"read", "--lines=1201-", "a.txt"});
  repo.succeed({"write", "a.txt"}, "all new\n");
}

TEST(PartialRead, RowsThatHeadLeavesInThePipeWereNotShown) {
  const Sandbox repo;
  // More than a pipe holds, so that the outcome does not depend on who is quicker.
  repo.write("a.txt", numbered_lines(200'000));
  const std::string page = repo.run({"sh", "-c", "git hashline read a.txt | head -101"}).output;
  EXPECT_EQ(repo.json({"write", header_in(page)}, numbered_lines(100)).at("code"), "unseen");
  const std::string anchor = page.substr(page.find('\n') + 1, 5);
  EXPECT_EQ(repo.outcome(replace(header_in(page), anchor, anchor, {"one"})), "ok");
}

TEST(PartialRead, TheHeaderOfARefusalLicensesNoWrite) {
  const Sandbox repo;
  repo.write("a.txt", numbered_lines(500));
  const std::string header = repo.json({"write", "a.txt"}, "x\n").at("header");
  EXPECT_EQ(repo.json({"write", header}, "x\n").at("code"), "unseen");
}

TEST(PartialRead, ABareAnchorMustHaveBeenShown) {
  const Sandbox repo;
  repo.write("a.txt", numbered_lines(50));
  const auto [header, tag, anchor] = repo.view("a.txt", {"--agent=other"});
  repo.view("a.txt", {"--lines=1-10"});
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT(repo.hashline({"apply"}, replace(header, anchor[2], anchor[40], {}).dump()).errors,
                HasSubstr("no row with the anchor '" + anchor[40] + "' was shown"));
  }
  EXPECT_EQ(repo.outcome(replace(header, 40, "40#" + anchor[40], {}), {"--check"}), "ok");
  EXPECT_EQ(repo.outcome(replace(header, anchor[40], anchor[40], {}), {"--agent=script"}), "ok");
}

TEST(PartialRead, AStaleRefusalDoesNotShowTheLineOfAMistypedAnchor) {
  const Sandbox repo;
  repo.write("a.txt", numbered_lines(50));
  const auto [header, tag, anchor] = repo.view("a.txt", {"--agent=other"});
  repo.view("a.txt", {"--lines=1-10"});
  repo.write("a.txt", numbered_lines(51));
  const std::string fresh = repo.apply(replace(header, anchor[40], anchor[40], {})).at("header");
  EXPECT_EQ(repo.outcome(replace(fresh, anchor[40], anchor[40], {})), "unknown_anchor");
}

TEST(Scripts, WorkWithTagsOfTheirOwn) {
  const Sandbox repo;
  const auto header = [&] { return "a.txt#" + repo.git({"hash-object", "a.txt"}).substr(0, 6); };
  repo.write("a.txt", numbered_lines(50));
  EXPECT_EQ(repo.outcome(replace(header(), 1, 1, {"one"})), "ok");
  repo.write("a.txt", replaced(repo.read("a.txt"), "line 30", "by hand"));
  EXPECT_EQ(repo.outcome(replace(header(), 2, 2, {"two"})), "ok");
  EXPECT_EQ(repo.outcome(replace(header(), 29, 31, {})), "ok");
  repo.succeed({"write", header()}, "all new\n");
}

TEST(TextAfterAnAnchor, IsHowItsLineStarts) {
  const Sandbox repo;
  repo.write("a.txt", "\timport  os\n}\ncaf\xE9 au lait\n");
  const auto [header, tag, anchor] = repo.view("a.txt");
  const auto outcome = [&, header = header, anchor = anchor](int line, const char* text) {
    return repo.outcome(at(header, {{"append", anchor[line] + "│" + text}}, "x"), {"--check"});
  };
  for (const char* text : {"import", "    import os", "imp[... 9 more bytes clipped]"}) {
    EXPECT_EQ(outcome(1, text), "ok") << text;
  }
  for (const char* text : {"}", "# import", "import os, sys", "port"}) {
    EXPECT_EQ(outcome(1, text), "unknown_anchor") << text;
  }
  EXPECT_EQ(outcome(2, ")"), "unknown_anchor");
  EXPECT_EQ(outcome(3, "caf\uFFFD au"), "ok");
}

}  // namespace
}  // namespace hashline::testing
