#include "history_fixture.hpp"

// Edits that a formatter changes, also from a hook.

namespace hashline::testing {
namespace {

class HistoryLayout : public History {
 protected:
  HistoryLayout() {
    repo.write("lib.py", "def old(x):\n    return x\n\n\nA = 1\nB = 2\n");
    repo.write("use.py", "from lib import old\n\nprint(old(1))\n");
    repo.commit_all();
    // As much of black as these files need.
    repo.write_script(formatter, R"(sed -i -e "s/'/\"/g" -e 's/":\([^ ]\)/": \1/g' \
  -e 's/,\([^ ]\)/, \1/g' "$@")");
  }

  void format(const std::string& name) const { ASSERT_EQ(repo.run({formatter, name}).status, 0); }
  std::string add_dictionary() const { return repo.edit("lib.py", 5, 5, {"X = {'a':1}"}); }
  /// The first try must fail and advise a second, which must commit the edit as formatted.
  void expect_the_advised_commit_to_finish_the_job() const {
    const std::string base = repo.head();
    const Json request = replace(repo.view("lib.py").header, 5, 5, {"X = {'a':1}"});
    const Finished first = repo.hashline({"apply", "--commit"}, request.dump());
    EXPECT_EQ(first.status, 2);
    EXPECT_THAT(first.output + first.errors, HasSubstr("git hashline commit"));
    EXPECT_EQ(repo.head(), base);
    EXPECT_EQ(listed({"--pending"}).size(), 1U);
    repo.succeed({"commit"});
    EXPECT_EQ(repo.blob("HEAD:lib.py"), formatted_lib);
    EXPECT_EQ(listed({"--pending"}), Words{});
  }
  void install_pre_commit() const {
    repo.write(".pre-commit-config.yaml",
               formatted("repos:\n- repo: local\n  hooks:\n  - id: format\n    name: format\n"
                         "    entry: {}\n    language: system\n    files: \\.py$\n",
                         formatter));
    repo.commit_all();
    ASSERT_EQ(repo.run({"pre-commit", "install"}).status, 0);
  }

  const std::string formatter = repo.outside("formatter");
  const std::string formatted_lib = "def old(x):\n    return x\n\n\nX = {\"a\": 1}\nB = 2\n";
};

TEST_F(HistoryLayout, AnEditOfTwoFilesIsCommittedWholeAfterOneIsReformatted) {
  repo.apply(
      {replace(repo.view("lib.py").header, 1, 1, {"def new(x,y='a'):"}),
       replace(repo.view("use.py").header, 1, 3, {"from lib import new", "", "print(new(1))"})});
  format("lib.py");
  repo.succeed({"commit", "--each"});
  EXPECT_EQ(repo.git({"show", "--format=", "--name-only"}), "lib.py\nuse.py\n");
  EXPECT_THAT(repo.blob("HEAD:lib.py"), StartsWith("def new(x, y=\"a\"):\n"));
  EXPECT_EQ(repo.status(), "");
}

TEST_F(HistoryLayout, AReformattedEditIsShownAndUndoneAsItNowStands) {
  const std::string edit = add_dictionary();
  format("lib.py");
  EXPECT_EQ(state(edit), "pending");
  EXPECT_THAT(repo.succeed({"show", "--pending"}), HasSubstr("-A = 1\n+X = {\"a\": 1}\n"));
  EXPECT_EQ(status_of("lib.py").at("yours"), false);
  repo.succeed({"undo"});
  EXPECT_EQ(repo.status(), "");
  EXPECT_EQ(state(edit), "undone");
}

TEST_F(HistoryLayout, ALineThatTheUserAddedBesideAReformattedEditStaysTheUsers) {
  add_dictionary();
  by_hand("lib.py", "B = 2\n", "Y = {'b':2}\nB = 2\n");
  format("lib.py");
  repo.succeed({"commit"});
  EXPECT_EQ(repo.blob("HEAD:lib.py"), formatted_lib);
  EXPECT_THAT(repo.read("lib.py"), HasSubstr("Y = {\"b\": 2}\n"));
}

TEST_F(HistoryLayout, OnlyAChangeOfLayoutLeavesAnEditPending) {
  const std::string written = "X = f('a b', (c + d) * e)\n";
  const std::map<std::string, std::string> states{
      {"X = f(\n    \"a b\",\n    (c + d) * e,\n)\n", "pending"},
      {"X = (\n    f('a b', (c + d) * e)\n)\n", "pending"},
      {"X = \\\n    f('a b', (c+d)*e);\n", "pending"},
      {"X = f('ab', (c + d) * e)\n", "reworked"},
      {"X = f('a b', c + d * e)\n", "reworked"},
      {"X = f('a b', (c + d) * e())\n", "reworked"}};
  for (const auto& [text, expected] : states) {
    const std::string edit = repo.edit("lib.py", 5, 5, {std::string(trim(written))});
    by_hand("lib.py", written, text);
    EXPECT_EQ(state(edit), expected) << text;
    repo.git({"restore", "lib.py"});
    EXPECT_EQ(state(edit), "superseded") << text;
  }
}

TEST_F(HistoryLayout, AChangeOfPythonsNestingReworksAnEdit) {
  const std::string edit = repo.edit("lib.py", 5, 5, {"if B:", "    f()", "g()"});
  by_hand("lib.py", "g()", "    g()");
  EXPECT_EQ(state(edit), "reworked");
}

TEST_F(HistoryLayout, ALineThatIsGivenTheIndentationOfItsTwinIsNotTakenForIt) {
  repo.write("a.c", "int a;\n");
  repo.commit_all();
  const std::string edit =
      repo.edit("a.c", 1, 1, {"void f() {", " g();", " if (a) {", "  g();", " }", "}"});
  repo.write("a.c", "void f() {\n  g();\n  if (a) {\n    g();\n  }\n}\n");
  EXPECT_EQ(state(edit), "pending");
}

TEST_F(HistoryLayout, AnEditWhoseFirstLineIsPairedWithATwinBelowIsNotDiscarded) {
  const std::string rest = "    #[test]\n    fn b() {}\n}\n";
  repo.write("a.rs", "mod t {\n" + rest);
  repo.commit_all();
  const std::string edit = repo.edit("a.rs", 1, 1, {"mod t {", "  #[test]", "  fn a() {}"});
  repo.write("a.rs", "mod t {\n    #[test]\n    fn a() {}\n    const MINE: u8 = 1;\n" + rest);
  EXPECT_EQ(state(edit), "pending");
}

TEST_F(HistoryLayout, TheQuotesOfALongDocstringAreLayout) {
  const std::string edit =
      repo.edit("lib.py", 2, 2, {"    '''One", "    two", "    '''", "    return x"});
  format("lib.py");
  EXPECT_THAT(repo.read("lib.py"), HasSubstr("\"\"\"One"));
  EXPECT_EQ(state(edit), "pending");
}

TEST_F(HistoryLayout, BlankLinesThatSetOffTheUsersLineAreNotTheEdits) {
  repo.edit("lib.py", 5, 5, {"X = {'a':1}"});
  by_hand("lib.py", "B = 2\n", "class Mine: ...\n\n\nB = 2\n");
  format("lib.py");
  repo.succeed({"undo"});
  EXPECT_THAT(repo.read("lib.py"), HasSubstr("A = 1\nclass Mine: ...\n\n\nB = 2\n"));
}

TEST_F(HistoryLayout, AnImportStaysTheEditsWhenItIsSortedButNotWhenItMovesPastCode) {
  repo.write("a.c", "#include <b>\n#include <c>\n#include <d>\nint e;\n");
  repo.commit_all();
  const std::string edit = repo.edit("a.c", 4, 4, {"#include <a>", "int f;"});
  repo.write("a.c",
             "#include <a>\n#include <b>\n#include <mine>\n#include <c>\n#include <d>\nint f;\n");
  EXPECT_EQ(state(edit), "pending");
  repo.succeed({"commit"});
  EXPECT_EQ(repo.blob("HEAD:a.c"),
            "#include <a>\n#include <b>\n#include <c>\n#include <d>\nint f;\n");

  repo.write("b.c", "int a;\nint b;\nint c;\n");
  repo.commit_all();
  const std::string other = repo.edit("b.c", 3, 3, {"#include <a>", "int d;"});
  repo.write("b.c", "#include <a>\nint a;\nint b;\nint d;\n");
  EXPECT_EQ(state(other), "reworked");
}

class HistoryIndentation : public HistoryLayout {
 protected:
  HistoryIndentation() {
    repo.write("two.py", "def f():\n  a()\n  b()\n  c()\ndef g():\n  d()\n");
    repo.commit_all();
    edit = repo.edit("two.py", 3, 3, {"  new()"});
  }

  std::string edit;
};

TEST_F(HistoryIndentation, TheBlockAroundAReindentedEditIsCommittedWithIt) {
  repo.write("two.py", "def f():\n    a()\n    mine()\n    new()\n    c()\ndef g():\n    d()\n");
  EXPECT_EQ(state(edit), "pending");
  repo.succeed({"commit"});
  EXPECT_EQ(repo.blob("HEAD:two.py"), "def f():\n    a()\n    new()\n    c()\ndef g():\n  d()\n");
}

TEST_F(HistoryIndentation, TheBlockAroundAReindentedEditIsUndoneWithIt) {
  repo.write("two.py", "def f():\n    a()\n    new()\n    c()\ndef g():\n    d()\n");
  repo.succeed({"undo"});
  EXPECT_EQ(repo.read("two.py"), "def f():\n  a()\n  b()\n  c()\ndef g():\n    d()\n");
}

TEST_F(HistoryIndentation, ALineThatTheUserWroteBeforeTheEditIsNotCommittedWithItsBlock) {
  repo.write("old.py", "def f():\n  a()\n  b()\n  c()\n");
  repo.commit_all();
  by_hand("old.py", "  b()\n", "  mine()\n  b()\n");
  repo.edit("old.py", 5, 5, {"  new()"});
  repo.write("old.py", "def f():\n    a()\n    mine()\n    b()\n    new()\n");
  repo.succeed({"commit"});
  EXPECT_EQ(repo.blob("HEAD:old.py"), "def f():\n    a()\n    b()\n    new()\n");
}

TEST_F(HistoryIndentation, AnEditIsReworkedIfTheUserChangedACommittedLineOfItsBlock) {
  repo.write("two.py", "def f():\n    mine()\n    new()\n    c()\ndef g():\n    d()\n");
  EXPECT_EQ(state(edit), "reworked");
}

TEST_F(HistoryIndentation, AnEditIsReworkedIfAnUndoWouldLeaveTheUsersLineIndentedDifferently) {
  repo.write("two.py", "def f():\n    a()\n    new()\n    c()\n    mine()\ndef g():\n    d()\n");
  EXPECT_EQ(state(edit), "reworked");
}

TEST_F(HistoryLayout, CommitFinishesTheJobAfterPreCommitHasReformattedTheEdit) {
  install_pre_commit();
  expect_the_advised_commit_to_finish_the_job();
  EXPECT_EQ(repo.status(), "");
}

TEST_F(HistoryLayout, WorkThatPreCommitHidesWhileItRunsIsNotDisturbed) {
  install_pre_commit();
  const std::string other = change(5);
  by_hand(25);
  const std::string edit = add_dictionary();
  EXPECT_EQ(repo.hashline({"commit", edit}).status, 2);
  repo.succeed({"commit", edit});
  EXPECT_EQ(repo.blob("HEAD:lib.py"), formatted_lib);
  EXPECT_EQ(listed({"--pending"}), Words{other});
  EXPECT_EQ(repo.read("a.txt"), with({5}, {25}));
}

TEST_F(HistoryLayout, CommitFinishesTheJobAfterAHookHasReformattedStagedAndRejected) {
  const std::string marker = repo.outside("has-run");
  repo.write_script(".git/hooks/pre-commit",
                    formatted("{0} lib.py\ngit add lib.py\ntest -e {1} && exit\n: >{1}\nexit 1",
                              formatter, marker));
  expect_the_advised_commit_to_finish_the_job();
  EXPECT_EQ(repo.status(), "");
}

TEST_F(HistoryLayout, AnEditThatAHookReformatsAndStagesIsCommitted) {
  // As lint-staged does, with a stash for a backup.
  repo.write_script(".git/hooks/pre-commit",
                    formatted("set -e\ngit stash store -m backup $(git stash create)\n{} lib.py\n"
                              "git add lib.py\ngit stash drop -q",
                              formatter));
  const std::string edit = add_dictionary();
  repo.succeed({"commit"});
  EXPECT_EQ(repo.blob("HEAD:lib.py"), formatted_lib);
  EXPECT_EQ(logged(edit).at("commit"), repo.head());
  EXPECT_EQ(repo.status(), "");
}

}  // namespace
}  // namespace hashline::testing
