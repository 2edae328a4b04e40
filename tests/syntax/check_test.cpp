#include "hashline/syntax/check.hpp"

#include <gtest/gtest.h>

#include <filesystem>

#include "hashline/os/files.hpp"
#include "hashline/patch/resolve.hpp"
#include "hashline/text/format.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/strings.hpp"
#include "sample.hpp"

namespace hashline {
namespace {

/// Nothing, or the line counted from 1 and the cause, after "maybe" where there is no proof.
std::string verdict(std::string_view path, std::string_view before, std::string_view after) {
  const Lines old_lines(before);
  const Lines new_lines(after);
  const std::optional<SyntaxError> error =
      added_error({path, old_lines, new_lines, splices_by_diff(old_lines, new_lines)});
  if (!error) return "";
  return formatted("{}{}: {}", error->proven ? "" : "maybe ", error->line + 1, error->cause);
}

std::string with_crlf(std::string_view text) {
  std::string converted;
  for (const char byte : text) converted += byte == '\n' ? "\r\n" : std::string(1, byte);
  return converted;
}

struct Case {
  const char* path;
  /// Holds the edit as `«old|new»`.
  std::string_view text;
  const char* verdict;
};

void expect_verdicts(std::initializer_list<Case> cases) {
  for (const auto& [path, text, expected] : cases) {
    const std::size_t begin = text.find("«");
    const std::size_t bar = text.find('|', begin);
    const std::size_t end = text.find("»");
    const auto version = [&, text = text](std::size_t from, std::size_t until) {
      return formatted("{}{}{}", text.substr(0, begin), text.substr(from, until - from),
                       text.substr(end + std::size("»") - 1));
    };
    const std::string before = version(begin + std::size("«") - 1, bar);
    const std::string after = version(bar + 1, end);
    EXPECT_EQ(verdict(path, before, after), expected) << path << '\n' << text;
    const std::string bom(kUtf8Bom);
    EXPECT_EQ(verdict(path, bom + with_crlf(before), bom + with_crlf(after)), expected)
        << "with a BOM and CRLF: " << path << '\n'
        << text;
  }
}

/// Each line `== NAME` in a file of tests/syntax/valid starts a text.
std::vector<std::pair<std::string, std::string>> valid_texts() {
  std::vector<std::pair<std::string, std::string>> texts;
  for (const auto& file :
       std::filesystem::directory_iterator(HASHLINE_SOURCE_DIR "/tests/syntax/valid")) {
    const std::string bytes = read_file(file.path(), kMiB);
    for (const std::string_view line : split(bytes, '\n')) {
      if (line.starts_with("== ")) {
        texts.emplace_back(line.substr(3), "");
      } else {
        texts.back().second += formatted("{}\n", line);
      }
    }
  }
  return texts;
}

TEST(SyntaxCheck, PassesValidCodeAndStillSeesAFaultAfterIt) {
  const auto texts = valid_texts();
  ASSERT_GT(texts.size(), 300U);
  for (const auto& [path, text] : texts) {
    EXPECT_EQ(verdict(path, "", text), "") << path << '\n' << text;
    EXPECT_EQ(verdict(path, "", std::string(kUtf8Bom) + with_crlf(text)), "") << text;
    EXPECT_EQ(verdict(path, "", trim(text)), "") << path << '\n' << text;
    if (path.starts_with("unchecked/")) continue;
    EXPECT_EQ(verdict(path, text, text + "}\n"),
              formatted("{}: '}}' closes nothing", Lines(text).size() + 1))
        << path << '\n'
        << text;
  }
}

TEST(SyntaxCheck, ProvesADroppedOrDoubledCloserInEveryLanguage) {
  const struct {
    const char* path;
    const char* header;
    const char* opener;
    const char* closer;
  } cases[] = {{"a.ts", "function f() {", "{", "}"},
               {"a.tsx", "function f() {", "{", "}"},
               {"a.js", "f() {", "{", "}"},
               {"a.py", "a = [", "[", "]"},
               {"a.yml", "a: [", "[", "]"},
               {"a.c", "void f() {", "{", "}"},
               {"a.cpp", "void f() {", "{", "}"},
               {"a.go", "func f() {", "{", "}"},
               {"a.rs", "fn f() {", "{", "}"},
               {"A.java", "class A {", "{", "}"},
               {"A.cs", "class A {", "{", "}"},
               {"a.rb", "def f", "def", "end"},
               {"a.kt", "fun f() {", "{", "}"},
               {"a.php", "<?php function f() {", "{", "}"},
               {"a.swift", "func f() {", "{", "}"},
               {"a.php", "<?php if ($a):", "if", "endif"},
               {"a.sh", "if a; then", "if", "fi"},
               {"a.lua", "function f()", "function", "end"},
               {"a.sh", "f() {", "{", "}"},
               {"a.sh", "while a; do", "do", "done"},
               {"a.json", "[", "[", "]"},
               {"a.toml", "a = [", "[", "]"},
               {"a.css", "a {", "{", "}"},
               {"a.c", "#if A", "#if", "#endif"},
               {"a.lua", "repeat", "repeat", "until"}};
  for (const auto& [path, header, opener, closer] : cases) {
    const std::string open = formatted("{}\n  1\n", header);
    const std::string whole = formatted("{}{}\n", open, closer);
    EXPECT_EQ(verdict(path, whole, open), formatted("1: '{}' is never closed", opener)) << path;
    EXPECT_EQ(verdict(path, whole, whole + closer), formatted("4: '{}' closes nothing", closer))
        << path;
  }
}

TEST(SyntaxCheck, NamesTheLineWhereTheCloserWasLostOrGained) {
  expect_verdicts({
      {"a.js", "class A {\n  f() {\n    if (a &&\n        b) {\n      c();\n«    }\n|»  }\n}\n",
       "4: '{' is never closed"},
      {"a.js", "class A {\n  f() {\n    if (a) {\n    }\n«|    }\n»    b();\n  }\n}\n",
       "5: '}' closes nothing"},
      {"a.js", "a(() => {\n  b(1«)|))»;\n});\n", "2: ')' closes nothing"},
      {"a.js", "a(() => {\n  b(1«)|»;\n});\n", "2: '(' is never closed"},
      {"a.c", "int a = b[1«]|)»;\n", "1: ')' closes nothing"},
      {"a.cpp", "namespace a {\nvoid f() {\n  b();\n«}\n|»void g() {\n  c();\n}\n}\n",
       "2: '{' is never closed"},
      {"a.cpp", "namespace a {\nvoid f() {\n}\n«|}\n»int g;\n}\n", "4: '}' closes nothing"},
      {"a.rb", "class A\n  def f\n    a.each do\n      b\n«    end\n|»  end\nend\n",
       "3: 'do' is never closed"},
      {"a.py", "a = f(\n    g(1«)|»,\n)\nb = 2\n", "2: '(' is never closed"},
      {"a.jsx", "a = (\n  <p>\n    <p>\n      b\n«    </p>\n|»  </p>\n);\n",
       "3: '<p>' is never closed"},
      {"a.jsx", "a = <p>\n  {b && (\n    <i />\n«  )}\n|»</p>;\n", "2: '(' is never closed"},
      {"a.tsx", "a = <p>\n  b\n</«p|q»>;\n", "3: '</q>' closes nothing"},
  });
}

TEST(SyntaxCheck, ProvesAStringOrCommentWithoutAnEnd) {
  expect_verdicts({
      {"a.js", "a('b«'|»);\nc('d');\n", "1: the string that starts here has no closing '"},
      {"a.c", "int a; /* b «*/|»\nint c;\n", "1: the comment that starts here is never closed"},
      {"a.py", "def f():\n    '''A.«'''|»\ndef g():\n    '''B.'''\n",
       "2: the string that starts here is not closed before the next one"},
      {"a.rs", "const A: &str = \"a«\"|»;\nconst B: &str = \"b\";\n",
       "1: the string that starts here is not closed before the next one"},
      {"a.sh", "cat <<A\nb\n«A|  A»\n", "1: no line 'A' ends the here-document that starts here"},
      {"a.yml", "a: \"b«\"|»\nc: \"d\"\n", "1: the string that starts here has no closing \""},
  });
}

TEST(SyntaxCheck, ProvesFaultsInPythonsIndentation) {
  expect_verdicts({
      {"a.py", "if a:\n    «b()|# b»\nc()\n", "1: no indented block follows this line"},
      {"a.py", "a()\n«|class B:\n»", "2: no indented block follows this line"},
      {"a.py", "a()\n«| »b()\n", "2: this line is indented, but no block opens above it"},
      {"a.py", "if a:\n    b()\n  «  |»c()\n", "3: the indentation matches no enclosing block"},
      {"a.py", "if a:\n        b()\n«        |\t»c()\n",
       "3: the indentation mixes tabs and spaces"},
      {"a.py", "if a:\n    b()\n«|    »else:\n        c()\n",
       "3: 'else' continues no statement at its indentation"},
      {"a.py", "try:\n    a()\n«finally:\n    |»b()\n",
       "1: 'try' has no 'except' or 'finally' at its indentation"},
      {"a.py", "@a\n«def f(): pass|b = 1»\n",
       "1: no definition follows the decorator at its indentation"},
      {"a.py", "def f()«:|»\n    a()\n", "1: 'def' has no colon to open its block"},
  });
}

TEST(SyntaxCheck, ProvesInvalidJson) {
  expect_verdicts({
      {"a.json", "{\n\"a\": 1«,|»\n\"b\": 2\n}\n", "2: a comma is missing after this value"},
      {"a.json", "[\n1«|,»\n]\n", "2: JSON allows no comma after the last member"},
      {"a.json", "{\"a\"«:|» 1}", "1: a colon is missing after this key"},
      {"a.json", "{\"a\": «1|»}", "1: a value is missing before '}'"},
      {"a.json", "[1,«|,» 2]", "1: ',' is out of place"},
      {"a.json", "{«\"a\"|a»: 1}", "1: 'a' is not in double quotes"},
      {"a.json", "[«true|True»]", "1: 'True' is no JSON value"},
      {"a.json", "[«1|01»]", "1: '01' is no JSON value"},
      {"a.json", "[1]«| 2»", "1: text follows the end of the value"},
      {"a.json", "[\"«d|\\d»\"]", "1: '\\d' is no JSON escape"},
      {"a.ipynb", "{\"cells\": [\n\"a\\n\"«,|»\n\"b\"\n]}",
       "2: a comma is missing after this value"},
      {"a.ipynb", "[\n\"«a|\t»\"]",
       "2: a string holds a tab or another control character without an escape"},
      {"package.json", "{\n«|// a\n»}", "2: JSON has no comments"},
      {"tsconfig.json", "{\n// a\n\"b\": 1«,|»\n\"c\": 2,\n}",
       "3: a comma is missing after this value"},
      {"a.json", "{\n«|// a\n»}", "maybe 2: JSON has no comments"},
      {"a.json", "{\n// a\n\"b\": 1«|, // c»\n}", ""},
      {"a.json", "[«1|NaN»]", "maybe 1: 'NaN' is no JSON value"},
  });
}

TEST(SyntaxCheck, OnlySuspectsWhatNeedsAGrammar) {
  expect_verdicts({
      {"a.py", "a = «1|»\nb = 2\n", "maybe 1: the statement ends with '='"},
      {"a.py", "«|Here goes a text\n»a in b\n",
       "maybe 1: 'Here' is no keyword, but a word follows it"},
      {"a.js", "a = {\n  b: 1,\n  c: 2 // d\n«|  e: 3\n»};\n",
       "maybe 3: a comma seems to be missing at the end of this line"},
      {"a.toml", "a = [\n«|  1\n»  2,\n]\n",
       "maybe 2: a comma seems to be missing at the end of this line"},
      {"a.ts", "interface A {\n  b: 1,\n  c: 2\n«|  d: 3\n»}\n", ""},
      {"a.toml", "a = «\"b\"|b»\n", "maybe 1: the value is missing, or lacks its quotes"},
      {"a.toml", "[a]\nb« =|:» 1\n", "maybe 2: this line has no '='"},
      {"a.yml", "a:\n  b: 1\n  «| »c: 2\n",
       "maybe 3: the indentation does not fit the entries above"},
      {"a.yml", "a:\n  b: 1\n « |»c: 2\n",
       "maybe 3: the indentation does not fit the entries above"},
      {"a.yml", "a:\n  - b\n  «- c|c: d»\n",
       "maybe 3: the indentation does not fit the entries above"},
      {"a.yml", "a: b«|: c»\n", "maybe 1: a value with ': ' in it needs quotes"},
      {"a.yml", "a: 1\nb«:|» 2\n", "maybe 2: this line has no key and no dash"},
      {"a.c", "#define BEGIN {\n«|void f() BEGIN\n}\n»", "maybe 3: '}' closes nothing"},
      {"a.c", "«|#if A\n{\n#endif\n#if !A\n{\n#endif\n}\n»", "maybe 2: '{' is never closed"},
      {"a.c", "#define A { \\\n  1 \\\n«}\n|»\n",
       "maybe 1: this macro's brackets no longer balance"},
      {"a.c", "«|#define BEGIN {\n»", ""},
      {"a.js", "a(«1|1 2»);\n", ""},
  });
}

TEST(SyntaxCheck, HasNoProofWhereAMacroFromElsewhereMayBeTheBracket) {
  expect_verdicts({
      {"a.c", "void f() {\n«|  EACH(a, b)\n    use(a);\n  }\n»}\n", "maybe 4: '}' closes nothing"},
      {"a.c", "void f() {\n«|  while (a) {\n    b();\n  LOOP_END();\n»}\n",
       "maybe 2: '{' is never closed"},
      {"a.c", "void f() {\n«|  list_begin(a)\n    b();\n  }\n»}\n", "maybe 4: '}' closes nothing"},
      {"a.cpp", "«|BEGIN_NAMESPACE(a)\nint b;\n}\n»", "maybe 3: '}' closes nothing"},
      {"a.cpp", "namespace a {\nint b;\n«}|NAMESPACE_DONE»\n", "maybe 1: '{' is never closed"},
      {"a.cpp", "NS_OPEN\nint b;\n«NS_CLOSE|}»\n", "maybe 3: '}' closes nothing"},
      // A macro that is used as often as before explains nothing, and nor does a plain call.
      {"a.cpp", "NS_OPEN\nvoid f() {\n«}\n|»NS_CLOSE\n", "2: '{' is never closed"},
      {"a.c", "«|void f() {\n  CHECK(a);\n  seek(b,\n    SEEK_END);\n  file_close(b);\n»",
       "1: '{' is never closed"},
      {"a.cpp", "«|TEST(A, B)\n{\n»", "2: '{' is never closed"},
      {"a.c", "«|BEGIN_DECLS\n#if A\n»", "2: '#if' is never closed"},
  });
}

TEST(SyntaxCheck, SeesConflictMarkersAndCodeFences) {
  expect_verdicts({
      {"a.js", "a();\n«|<<<<<<< HEAD\nb();\n=======\nc();\n>>>>>>> d\n»",
       "2: this line is a merge conflict marker"},
      {"a.py", "«|```python\na = 1\n```\n»", "1: this line is a Markdown code fence"},
      {"a.c", "int a;\n«|```c\nint b;\n```\n»", "2: this line is a Markdown code fence"},
      {"a.ts", "«|```ts\nlet a;\n```\n»", "maybe 1: this line is a Markdown code fence"},
      {"a.py", "a = '''\n«|```\n<<<<<<< HEAD\n»'''\n", ""},
      {"a.sh", "«|cat <<A <<B\n<<<<<<< HEAD\nA\n```\nB\n»", ""},
      {"a.js", "<<<<<<< HEAD\n«a|b»();\n=======\n>>>>>>> d\n", ""},
  });
}

TEST(SyntaxCheck, SeesThroughConditionals) {
  expect_verdicts({
      {"a.h", "#ifndef A\nstruct B {\n«};\n|»#endif\n", "2: '{' is never closed"},
      {"a.c", "#if A\nint a;\n#else\nvoid f() {\n«}\n|»#endif\n", "4: '{' is never closed"},
      {"a.h",
       "#ifdef __cplusplus\nextern \"C\" {\n#endif\nint f(«)|»;\n#ifdef __cplusplus\n}\n#endif\n",
       "4: '(' is never closed"},
  });
}

TEST(SyntaxCheck, LeavesOutFaultsThatWereThere) {
  expect_verdicts({
      {"a.js", "function f() {\n  «a();|b();\n  c();»\n", ""},
      {"a.js", "function f() {\n  if (a) {\n«|  }\n»", ""},
      {"a.js", "}\n«|a(;\n»", "maybe 2: '(' is never closed"},
      {"a.py", "def f():\nb()\n«|c()\n»", ""},
      {"a.py", "«a = 1\n|»", ""},
      {"a.md", "# A\n«|```\n»", ""},
      {"a.html", "<p>\n«|a < (b && c\n»", ""},
  });
}

TEST(SyntaxCheck, GivesUpOnStringsNestedTooDeeplyAndOnLargeFiles) {
  EXPECT_EQ(verdict("a.js", "", repeated("`${", 100'000)), "");
  EXPECT_EQ(verdict("a.js", "", repeated("(", 100'000)), "1: '(' is never closed");
  const std::string large = "[" + std::string(kMaxSyntaxCheckSize, ' ');
  EXPECT_EQ(verdict("a.json", "", large), "");
  EXPECT_EQ(verdict("a.ipynb", "", large), "1: '[' is never closed");
}

}  // namespace
}  // namespace hashline
