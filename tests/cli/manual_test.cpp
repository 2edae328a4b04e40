#include <map>
#include <regex>
#include <set>

#include "hashline/os/files.hpp"
#include "hashline/text/error.hpp"
#include "hashline/text/strings.hpp"
#include "support/sandbox.hpp"

// The man page and the completions, held against `-h`.

namespace hashline::testing {
namespace {

using Names = std::set<std::string>;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;

/// The first group of each match.
Names matches(const std::string& text, const std::string& pattern) {
  const std::regex expression(pattern, std::regex::multiline);
  Names found;
  for (std::sregex_iterator match(text.begin(), text.end(), expression), end; match != end;
       ++match) {
    found.insert(match->str(1));
  }
  return found;
}

Names commands(const Sandbox& repo) {
  return matches(repo.succeed({"-h"}), "^    ([a-z]+) ");
}

/// As in `-m, --message MSG` and `--[no-]stage`.
Names options(const Sandbox& repo, const std::string& command) {
  return matches(repo.succeed({command, "-h"}), R"(^    (-[^\s,]+(, -\S+)?( [A-Z][A-Z-]*)?) )");
}

std::string manual() {
  const std::string source = read_if_readable(project_file("man/git-hashline.1")).value();
  const std::string spaced = std::regex_replace(source, std::regex(R"(\\~)"), " ");
  return std::regex_replace(spaced, std::regex(R"(\\f[BIR]|\\(?=-))"), "");
}

/// From `heading` to the next of its level or above.
std::string part(const std::string& text, const std::string& heading) {
  const std::size_t begin = text.find('\n' + heading + '\n');
  if (begin == text.npos) return "";
  const std::size_t end =
      std::min(text.find("\n.SH ", begin + 1), text.find('\n' + heading.substr(0, 4), begin + 1));
  return text.substr(begin, end - begin);
}

Names described_options(const std::string& text) {
  return matches(text, R"(^\.T[PQ]\n(-.*))");
}

TEST(Manual, HasTheCommandsAndOptionsOfTheHelp) {
  const Sandbox repo;
  const std::string page = manual();
  EXPECT_EQ(matches(part(page, ".SH COMMANDS"), R"(^\.SS (.*))"), commands(repo));
  const Names shared = described_options(part(page, ".SH OPTIONS"));
  Names in_use;
  for (const std::string& command : commands(repo)) {
    SCOPED_TRACE(command);
    const std::string section = part(page, ".SS " + command);
    const Names actual = options(repo, command);
    in_use.insert(actual.begin(), actual.end());

    Names described = described_options(section);
    EXPECT_THAT(actual, IsSupersetOf(described));
    described.insert(shared.begin(), shared.end());
    EXPECT_THAT(described, IsSupersetOf(actual));

    // A synopsis gives each option by its first name, and leaves `--agent` to the page's own.
    Names first_names;
    for (const std::string& option : actual) {
      first_names.insert(option.substr(0, option.find_first_of(", ")));
    }
    EXPECT_EQ(matches(section.substr(0, section.find(".YS")) + " --agent",
                      R"([\s\[](--(\[no-\])?[\w-]+|-\w))"),
              first_names);
  }
  EXPECT_THAT(in_use, IsSupersetOf(shared));
}

TEST(Manual, HasEveryRefusalCodeAndConfigKey) {
  Names codes;
  for (int code = 0; code <= static_cast<int>(Code::busy); ++code) {
    codes.emplace(code_name(static_cast<Code>(code)));
  }
  EXPECT_EQ(matches(part(manual(), ".SH REFUSALS"), R"(^\.TP\n(.*))"), codes);

  const std::string key = R"((hashline\.[a-z]+))";
  EXPECT_EQ(
      matches(to_lower(part(manual(), ".SH CONFIGURATION")), key),
      matches(read_if_readable(project_file("src/workspace/settings.cpp")).value(), '"' + key));
}

TEST(Manual, ItsRequestApplies) {
  const Sandbox repo;
  repo.write("app.py", "def greet(name):\n    print(\"Hi\", name)\n\n\ndef unused():\n    pass\n");
  const std::string rows =
      *matches(manual(), R"(Headers and rows\n\.RS 4\n\.EX\n([^]*?)\.EE)").begin();
  const std::string shown = std::regex_replace(rows, std::regex(R"(\\\[u2502\])"), "│");
  EXPECT_EQ(repo.succeed({"read", "app.py"}), replaced(shown, "\\[ps]", "¶"));
  const std::string example =
      *matches(part(manual(), ".SH REQUESTS"), R"(\.EX\n([^]*)\.EE)").begin();
  repo.succeed({"apply"}, replaced(example, "\\[ps]", "¶"));
  EXPECT_EQ(repo.read("app.py"), "import sys\ndef greet(name):\n    print(name)\n\n\n");
}

TEST(Manual, FormatsWithoutWarnings) {
  const Finished groff = Sandbox().run(
      {"groff", "-man", "-ww", "-Tutf8", "-P-cbou", project_file("man/git-hashline.1")});
  EXPECT_THAT(groff.output, HasSubstr("EXIT STATUS"));
  EXPECT_THAT(groff.errors, IsEmpty());
}

class Completion : public ::testing::TestWithParam<std::string> {
 protected:
  /// Expects the shell to offer exactly these words after each `git hashline ...`.
  void expect_offers(const std::map<std::string, Names>& expected) const {
    Words words{project_file("tests/support/complete." + GetParam())};
    for (const auto& [line, names] : expected) words.push_back("git hashline " + line);
    const Finished shell = repo.run(words);
    std::string_view answers = shell.output;
    for (const auto& [line, names] : expected) {
      EXPECT_EQ(matches(std::string(take_until(answers, '\n')), R"((\S+))"), names) << line;
    }
    EXPECT_THAT(shell.errors, IsEmpty());
  }

  Sandbox repo;
};

TEST_P(Completion, OffersTheCommandsAndOptionsOfTheHelp) {
  std::map<std::string, Names> expected{{"", commands(repo)}};
  for (const std::string& command : commands(repo)) {
    Names& offers = expected[command + " --"];
    for (const std::string& option : options(repo, command)) {
      for (const std::string& name : matches(option, R"(--(?:\[no-\])?(\S+))")) {
        offers.insert("--" + name);
        if (option.starts_with("--[no-]")) offers.insert("--no-" + name);
      }
    }
  }
  expect_offers(expected);
}

TEST_P(Completion, OffersValuesEditsAndRevisions) {
  repo.write("a.txt", "one\n");
  repo.commit_all();
  const std::string edit = repo.edit("a.txt", 1, 1, {"two"}).substr(0, 8);
  expect_offers({{"read --format ", {"hash", "line", "line-hash"}},
                 {"apply --syntax=r", {"refuse"}},
                 {"install --agent ", {"claude", "codex", "cursor", "gemini", "opencode"}},
                 {"commit -m ", {}},
                 {"undo ", {edit}},
                 {"undo --turn ", {"last"}},
                 {"log " + edit.substr(0, 4), {edit}},
                 {"replay ma", {"main"}},
                 {"export ma", {"main"}},
                 {"export " + edit.substr(0, 4), {edit}},
                 {"replay --expect ma", {"main"}},
                 {"hook ", {"commit-msg", "pre-commit"}}});
}

INSTANTIATE_TEST_SUITE_P(Shells, Completion, ::testing::Values("bash", "zsh"),
                         [](const auto& shell) { return shell.param; });

}  // namespace
}  // namespace hashline::testing
