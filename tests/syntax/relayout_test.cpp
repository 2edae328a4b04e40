#include "hashline/syntax/relayout.hpp"

#include <gtest/gtest.h>

#include <string>

#include "hashline/text/format.hpp"

namespace hashline {
namespace {

/// The window from top to bottom. "2:3" is a group of two old and three new lines, with "b" for a
/// blank one and "r" for one that reindents. "-1" and "+1" count the lines in no group.
std::string shape(std::string_view path, std::string_view old_text, std::string_view new_text,
                  std::optional<Hunk> part = std::nullopt) {
  const Lines before(old_text);
  const Lines after(new_text);
  Hunk rest = part.value_or(Hunk{before.all(), after.all()});
  std::string text;
  const auto pass_to = [&](std::size_t old, std::size_t now) {
    EXPECT_TRUE(old >= rest.before.begin && now >= rest.after.begin) << "out of order";
    if (old > rest.before.begin) text += formatted("-{} ", old - rest.before.begin);
    if (now > rest.after.begin) text += formatted("+{} ", now - rest.after.begin);
  };
  for (const auto& [lines, has_tokens, reindents, at_margin] :
       LayoutComparison(path, before, after).groups(rest)) {
    pass_to(lines.before.begin, lines.after.begin);
    text += formatted("{}:{}{}{} ", lines.before.size(), lines.after.size(), has_tokens ? "" : "b",
                      reindents ? "r" : "");
    rest.before.begin = lines.before.end;
    rest.after.begin = lines.after.end;
  }
  pass_to(rest.before.end, rest.after.end);
  return text.substr(0, text.size() - 1);
}

struct Case {
  const char* path;
  const char* before;
  const char* after;
  const char* expected;
};

void expect_shapes(std::initializer_list<Case> cases) {
  for (const auto& [path, before, after, expected] : cases) {
    EXPECT_EQ(shape(path, before, after), expected) << before << "\n-- became --\n" << after;
  }
}

TEST(Relayout, GroupsTheFewestLinesThatHoldTheSameTokens) {
  expect_shapes({
      {"a.c", "a();\nb( 1,2 );\nc();\n", "a();\nb(1,\n  2);\nc();\n", "1:1 1:2 1:1"},
      {"a.c", "if (a)\n{\nb(); }\n", "if (a) {\n  b();\n}\n", "2:1 1:2"},
      {"a.c", "a();\r\n",
       "\xEF\xBB\xBF"
       "a();",
       "1:1"},
      {"a.c", "", "", ""},
      {"notes", "one two\nthree\n", "one\ntwo  three\n", "2:2"},
  });
}

TEST(Relayout, TakesWhatFormattersChangeForLayout) {
  expect_shapes({
      {"a.py", "a = 'it\\'s'\nb = F'{c}' + u'd'\n", "a = \"it's\"\nb = f\"{c}\" + \"d\"\n",
       "1:1 1:1"},
      {"a.py", "f(a)\n", "f(\n    a,\n)\n", "1:3"},
      {"a.py", "from a import b\n", "from a import (\n    b,\n)\n", "1:3"},
      {"a.py", "if (a): b; c;\n", "if a:\n    b\n    c\n", "1:3r"},
      {"a.py", "a = 1,\nb = 0XFF\n", "a = (1,)\nb = 0xFF\n", "1:1 1:1"},
      {"a.py", "for (a, b) in (c):\n  return (a, b)\n", "for a, b in c:\n  return a, b\n",
       "1:1 1:1"},
      {"a.py", "class A():\n  #b\n  c\n", "class A:\n  # b\n  c\n", "1:1 1:1 1:1"},
      {"a.py", "def f():\n \"\"\" A\n b \n \"\"\"\n", "def f():\n \"\"\"A\n   b\n \"\"\"\n",
       "1:1 1:1 1:1 1:1"},
      {"a.js", "f(a => a)\nb = {'c': `${d+1}`}\n", "f((a) => a);\nb = { c: `${d + 1}` };\n",
       "1:1 1:1"},
      {"a.js", "return <a>b c</a>\n", "return (\n  <a>\n    b\n    c\n  </a>\n);\n", "1:6"},
      {"a.ts", "type A = {b: 1, c: 2}\n", "type A = { b: 1; c: 2 };\n", "1:1"},
      {"a.ts", "type A = 1 | 2\n", "type A =\n  | 1\n  | 2;\n", "1:3"},
      {"a.js", "a = b && c || (d * e) + f\n", "a = (b && c) || d * e + f;\n", "1:1"},
      {"a.jsx", "<a>{b} c</a>\n", "<a>{b}{\" \"}\nc</a>\n", "1:2"},
      {"a.cc", "f(\"a b\");\n}\n", "f(\"a \"\n  \"b\");\n}  // namespace c\n", "1:2 1:1"},
      {"a.go", "if (a) { b(); }\n", "if a {\n\tb()\n}\n", "1:3"},
      {"a.rs", "match a {\nB => c(),\n_ => d }\n", "match a {\nB => {\nc()\n}\n_ => d,\n}\n",
       "1:1 1:3 1:2"},
      {"a.rs", "if a { return }\n", "if a {\n    return;\n}\n", "1:3"},
      {"a.c", "// a b\n// c\n", "// a\n// b c\n", "2:2"},
      {"a.c", "/* a b\n * c */\n", "/* a\n * b c\n */\n", "2:3"},
      {"a.c", "#define A(b) f( b )\n", "#define A(b) \\\n  f(b)\n", "1:2"},
      {"a.sh", "if a\nthen b \\\n 'c'\nfi\n", "if a; then\n  b \"c\"\nfi\n", "3:2 1:1"},
      {"a.yml", "a: ['b',c]\n", "a: [\"b\", c]\n", "1:1"},
  });
}

TEST(Relayout, PrefersAWholeDocstringToItsUnchangedLines) {
  EXPECT_EQ(shape("a.py", "'''a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n'''\n",
                  "k\n\"\"\"a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n\"\"\"\n"),
            "+1 11:11");
}

TEST(Relayout, TakesAllElseForContent) {
  const struct {
    const char* path;
    const char* one;
    const char* other;
  } cases[] = {
      {"a.py", "a = 'b c'", "a = 'b  c'"},
      {"a.py", "a = ''' b'''", "a = '''b'''"},
      {"a.py", "a = f'{b}'", "a = '{b}'"},
      {"a.py", "a = r'\\\"'", "a = r'\"'"},
      {"a.py", "a = 'b'", "a = b"},
      {"a.py", "a = (b,)", "a = (b)"},
      {"a.py", "a = b,", "a = b"},
      {"a.py", "a[b,]", "a[b]"},
      {"a.py", "f((a, b))", "f(a, b)"},
      {"a.py", "a = (b, c), d", "a = b, c, d"},
      {"a.py", "assert (a, b)", "assert a, b"},
      {"a.py", "a = (b + c) * d", "a = b + c * d"},
      {"a.py", "a = not (b and c)", "a = not b and c"},
      {"a.py", "a = b in (c or d)", "a = b in c or d"},
      {"a.py", "a = f()", "a = f"},
      {"a.py", "print(a)", "print a"},
      {"a.py", "a()", "# a()"},
      {"a.js", "a == (b || c)", "a == b || c"},
      {"a.js", "a = (b || c) && d", "a = b || c && d"},
      {"a.js", "a = b - (c - d)", "a = b - c - d"},
      {"a.js", "a = (b * c) ** d", "a = b * c ** d"},
      {"a.js", "a = !(b && c)", "a = !b && c"},
      {"a.js", "a = (b ? c : d) ? e : f", "a = b ? c : d ? e : f"},
      {"a.js", "a = (await b).c", "a = await b.c"},
      {"a.js", "a = (b, c)", "a = b, c"},
      {"a.js", "a = () => ({})", "a = () => {}"},
      {"a.js", "a = `${b}`", "a = '${b}'"},
      {"a.js", "a = `b ${c('d e')}`", "a = `b ${c('de')}`"},
      {"a.js", "a = /b c/", "a = /b  c/"},
      {"a.js", "a = [b,,]", "a = [b,]"},
      {"a.js", "if (a); b", "if (a) b"},
      {"a.js", "for (;a;) b", "for (a;;) b"},
      {"a.c", "a = (int)b;", "a = int b;"},
      {"a.c", "f(\"a b\");", "f(\"a\" \"b\");"},
      {"a.cc", "}", "}  // done"},
      {"a.c", "a = 'b';", "a = \"b\";"},
      {"a.c", "a = b - -c;", "a = b--c;"},
      {"a.c", "a(); /* b(); */", "a(); b();"},
      {"a.c", "#define A \"b c\"", "#define A \"b  c\""},
      {"a.rs", "fn a() { b; }", "fn a() { b }"},
      {"a.rs", "let a = (b,);", "let a = (b);"},
      {"a.sh", "echo '$a'", "echo \"$a\""},
      {"a.sh", "rm a/ b", "rm a/b"},
      {"a.css", "a .b {}", "a.b {}"},
      {"notes", "a 'b'", "a \"b\""},
      {"notes", "f(a,);", "f(a)"},
      {"notes", "a b", "ab"},
  };
  for (const auto& [path, one, other] : cases) {
    EXPECT_EQ(shape(path, one, other), "-1 +1") << one;
    EXPECT_EQ(shape(path, other, one), "-1 +1") << other;
  }
}

TEST(Relayout, KeepsLineBreaksThatHaveMeaning) {
  expect_shapes({
      {"a.py", "a\n-b\n", "a - b\n", "-2 +1"},
      {"a.js", "return a\n", "return\na\n", "-1 +2"},
      {"a.sh", "a\nb\n", "a b\n", "-2 +1"},
      {"a.c", "#define A b\nc\n", "#define A b c\n", "-2 +1"},
      {"a.c", "// a\nb();\n", "// a b();\n", "-2 +1"},
      {"a.py", "a = '''b\nc'''\n", "a = '''b\n\nc'''\n", "1:1 +1 1:1"},
  });
}

TEST(Relayout, TellsReindentingFromNesting) {
  expect_shapes({
      {"a.py", "if a:\n  b\nc\n", "if a:\n    b\nc\n", "1:1 1:1r 1:1"},
      {"a.py", "if a:\n  b\nc\n", "if a:\n  b\n  c\n", "1:1 1:1 -1 +1"},
      {"a.py", "f(a,\n  b)\n", "f(a,\n      b)\n", "1:1 1:1"},
      {"a.yml", "a:\n- b: 1\n  c: |\n   d\n", "a:\n  - b: 1\n    c: |\n      d\n",
       "1:1 1:1r 1:1r 1:1r"},
      {"a.yml", "a:\n  b: 1\nc: 2\n", "a:\n  b: 1\n  c: 2\n", "1:1 1:1 -1 +1"},
      {"a.yml", "a: b[\nc:\nd: 1\n", "a: b[\nc:\n  d: 1\n", "1:1 1:1 -1 +1"},
      {"Makefile", "a:\n\tb\n", "a:\n  b\n", "1:1 -1 +1"},
      {"a.c", "{\nb;\n}\n", "{\n  b;\n}\n", "1:1 1:1 1:1"},
  });
}

TEST(Relayout, LeavesOutANewLineAndKeepsItsNeighbours) {
  expect_shapes({
      {"a.py", "a=f(1)\nb=f(2)\n", "a = f(0)\na = f(1)\nb = f(1)\nb = f(2)\nb = f(3)\n",
       "+1 1:1 +1 1:1 +1"},
      {"a.py", "a=[\n'b',\n]\n", "a = [\n    \"b\",\n    \"c\",\n]\n", "1:1 1:1 +1 1:1"},
      {"a.js", "f(a,b)\ng()\n", "f(\n  a,\n  b,\n);\nf(a, c);\ng();\n", "1:4 +1 1:1"},
      {"a.c", "a( );\nb( );\nc( );\n", "a();\nb(1);\nc();\n", "1:1 -1 +1 1:1"},
      {"a.c", "//a\n", "// a\n//\n// b\n", "1:1 +2"},
      {"a.c", "{ a;\n}\n", "b;\n{\n  a;\n}\n{\n  c;\n}\n", "+1 1:2 1:1 +3"},
      {"a.c", "a(); b();\n", "a();\nc();\nb();\n", "-1 +3"},
  });
}

TEST(Relayout, NeverPartsAPairThatOnlyOneSideHas) {
  expect_shapes({
      {"a.py", "a = b + \\\n  c + \\\n  d\n", "a = (b +\n  c +\n  d)\n", "3:3"},
      {"a.py", "a = (b +\n  c)\n", "a = (b+\n  c)\n", "1:1 1:1"},
      {"a.py", "a = (b + c) * d\n", "a = (\n  (b + c) * d\n)\n", "1:3"},
      {"a.py", "a = '''b\nc\nd'''\n", "a = \"\"\"b\nc\nd\"\"\"\n", "3:3"},
      {"a.js", "f(\na\n)\n", "f(\n(\na\n)\n,\n)\n", "1:1 1:4 1:1"},
      {"a.c", "// a\n// b\n", "/*\n * a\n * b\n */\n", "2:4"},
  });
  EXPECT_EQ(shape("a.py", "a = b\n", "a = (\n  b\n)\n", Hunk{{0, 1}, {0, 2}}), "-1 +2");
}

TEST(Relayout, PairsBlankLinesAndListsThoseLeftOver) {
  expect_shapes({
      {"a.py", "a\n\nb\n", "a\n \n\nb\n\n", "1:1 1:1b 0:1b 1:1 0:1b"},
      {"a.py", "\na\n", "a\n", "1:0b 1:1"},
      {"a.py", "a\n\nb\n", "a\nc\n\nd\n\nb\n", "1:1 +3 1:1b 1:1"},
  });
}

TEST(Relayout, ReadsAWindowInTheLightOfTheWholeFile) {
  EXPECT_EQ(shape("a.py", "a = '''\nb c\n'''\n", "a = '''\nb  c\n'''\n", Hunk{{1, 2}, {1, 2}}),
            "-1 +1");
  EXPECT_EQ(shape("a.py", "a = [\nb\n]\n", "a = [\n  b,\n]\n", Hunk{{1, 2}, {1, 2}}), "1:1");
}

TEST(Relayout, AlignsHugeWindows) {
  for (const bool repeats : {false, true}) {
    std::string before;
    std::string after;
    std::string expected;
    for (std::size_t line = 0; line < 30'000; ++line) {
      if (line % (repeats ? 30'000 : 1000) == 7) {
        after += "mine();\n";
        expected += "+1 ";
      }
      before += formatted("f( {} )\n", repeats ? 0 : line);
      after += formatted("f(\n{});\n", repeats ? 0 : line);
      expected += "1:2 ";
    }
    EXPECT_TRUE(shape("a.js", before, after) + ' ' == expected) << repeats;
  }
}

TEST(Relayout, AlignsAMinifiedFile) {
  std::string before;
  std::string after;
  for (int count = 0; count < 30'000; ++count) {
    before += "f(0);";
    after += "f(0);\n";
  }
  EXPECT_EQ(shape("a.js", before, after), "1:30000");
  EXPECT_EQ(shape("a.js", before + "a", after + "b"), "-1 +30001");
}

}  // namespace
}  // namespace hashline
