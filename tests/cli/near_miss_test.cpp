#include <algorithm>
#include <functional>
#include <numeric>

#include "hashline/text/format.hpp"
#include "hashline/text/hash.hpp"
#include "support/sandbox.hpp"

// Anchors with one wrong digit, in a file so long that they name other lines.

namespace hashline::testing {
namespace {

using ::testing::AllOf;

bool one_digit_apart(const std::string& left, const std::string& right) {
  return left.size() == right.size() &&
         std::inner_product(left.begin(), left.end(), right.begin(), 0, std::plus(),
                            std::not_equal_to()) == 1;
}

class NearMiss : public ::testing::Test {
 protected:
  static constexpr std::size_t kLines = 3800;

  static std::string line(std::size_t number) {
    const std::string seed = std::to_string(number);
    return formatted("{:x} {:x}", hash_bytes(seed), hash_bytes(seed, 1));
  }

  NearMiss() {
    for (std::size_t number = 1; number <= kLines; ++number) text += line(number) + '\n';
    repo.write("a.txt", text);
    seen = repo.view("a.txt");
    far = 1000;
    while (!one_digit_apart(seen.anchor[meant], seen.anchor.at(far))) ++far;
  }

  Sandbox repo;
  std::string text;
  Sandbox::View seen;
  std::size_t meant = 101;
  /// A line whose anchor is one digit from that of `meant`.
  std::size_t far = 0;
};

TEST_F(NearMiss, ARangeEndIsRefusedWithBothLines) {
  const Json request = replace(seen.header, seen.anchor[meant - 1], seen.anchor[far], {"a", "b"});
  EXPECT_THAT(
      repo.hashline({"apply"}, request.dump()).errors,
      AllOf(HasSubstr("(near_miss)"), HasSubstr(line(meant)), HasSubstr(line(far)),
            HasSubstr(formatted("\"{}#{}\"", meant, seen.anchor[meant])), Not(HasSubstr("retry"))));
  EXPECT_EQ(repo.outcome(request), "near_miss");
  EXPECT_EQ(repo.outcome(replace(seen.header, seen.anchor[meant], seen.anchor[far + 1], {})),
            "near_miss");
  EXPECT_EQ(repo.read("a.txt"), text);
}

TEST_F(NearMiss, ALineNumberItsTextOrForceSettlesIt) {
  const std::string& first = seen.anchor[meant - 1];
  for (const std::string& last :
       {formatted("{}#{}", far, seen.anchor[far]), seen.anchor[far] + "│" + line(far)}) {
    EXPECT_EQ(repo.outcome(replace(seen.header, "100#" + first, last, {}), {"--check"}), "ok");
  }
  EXPECT_EQ(repo.outcome(replace(seen.header, first, seen.anchor[far], {}), {"--force"}), "ok");
}

TEST_F(NearMiss, OneLineIsRefusedWhereItsNeighbourIsLikeTheNewText) {
  const std::string& wrong = seen.anchor[far];
  EXPECT_EQ(repo.outcome(replace(seen.header, wrong, wrong, {line(meant) + ";"})), "near_miss");
  for (const std::string& content : {line(far) + ";", std::string("something else")}) {
    EXPECT_EQ(repo.outcome(replace(seen.header, wrong, wrong, {content}), {"--check"}), "ok");
  }
}

TEST_F(NearMiss, IsNotCarriedOrOfferedAsARetry) {
  repo.write("a.txt", "top\n" + text);
  const Json request = replace(seen.header, seen.anchor[meant - 1], seen.anchor[far], {"a"});
  EXPECT_FALSE(repo.apply(request).contains("retry"));
  EXPECT_THAT(repo.apply(request, {"--3way"}).value("message", ""), HasSubstr("one digit from"));
}

TEST_F(NearMiss, AnAnchorThatTurnedIntoANumberIsOneToo) {
  const auto is_nearly_a_number = [](const std::string& anchor) {
    return anchor[0] > '9' && anchor.find_first_not_of("0123456789", 1) == std::string::npos;
  };
  const auto found =
      std::ranges::find_if(seen.anchor.begin() + 1, seen.anchor.end(), is_nearly_a_number);
  const auto number = static_cast<std::size_t>(found - seen.anchor.begin());
  const std::string wrong = '2' + found->substr(1);
  EXPECT_EQ(repo.outcome(replace(seen.header, wrong, wrong, {line(number) + ";"})), "near_miss");

  repo.view("a.txt", {"--agent=part", formatted("--lines={}", number)});
  EXPECT_EQ(repo.outcome(at(seen.header, {{"append", wrong}}, "x"), {"--agent=part"}), "near_miss");
  EXPECT_EQ(repo.outcome(at(seen.header, {{"append", std::stoi(wrong)}}, "x"), {"--agent=part"}),
            "ok");
}

}  // namespace
}  // namespace hashline::testing
