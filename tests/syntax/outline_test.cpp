#include "hashline/syntax/outline.hpp"

#include "sample.hpp"

namespace hashline {
namespace {

/// Each definition as "name first-last", after one dot for each that encloses it.
std::string outline_of(std::string_view path, const char* text) {
  const Sample sample(path, text);
  std::string summary;
  for (const auto& [name, lines, depth, is_measured] : outline(sample.tree, sample.lines)) {
    summary += formatted("{}{}{} {}-{}", summary.empty() ? "" : ", ", std::string(depth, '.'), name,
                         lines.begin + 1, is_measured ? std::to_string(lines.end) : "?");
  }
  return summary;
}

TEST(Outline, NestsTheDefinitionsOfEachLanguage) {
  const struct {
    const char* path;
    const char* text;
    const char* expected;
  } cases[] = {
      {"a.ts", "export class A {\n  @b\n  run() {\n  }\n  go = () => 1\n  n = 1\n}\ntype T = 1\n",
       "A 1-7, .run 3-4, .go 5-5, T 8-8"},
      {"a.js", "const f = () => {\n  const o = {\n  }\n}\nit('runs', () => {\n})\nf()\n",
       "f 1-4, 'runs' 5-6"},
      {"a.js", "function a() {} function b() {}\n", "a 1-1"},
      {"a.py", "class A:\n  @b\n  def f(s):\n    def g(): pass\nT = [\n]\nn = 1\n",
       "A 1-4, .f 3-4, ..g 4-4, T 5-6"},
      {"a.yml", "jobs:\n  build:\n    a: 1\nname: x\n  # y\n", "jobs 1-3, .build 2-3"},
      {"a.c", "struct s {\n};\nstatic char *\nf(struct s *a)\n{\n}\nint g(void);\n",
       "s 1-2, f 3-6, g 7-7"},
      {"a.cpp",
       "namespace n {\ntemplate <class T>\nclass A {\n  void f();\n};\nint& A::g() {}\n}\n",
       "n 1-7, .A 3-5, ..f 4-4, .A::g 6-6"},
      {"a.cpp", "A& A::operator=(A a) {\n  Lock lock(mutex);\n}\n", "A::operator= 1-3"},
      {"a.c", "void f(void) {\n  END_THREADS\n  if (a) {\n  }\n  LOCK(a)\n  {\n  }\n}\n", "f 1-8"},
      {"a.go", "package a\ntype S struct {\n}\nfunc (s S) Run() {\n}\n", "S 2-3, Run 4-5"},
      {"a.rs", "impl T for A {\n  #[inline]\n  fn f() {}\n}\n", "impl T for A 1-4, .f 3-3"},
      {"A.java", "class A {\n  @B\n  A() {}\n  enum E { X }\n}\n", "A 1-5, .A 3-3, .E 4-4"},
      {"A.cs", "class A\n{\n  int N { get; }\n  void F() {}\n}\n", "A 1-5, .N 3-3, .F 4-4"},
      {"a.rb", "module M\n  def self.f\n  end\nend\nit 'runs' do\nend\n",
       "M 1-4, .f 2-3, 'runs' 5-6"},
      {"a.php", "<?php\ntrait T {\n  function f() {}\n}\n", "T 2-4, .f 3-3"},
      {"a.kt", "object A {\n  fun f() = 1\n}\n", "A 1-3, .f 2-2"},
      {"a.swift", "extension A {\n  func f() {}\n}\n", "A 1-3, .f 2-2"},
      {"a.lua", "function M.f()\nend\nM.g = function()\nend\n", "M.f 1-2, M.g 3-4"},
      {"a.sh", "f() {\n  :\n}\n", "f 1-3"},
      {"a.json", "{\n\"a\": {\n\"b\": 1\n}\n}\n", "\"a\" 2-4"},
      {"a.toml", "[a.b]\nc = 1\n[[d]]\n", "[a.b] 1-2, [[d]] 3-3"},
      {"a.css", "@media print {\n  a > b {}\n}\n", "@media print 1-3, .a > b 2-2"},
      {"a.html", "<ul id=\"a\">\n<li>b</li>\n</ul>\n", "<ul id=\"a\"> 1-3"},
      {"a.md", "# A\n## B\ntext\n\nC\n=\n", "A 1-3, .B 2-3, C 5-6"},
  };
  for (const auto& [path, text, expected] : cases) {
    EXPECT_EQ(outline_of(path, text), expected) << path;
  }
}

TEST(Outline, GivesTheLengthsOfBlocks) {
  EXPECT_EQ(outline_of("a.c", "DEFINE_X(a)\n\nint g(void) {\n}\n"), "g 3-4");
  EXPECT_EQ(outline_of("a.c", "INLINE(int)\ng(void)\n{\n}\n"), "g 1-4");
  EXPECT_EQ(outline_of("a.cpp", "BEGIN_X\n\nA::A(int b)\n: b_(b)\n{\n}\n"), "A::A 3-6");
  EXPECT_EQ(outline_of("a.c", "typedef struct {\n  int a;\n} pair;\n"), "pair 1-3");
  EXPECT_EQ(outline_of("a.c", "#define F(a) \\\n  a; /* b */ \\\n  c; \\\n  d\nint e;\n"), "F 1-4");
  EXPECT_EQ(outline_of("a.yml", "{{ $k }}:\n  {{- toYaml . | nindent 2 }}\n  a: 1\n"),
            "{{ $k }} 1-3");
}

TEST(Outline, GivesNoDoubtfulLength) {
  EXPECT_EQ(outline_of("a.js", "function f() {\n  a();\n  }\n  b();\n}\n"), "f 1-?");
  EXPECT_EQ(outline_of("a.html", "{% if a %}\n<div>\n{% endif %}\n</div>\n"), "<div> 2-?");
}

TEST(Outline, ClipsLongNamesBetweenCharacters) {
  const Sample sample("a.md", "# x" + repeated("\xC3\xA9", 100) + "\n");
  EXPECT_EQ(outline(sample.tree, sample.lines).at(0).name, "x" + repeated("\xC3\xA9", 39));
}

TEST(Languages, AreKnownByFileName) {
  for (const auto& [path, name] : {std::pair{"src/a.d.mts", "TypeScript"},
                                   {"a.cjs", "JavaScript"},
                                   {"A.PYW", "Python"},
                                   {"a.b/Rakefile", "Ruby"},
                                   {"a.h", "C++"}}) {
    ASSERT_NE(language_for(path), nullptr) << path;
    EXPECT_EQ(language_name(*language_for(path)), name);
  }
  for (const char* path : {"", "ts", "a.", "a.txt", "a.py/b", "a.t"}) {
    EXPECT_EQ(language_for(path), nullptr) << path;
  }
}

}  // namespace
}  // namespace hashline
