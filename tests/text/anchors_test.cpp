#include "hashline/text/anchors.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "hashline/text/format.hpp"
#include "hashline/text/object_id.hpp"
#include "hashline/text/text.hpp"

namespace hashline {
namespace {

std::set<std::string> anchors_of(const std::string& text) {
  const Anchors anchors{Lines(text)};
  std::set<std::string> all;
  for (std::size_t line = 0; line < anchors.size(); ++line) {
    all.insert(anchors[line].shown());
    EXPECT_EQ(anchors.find(Anchor::parse(anchors[line].shown()).value()), line);
  }
  return all;
}

TEST(Anchors, AreUniqueNeverDecimalAndGrowAboveThirtyThousandLines) {
  for (const auto& [count, width] : {std::pair{30'000U, 4U}, {30'001U, 5U}}) {
    for (const unsigned kinds : {1U, 3U, count}) {
      std::string text;
      for (unsigned line = 0; line < count; ++line) text += formatted("{}\n", line % kinds);
      const std::set<std::string> all = anchors_of(text);
      EXPECT_EQ(all.size(), count);
      EXPECT_EQ(all.begin()->size(), width);
    }
  }
  EXPECT_FALSE(Anchor::parse("1234"));
}

TEST(Anchors, DependOnTheTextAlone) {
  EXPECT_EQ(anchors_of("\xEF\xBB\xBFx\r\n}\r\n}"), anchors_of("x\n}\n}\n"));
}

// Patch files name lines by anchor, so a release must not change them.
TEST(Anchors, AreThoseOfTheFirstRelease) {
  for (const auto& [count, digest] :
       {std::pair{40, "3050e19d3f52"}, {2000, "4c376c5fdc8f"}, {40'000, "f92925afa532"}}) {
    std::string text;
    for (int line = 0; line < count; ++line)
      text += formatted("{}\n", line % (line % 5 == 0 ? 300 : 7));
    const Anchors anchors{Lines(text)};
    std::string all;
    for (std::size_t line = 0; line < anchors.size(); ++line) all += anchors[line].shown();
    EXPECT_EQ(ObjectId::of_blob(all, ObjectFormat::sha1).abbreviated(), digest) << count;
  }
}

TEST(Anchors, AreNotHandedToATwin) {
  for (const std::string text : {"a\n}\nb\n}\n", "a\n}\nb\n}\nc\n}\n", "a\n\n}\n\nb\n\n}\n\n"}) {
    const Lines lines(text);
    const std::string shorter = std::string(lines.raw({0, 1})).append(lines.raw({2, lines.size()}));
    EXPECT_FALSE(anchors_of(shorter).contains(Anchors(lines)[1].shown())) << text;
  }
}

TEST(Anchors, MostlySurviveAOneLineEdit) {
  std::string text;
  for (int function = 0; function < 125; ++function) {
    text += formatted(
        "function f{}() {{\n  if (!ready) {{\n    return null;\n  }}\n  log();\n  return "
        "{};\n}}\n\n",
        function, function % 9);
  }
  const Lines lines(text);
  const Anchors before(lines);
  for (std::size_t edited = 0; edited < lines.size(); edited += 7) {
    const Anchors after(Text(formatted("{}changed\n{}", lines.raw({0, edited}),
                                       lines.raw({edited + 1, lines.size()})))
                            .lines());
    std::size_t kept = 0;
    for (std::size_t line = 0; line < lines.size(); ++line) {
      kept += before[line] == after[line] ? 1 : 0;
    }
    EXPECT_GE(kept, 980U) << edited;
  }
}

TEST(Anchors, OfCopiedCodeSurviveAnEditFurtherDown) {
  std::string body;
  for (int step = 0; step < 60; ++step) body += formatted("  step({});\n", step);
  const std::string copies = "a() {\n" + body + "}\nb() {\n" + body + "}\nc() {\n" + body;
  const Anchors before{Lines(copies + "}\n")};
  const Anchors after{Lines(copies + body.substr(0, body.find('\n') + 1) + "}\n")};
  std::size_t changed = 0;
  for (std::size_t line = 0; line + 1 < before.size(); ++line) {
    changed += before[line] == after[line] ? 0 : 1;
  }
  EXPECT_LE(changed, 10U);
}

}  // namespace

}  // namespace hashline
