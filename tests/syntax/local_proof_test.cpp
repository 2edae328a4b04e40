#include "sample.hpp"

namespace hashline {
namespace {

constexpr const char* kModule = R"py(import a
class A:
    """Usage:
def f():
    pass
    """
    @b
    def f(self, c=(1,
            2)):
        if c:  # it's "(
            d = f"{c:#x} {{ {c['}']}" \
                'e\''
        else:
            pass
        match c:
            case 1:
                g = '''
h = 1
'''
    i = 1
try:
    j()
finally:
    k()
)py";

std::string plain_module() {
  std::string text = kModule;
  return text.replace(text.find("'}'"), 3, "'k'");
}

bool proven(const Sample& before, const LineEdit& edit) {
  const std::vector<Splice> splices = make_splices(before.lines, {&edit, 1});
  const std::string after = apply_splices(before.text, splices);
  return provably_adds_no_error(before.tree.language(), before.lines, Lines(after), splices);
}

TEST(LocalProof, CoversOrdinaryPythonEdits) {
  const Sample before("a.py", plain_module());
  const LineEdit edits[] = {{{0, 1}, {"import b"}}, {{4, 5}, {"any text ("}},
                            {{8, 9}, {"  3)):"}},   {{13, 14}, {"            return"}},
                            {{19, 20}, {}},         {{24, 24}, {"def l():", "    pass"}}};
  for (const LineEdit& edit : edits) EXPECT_TRUE(proven(before, edit)) << edit.span.begin;
}

TEST(LocalProof, LeavesTheRestToAFullParse) {
  EXPECT_FALSE(proven(Sample("a.py", kModule), {{0, 1}, {"import b"}}));
  EXPECT_FALSE(proven(Sample("a.rb", "a()\n"), {{0, 1}, {"b()"}}));
}

TEST(LocalProof, NeverPassesWhatAFullParseRejects) {
  const Sample before("a.py", plain_module());
  ASSERT_FALSE(has_errors({before.tree, before.lines}));
  std::vector<std::vector<std::string>> contents{{}};
  for (const char* code :
       {"x", "else:", "if x:", "@x", "x = (", ")", "x \\", "'''", R"(x = """y z""")"}) {
    for (const std::size_t depth : {0, 2, 4, 8, 12}) {
      contents.push_back({std::string(depth, ' ') + code});
    }
  }
  std::size_t proofs = 0;
  for (std::size_t line = 0; line < before.lines.size(); ++line) {
    for (std::size_t end = line; end <= std::min(line + 2, before.lines.size()); ++end) {
      for (const std::vector<std::string>& content : contents) {
        const LineEdit edit{{line, end}, content};
        if (!proven(before, edit)) continue;
        ++proofs;
        const Sample after("a.py",
                           apply_splices(before.text, make_splices(before.lines, {&edit, 1})));
        ASSERT_FALSE(has_errors({after.tree, after.lines})) << after.text;
      }
    }
  }
  EXPECT_GT(proofs, 100U);
}

struct BracedSource {
  const char* path;
  /// Valid at the top level. Copies of it make the file long enough for a proof to pay.
  const char* filler;
  const char* code;
};

constexpr BracedSource kBraced[] = {{"a.cpp", "void f() {\n}\n", R"src(/* Was:
void old() {
  a();
}
*/
#ifdef A
#define B(x) { \
  x; }
#else
struct S {
  int a;
}
s;
#endif
namespace n {
int g(int x) {
  auto s = R"x(
  a();
  )" }
  )x";
  if (x == '}')
    a();
  else
    b("{");
  do {
    c();
  }
  while (x);
  switch (x) {
    case 1:
      a();
      b();
    default:
      return 0;
  }
}
}
)src"},
                                    {"a.ts", "function f() {\n}\n", R"src(class C {
  a = /[/}]`/g;
  m(x: number): string {
    try {
      a(x / 2, '{');
    }
    catch {
      b();
    }
    return `
a();
${x ? { y: `}` }.y : ""}
b();
`;
  }
}
it("x", () => {
  a();
  b();
});
)src"},
                                    {"a.rs", "fn f() {\n}\n", R"src(impl<'a> S<'a> {
    fn g(x: char) -> u8 {
        let s = r#"
a();
" }
"#;
        match x {
            '}' => {
                a();
            }
            _ => {}
        }
        t = S { a: 1 };
        b();
        1
    }
}
)src"},
                                    {"a.go", "func f() {\n}\n", R"src(func g() {
	s := `
}
func h() {
`
	if a {
		b('}')
	} else {
		c()
	}
	if v, ok := m[k]; ok {
		d(v)
	}
}
)src"},
                                    {"a.java", "class F {\n}\n", R"src(class C {
  enum E {
    A, B;
    int a;
    E() {
      x();
    }
  }
  void g() {
    String s = """
      a();
      } "
      """;
    try {
      a();
    }
    finally {
      b();
    }
  }
}
)src"}};

TEST(LocalProof, NeverPassesWhatAFullParseRejectsBetweenBraces) {
  constexpr std::size_t kCopies = 60;
  const std::vector<std::vector<std::string>> contents{{},
                                                       {"z();"},
                                                       {"z()"},
                                                       {"Z;"},
                                                       {"}"},
                                                       {"{"},
                                                       {"/* z */"},
                                                       {"/*"},
                                                       {"`"},
                                                       {"\""},
                                                       {"#else"},
                                                       {"else {"},
                                                       {"while (z)"},
                                                       {"void z() {"},
                                                       {"case 2:"},
                                                       {"z(),"},
                                                       {"void z() {}"},
                                                       {"z = \"*/ `${ )x\"#\";"}};
  for (const auto& [path, filler, code] : kBraced) {
    const Sample before(path, repeated(filler, kCopies) + code + repeated(filler, kCopies));
    ASSERT_FALSE(has_errors({before.tree, before.lines})) << path;
    std::size_t harmless = 0;
    std::size_t proofs = 0;
    for (std::size_t line = 2 * kCopies; line <= before.lines.size() - 2 * kCopies; ++line) {
      for (const std::size_t removed : {0, 1, 2}) {
        for (const std::vector<std::string>& content : contents) {
          const LineEdit edit{{line, line + removed}, content};
          const std::vector<Splice> splices = make_splices(before.lines, {&edit, 1});
          const std::string text = apply_splices(before.text, splices);
          const Lines after(text);
          const bool broken =
              has_errors({before.tree.reparse(before.lines, after, splices).value(), after});
          const bool is_proven = proven(before, edit);
          ASSERT_FALSE(broken && is_proven) << after.raw({2 * kCopies, after.size() - 2 * kCopies});
          harmless += broken ? 0 : 1;
          proofs += is_proven ? 1 : 0;
        }
      }
    }
    EXPECT_GT(2 * proofs, harmless) << path;
  }
}

TEST(LocalProof, TakesDistantEditsOneByOne) {
  // Between the edits stands what the parser rejects, so no stand-in for both could parse.
  const auto file = [](const std::string& function, const char* flaw) {
    return repeated(function, 200) + flaw + repeated(function, 200);
  };
  const Sample python("a.py", file("def f():\n    a()\n    b()\n", "x = = 1\n"));
  const Sample c("a.c", file("void f() {\n    a();\n}\n", "int = = 1;\n"));
  for (const Sample* before : {&python, &c}) {
    const auto proven_with = [before](const std::string& first, const std::string& last) {
      const LineEdit edits[] = {{{31, 32}, {"    x();", "    y();", "    z();", first}},
                                {{301, 301}, {"    x();"}},
                                {{1172, 1173}, {last}}};
      const std::vector<Splice> splices = make_splices(before->lines, edits);
      const std::string after = apply_splices(before->text, splices);
      return provably_adds_no_error(before->tree.language(), before->lines, Lines(after), splices);
    };
    EXPECT_TRUE(proven_with("    z();", "    z();"));
    EXPECT_FALSE(proven_with("    z = = 1;", "    z();"));
    EXPECT_FALSE(proven_with("    z();", "    z = = 1;"));
  }
}

TEST(LocalProof, PassesJsonThatIsValidAfterTheEdit) {
  const Sample before("a.json", "{\n\"a\": 1,\n\"b\": 2\n}\n");
  EXPECT_TRUE(proven(before, {{1, 2}, {R"("a": [true, "é"],)"}}));
  EXPECT_FALSE(proven(before, {{1, 2}, {R"("a": 1)"}}));
  EXPECT_FALSE(proven(before, {{2, 3}, {}}));
}

TEST(LocalProof, LeavesAStrayCaseInCToAFullParse) {
  const Sample before("a.c", repeated("int a;\n", 20) + "void f() {\n}\n");
  EXPECT_TRUE(proven(before, {{5, 5}, {"int b;"}}));
  EXPECT_FALSE(proven(before, {{5, 5}, {"case 1:"}}));
}

TEST(StrayElse, IsAnErrorInCAndJavaUnlessThePreprocessorMayMendIt) {
  const auto is_broken = [](const char* path, const std::string& body) {
    const Sample sample(path, "void f() {\n" + body + "}\n");
    return has_errors({sample.tree, sample.lines});
  };
  for (const char* path : {"a.c", "a.cpp", "a.java"}) {
    EXPECT_FALSE(is_broken(path, "if (a) b();\nelse c;\n")) << path;
    EXPECT_TRUE(is_broken(path, "b();\nelse c;\n")) << path;
  }
  EXPECT_FALSE(is_broken("a.c", "if (a) b();\n#ifdef X\n// Why.\nelse\n  c();\n#endif\n"));
}

TEST(LocalProof, GivesUpWhereOnlyAParserCanTellALiteral) {
  const std::string rest = repeated("function f() {\n  a();\n}\n", 20);
  const LineEdit edit{{32, 33}, {"  b();"}};
  for (const char* code : {"x = a / b / c;", "x = (a) < b;", "x = /}/;", "x = y ? /'/ : /`/;"}) {
    EXPECT_TRUE(proven(Sample("a.js", code + ('\n' + rest)), edit)) << code;
  }
  for (const char* code : {"x = <a></a>;", "if (a) /b/.test(c);", "x = a++ / b / c;"}) {
    EXPECT_FALSE(proven(Sample("a.js", code + ('\n' + rest)), edit)) << code;
  }
}

}  // namespace
}  // namespace hashline
