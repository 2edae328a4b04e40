#include "hashline/syntax/outline.hpp"
#include "sample.hpp"

namespace hashline {
namespace {

TEST(SyntaxLimits, RefuseATextAbove8MiB) {
  const std::string text = repeated('#' + std::string(1022, 'a') + '\n', 8 * 1024);
  EXPECT_TRUE(SyntaxTree::parse(*language_for("a.sh"), Lines(text)));
  EXPECT_FALSE(SyntaxTree::parse(*language_for("a.sh"), Lines(text + '\n')));
}

TEST(SyntaxLimits, AllowALookUpOnEachOfManyLines) {
  constexpr std::size_t kFunctions = 10'000;
  const Sample sample("a.py", repeated("@a\ndef f():\n    pass\n", kFunctions));
  for (std::size_t line = 2; line < 3 * kFunctions; line += 3) {
    ASSERT_EQ(sample.block(line), formatted("{}-{} from {}", line, line + 1, line - 1));
  }
  EXPECT_EQ(outline(sample.tree, sample.lines).size(), kFunctions);
}

TEST(SyntaxLimits, RefuseOnlyTheDepthsOfDeepNesting) {
  constexpr std::size_t kDepth = 50'000;
  const Sample sample("a.json", repeated("[\n", kDepth) + repeated("]\n", kDepth));
  EXPECT_FALSE(sample.tree.has_errors());
  EXPECT_EQ(sample.block(2), formatted("2-{}", 2 * kDepth - 1));
  EXPECT_EQ(sample.block(kDepth), "no");
}

TEST(SyntaxLimits, BoundTheNestingOfCStatements) {
  constexpr std::size_t kDepth = 20'000;
  const Sample loops("a.c", "void f(void) {\n" + repeated("for (;;)\n", kDepth) + "g();\n}\n");
  EXPECT_EQ(loops.block(1), formatted("1-{}", kDepth + 3));
  EXPECT_EQ(loops.block(2), "no");
  const Sample chain(
      "a.c", "void f(void) {\nif (a) g();\n" + repeated("else if (a) g();\n", kDepth) + "}\n");
  EXPECT_EQ(chain.block(1), formatted("1-{}", kDepth + 3));
}

TEST(SyntaxLimits, RefuseNestingThatAScannerCannotCount) {
  const auto stairs = [](std::string_view row) {
    std::string text;
    for (std::size_t depth = 0; depth < 600; ++depth) text.append(2 * depth, ' ').append(row);
    return text;
  };
  for (const auto& [path, text] : {std::pair{"a.md", stairs("- a\n")},
                                   {"a.md", repeated(">", 600) + " a\n"},
                                   {"a.yml", stairs("a:\n")},
                                   {"a.yml", repeated("- ", 600) + "a\n"},
                                   {"a.py", stairs("if a:\n")},
                                   {"a.html", repeated("<div>\n", 2000)}}) {
    EXPECT_FALSE(SyntaxTree::parse(*language_for(path), Lines(text))) << path;
  }
}

TEST(SyntaxLimits, RefuseMoreLinesThanYamlsGrammarCounts) {
  const std::string text = repeated("a:\n  b: 1\n", 16'000);
  const Sample sample("a.yml", text);
  EXPECT_FALSE(sample.tree.has_errors());
  EXPECT_EQ(sample.block(31'999), "31999-32000");
  EXPECT_FALSE(SyntaxTree::parse(*language_for("a.yml"), Lines(text + "c: 1\n")));
}

}  // namespace
}  // namespace hashline
