#include <algorithm>
#include <climits>
#include <filesystem>

#include "hashline/text/encoding.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/quote.hpp"
#include "support/sandbox.hpp"

namespace hashline::testing {
namespace {

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  all.reserve(text.size() * times);
  while (times-- > 0) all += text;
  return all;
}

std::string encoded(const char* encoding, const std::string& text) {
  return Encoding{encoding}.encode(text).value();
}

TEST(SavedRequests, GiveTheCleanResultOrNameTheCause) {
  const Sandbox box;
  const std::string lf =
      "{\n\t\"path\": \"é\",\n\t\"loc\": \"append\",\n\t\"content\": \"ü\\n😀\"\n}\n";
  const std::string crlf =
      "\uFEFF{\r\n\"path\": \"é\",\r\n\"loc\": \"append\", \"content\": \"ü\\r\\n😀\"}\r\n";
  for (const std::string& request :
       {lf, crlf, encoded("UTF-16LE", crlf), encoded("UTF-16BE", crlf), encoded("UTF-32LE", crlf),
        replaced(lf, "😀", "\\ud83d\\ude00")}) {
    box.succeed({"apply"}, request);
    EXPECT_EQ(box.read("é"), "ü\n😀\n") << one_line(request);
    box.succeed({"undo"});
  }
  for (const auto& [request, cause] : std::vector<std::pair<std::string, std::string>>{
           {encoded("ISO-8859-1", replaced(lf, "😀", "")), "not UTF-8"},
           {encoded("UTF-16LE", lf), "UTF-16 with a BOM"},
           {replaced(lf, "😀", "\\ud83d"), "surrogate"},
           {replaced(lf, "\\n", "\n"), "must be escaped"},
           {replaced(lf, "\"path\"", "“path”"), "not valid JSON"},
           {replaced(lf, "{", R"({"c\u006fntent": "lost",)"), "given twice"},
           {lf.substr(0, lf.size() - 2), "ends before"},
           {"", "holds no request"}}) {
    EXPECT_THAT(box.json({"apply"}, request).value("message", ""), HasSubstr(cause));
  }
  EXPECT_EQ(box.status(), "");
}

TEST(SavedSources, ShowTheSameRowsAndKeepTheirForm) {
  Sandbox box;
  const auto python = [](const std::string& end, const std::string& name) {
    return "def é():" + end + "    pass" + end + name + " = 'İı'" + end;
  };
  box.write("clean.py", python("\n", "x"));
  const Words anchors = box.view("clean.py").anchor;
  for (const char* encoding : {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"}) {
    box.write("a.py", encoded(encoding, "\uFEFF" + python("\r\n", "x")));
    const Sandbox::View seen = box.view("a.py");
    EXPECT_EQ(seen.anchor, anchors) << encoding;
    EXPECT_EQ(box.outcome(at(seen.header, {{"block", anchors[3]}}, "ü = 'İı'")), "ok");
    EXPECT_EQ(box.read("a.py"), encoded(encoding, "\uFEFF" + python("\r\n", "ü")));
  }
}

/// What a session prints, less the IDs of edits and the words of git's own.
std::string session_in(const Sandbox& box) {
  box.write("Iı.PY", "def İ():\n    return 'I'\n");
  box.write("file", "x\n");
  box.commit_all();
  std::string printed = box.succeed({"read", "--outline", "Iı.PY"}) + box.succeed({"grep", "İ"});
  box.edit("Iı.PY", 2, 2, {"    return 'ı'"}, {"--commit"});
  box.succeed({"replay", "--strict", "HEAD"});
  std::filesystem::remove(box.path("file"));
  for (const Json& refused :
       {box.json({"write", "--stage", "file/below"}, "x\n"), box.json({"write", ".GIT/x"}, "x\n"),
        box.json({"grep", "x", "missing"}), box.json({"replay", "NOWHERE"})}) {
    printed += refused.at("code").dump();
  }
  return printed + box.head();
}

TEST(Locales, ChangeNoResult) {
  const std::string expected = session_in(Sandbox());
  // Turkish has a dotless i, and git has messages in it.
  for (const std::string charset : {"ISO-8859-9", "UTF-8"}) {
    Sandbox box;
    const std::string locale = "tr_TR." + charset;
    ASSERT_EQ(box.run({"localedef", "-i", "tr_TR", "-f", charset, box.outside(locale)}).status, 0);
    box.set_variable("LOCPATH=" + box.outside(""));
    box.set_variable("LC_ALL=" + locale);
    ASSERT_EQ(box.run({"locale", "charmap"}).output, charset + '\n');
    EXPECT_EQ(session_in(box), expected) << locale;
  }
}

TEST(Locales, ALegacyCommitEncodingGarblesNeitherSubjectNorTrailer) {
  Sandbox box;
  box.set_variable("LC_ALL=C.UTF-8");
  box.git({"config", "i18n.commitEncoding", "ISO-8859-1"});
  box.succeed({"write", "--commit", "café"}, "one\n");
  EXPECT_EQ(box.git({"log", "--encoding=UTF-8", "--format=%s"}), "Add café\n");
  box.succeed({"install"});
  box.edit("café", 1, 1, {"two"});
  box.commit_all("Caf\xE9");
  box.succeed({"replay", "--strict", "HEAD~", "HEAD"});
}

TEST(OddNames, SurviveFromTheHeaderToAReplayElsewhere) {
  Sandbox box;
  const Words names{"a b",
                    " lead",
                    "trail ",
                    "tab\t",
                    "new\nline",
                    "\"quoted\"",
                    "back\\slash",
                    "caf\xE9",
                    "café",
                    "cafe\u0301",
                    "x#ABCDEF",
                    "¶mark",
                    "[ab]*?",
                    "-dash",
                    "50%;x=y",
                    "😀",
                    "#",
                    "A B",
                    std::string(NAME_MAX, 'n')};
  for (const std::string& name : names) box.write(name, "one\n");
  box.commit_all();
  Json requests = Json::array();
  for (const std::string& name : names) {
    requests.push_back(replace(box.view(name).header, 1, 1, {"two"}));
  }
  box.succeed({"apply"}, requests.dump());
  const std::string exported = box.succeed({"export"});
  box.git({"clone", "--quiet", ".", box.outside("clone")});
  box.succeed({"commit"});
  box.succeed({"replay", "--strict", "HEAD~..HEAD"});
  EXPECT_EQ(box.status(), "");

  box.enter(box.outside("clone"));
  box.succeed({"replay", "--apply", "--file", "-"}, encoded("UTF-16LE", "\uFEFF" + exported));
  for (const std::string& name : names) EXPECT_EQ(box.read(name), "two\n") << one_line(name);
}

class Limits : public ::testing::Test {
 protected:
  /// `ok` or the code, from a command that gets `megabytes` of address space and a minute of CPU.
  std::string capped(std::size_t megabytes, Words command, std::string_view input = {}) {
    command.insert(command.begin(), {program_path(), "--json"});
#ifndef __SANITIZE_ADDRESS__  // It reserves terabytes, and is many times slower.
    command.insert(command.begin(),
                   {"prlimit", "--cpu=60", "--as=" + std::to_string(megabytes * kMiB)});
#else
    std::ignore = megabytes;
#endif
    const Finished finished = box.run(command, input);
    EXPECT_LE(finished.status, 1) << finished.errors << finished.output;
    answer = Json::parse(finished.output);
    return answer.value("code", "ok");
  }

  std::string header_of(const std::string& name) const {
    return box.view(name, {"--lines=1-1"}).header;
  }

  Sandbox box;
  Json answer;
};

TEST_F(Limits, AFileOf256MiB) {
  const std::string line = std::string(1023, 'a') + '\n';
  box.write("a", repeated(line, kMaxFileSize / line.size()));
  const std::string header = header_of("a");
  EXPECT_EQ(capped(1500, {"apply"}, at(header, "append", "").dump()), "too_large");
  EXPECT_EQ(capped(1500, {"apply"}, replace(header, 1, 1, {std::string(1023, 'b')}).dump()), "ok");
  EXPECT_EQ(std::filesystem::file_size(box.path("a")), kMaxFileSize);

  std::filesystem::resize_file(box.path("a"), kMaxFileSize + 1);
  EXPECT_EQ(capped(100, {"read", "a"}), "too_large");
  EXPECT_EQ(capped(100, {"apply"}, replace(header, 1, 1, {}).dump()), "too_large");
  EXPECT_EQ(capped(100, {"replay", "--file", "a"}), "too_large");
  EXPECT_EQ(capped(1000, {"write", "b"}, box.read("a")), "too_large");
}

TEST_F(Limits, ARequestOf64MiB) {
  const std::string line = std::string(1022, 'a') + '\n';
  const std::string content = repeated(line, kMaxRequestSize / 1024 - 1);
  std::string request = at("a", "append", content).dump();
  request.resize(kMaxRequestSize + 1, ' ');
  box.write(box.outside("request"), request);
  EXPECT_EQ(capped(100, {"apply", box.outside("request")}), "too_large");
  EXPECT_EQ(capped(400, {"apply"}, request), "too_large");
  request.pop_back();
  EXPECT_EQ(capped(1500, {"apply"}, request), "ok");
  EXPECT_TRUE(box.read("a") == content);
}

TEST_F(Limits, ARequestOfTinyPartsFitsInAGigabyte) {
  EXPECT_EQ(capped(1000, {"apply"}, '[' + repeated("{},", 20'000'000) + "{}]"), "too_large");
  EXPECT_EQ(capped(1000, {"apply"}, repeated("{}", 30'000'000)), "too_large");
  EXPECT_EQ(capped(1000, {"apply"}, '[' + repeated("{},", kMaxJsonValues / 2 - 1) + "{}]"),
            "bad_request");

  constexpr std::size_t kLines = 20 * kMiB;
  const std::string start = R"({"path": "a", "loc": "append", "new_lines": [)";
  EXPECT_EQ(capped(1000, {"apply"}, start + repeated("\"\",", kLines - 1) + "\"\"]}"), "ok");
  EXPECT_TRUE(box.read("a") == std::string(kLines, '\n'));
}

TEST_F(Limits, ATransactionOfMoreFilesThanMayBeOpen) {
  Json requests;
  for (int number = 0; number < 150; ++number)
    requests.push_back(at(std::to_string(number), "append", "x"));
  const Finished finished =
      box.run({"prlimit", "--nofile=100", program_path(), "apply", "--stage"}, requests.dump());
  EXPECT_EQ(finished.errors, "");
  EXPECT_EQ(std::ranges::count(box.git({"diff", "--cached", "--name-only"}), '\n'), 150);
  box.git({"fsck", "--cache"});
}

TEST_F(Limits, JsonOf64Levels) {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  EXPECT_EQ(capped(100, {"apply"}, nested(kMaxJsonDepth)), "bad_request");
  for (const std::size_t depth : {kMaxJsonDepth + 1, kMiB}) {
    EXPECT_EQ(capped(100, {"apply"}, nested(depth)), "too_large");
    EXPECT_EQ(capped(100, {"apply"}, Json{{"path", "a"}, {"edits", nested(depth)}}.dump()),
              "too_large");
  }
  // Brackets in content are text.
  EXPECT_EQ(capped(100, {"apply"}, at("a", "append", nested(1000)).dump()), "ok");
}

TEST_F(Limits, SyntaxIsCheckedUpTo1MiB) {
  for (const std::size_t size : {kMaxSyntaxCheckSize, kMaxSyntaxCheckSize + 1}) {
    box.write("a.js", "f();\n//" + std::string(size - 8, 'a') + '\n');
    EXPECT_EQ(capped(500, {"apply", "--syntax=refuse"},
                     replace(header_of("a.js"), 1, 1, {"f((;"}).dump()),
              size == kMaxSyntaxCheckSize ? "syntax" : "ok");
  }
}

TEST_F(Limits, AVersionOfUpTo32MiBIsKeptForCarrying) {
  const std::string text = "first\n" + std::string(32 * kMiB - 12, 'a') + "\nlast\n";
  for (const std::string& version : {text, text + '\n'}) {
    box.write("a", version);
    const std::string header = header_of("a");
    box.write("a", replaced(version, "\nlast\n", "\nchanged\n"));
    EXPECT_EQ(capped(500, {"apply", "--3way"}, replace(header, 1, 1, {"x"}).dump()),
              version.size() == 32 * kMiB ? "ok" : "stale");
  }
}

TEST_F(Limits, AnchorsGrowAbove30000Lines) {
  for (const std::size_t lines : {30'000, 30'001}) {
    box.write("a", repeated("}\n", lines));
    const Sandbox::View seen = box.view("a");
    const std::string& anchor = seen.anchor[20'000];
    EXPECT_EQ(anchor.size(), lines == 30'000 ? 4U : 5U);
    EXPECT_EQ(capped(100, {"apply"}, replace(seen.header, anchor, anchor, {"x"}).dump()), "ok");
    EXPECT_EQ(box.read("a").find('x'), 2 * 19'999U);
  }
}

TEST_F(Limits, NamesPathsAndNumbers) {
  const std::string folders = repeated(std::string(99, 'd') + '/', 39);
  const std::string longest = folders + std::string(PATH_MAX - 1 - box.path(folders).size(), 'f');
  EXPECT_EQ(capped(100, {"write", longest + 'f'}, "x\n"), "bad_request");
  EXPECT_EQ(capped(100, {"write", longest}, "x\n"), "ok");
  EXPECT_EQ(capped(100, {"write", std::string(NAME_MAX + 1, 'n')}, "x\n"), "bad_request");
  EXPECT_EQ(capped(100, {"write", std::string(NAME_MAX, 'n')}, "x\n"), "ok");

  box.write("a", "one\n");
  for (const char* number : {"4294967297", "18446744073709551615", "18446744073709551617", "-1"}) {
    EXPECT_NE(capped(100, {"apply"}, replace(header_of("a"), number, number, {}).dump()), "ok");
  }
  EXPECT_EQ(box.read("a"), "one\n");
}

TEST_F(Limits, DeeplyNestedSourceCanStillBeEditedByRange) {
  constexpr std::size_t kDepth = 30'000;
  for (const auto& [name, opener, closer] : {std::tuple{"a.js", "[\n", "]\n"},
                                             {"a.py", "(\n", ")\n"},
                                             {"a.c", "{\n", "}\n"},
                                             {"a.rs", "(\n", ""},
                                             {"a.ts", "a<\n", ""},
                                             {"a.sh", "$(\n", ")\n"},
                                             {"a.html", "<a>\n", ""},
                                             {"a.yml", "[\n", "]\n"}}) {
    SCOPED_TRACE(name);
    box.write(name, repeated(opener, kDepth) + repeated(closer, kDepth));
    capped(1000, {"read", "--outline", name});
    EXPECT_EQ(capped(1000, {"apply"}, at(header_of(name), {{"block", kDepth / 2}}, "x").dump()),
              "no_block");
    EXPECT_EQ(capped(1000, {"apply"}, replace(header_of(name), 5, 5, {"x"}).dump()), "ok");
  }
}

}  // namespace
}  // namespace hashline::testing
