#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <numeric>

#include "hashline/text/strings.hpp"
#include "history_agents.hpp"
#include "history_user.hpp"

// Random runs of three agents and a user with plain git, against a model that knows who wrote each
// line and what must have become of each edit. A run that fails is shrunk, and told step by step.

namespace hashline::testing::history {
namespace {

using Steps = std::vector<int>;

constexpr int kRunLength = 300;

std::size_t setting(const char* name, std::size_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : parse_number(text).value();
}

void take_step(Scene& scene, Agents& agents, User& user) {
  std::size_t roll = scene.dice.below(1000);
  const auto chance = [&](std::size_t in_thousand) {
    const bool hit = roll < in_thousand;
    roll -= in_thousand;
    return hit;
  };
  // Work on top of a stash soon keeps it from being popped.
  if (user.has_stash() && roll % 3 != 0) return roll % 3 == 1 ? agents.log() : user.stash_or_pop();
  if (chance(480)) return agents.edit();
  if (chance(330)) return user.edit();
  if (chance(30)) return user.format();
  if (chance(20)) return user.retype();
  if (chance(35)) return agents.log();
  if (chance(15)) return agents.undo();
  if (chance(6)) return agents.stage();
  if (chance(25)) {
    if (!agents.commit() && scene.dice.one_in(2)) user.commit_all();
    return;
  }
  if (chance(15)) return user.commit();
  if (chance(8)) return user.add();
  if (chance(9)) return user.reset();
  if (chance(8)) return user.restore();
  if (chance(5)) return user.stash_or_pop();
  if (chance(4)) return user.switch_branch();
  if (chance(3)) return user.rebase();
  if (chance(2)) return user.rename();
  if (chance(2)) return user.untrack();
  user.toggle_sparse_checkout();
}

struct Failure {
  std::string promise;
  int step = 0;
  std::string story;
  std::string script;
};

std::optional<Failure> run(unsigned seed, const Steps& steps, Tally& tally) {
  Scene scene(seed, tally);
  Agents agents(scene);
  User user(scene);
  try {
    for (const int step : steps) {
      scene.begin_step(step);
      take_step(scene, agents, user);
      ++tally["operations"];
    }
    agents.log();
  } catch (const Garbled&) {
    // A checkout beside a moved file brings its old name back, and words then tell nothing.
    ++tally["runs that git left with a line twice"];
  } catch (const Violation& violation) {
    return Failure{violation.what(), scene.step,
                   formatted("{}{}: {}\nthe working tree:\n{}the index:\n{}HEAD:\n{}", scene.story,
                             violation.what(), violation.detail, scene.now.work.shown(),
                             scene.now.index.shown(), scene.now.head.shown()),
                   scene.script};
  }
  ++tally["runs"];
  return std::nullopt;
}

/// Leaves out ever shorter stretches of steps, for as long as the same promise is broken.
Failure shrunk(unsigned seed, Steps steps, Failure failure) {
  const auto deadline = std::chrono::steady_clock::now() +
                        std::chrono::seconds(setting("HASHLINE_MODEL_SHRINK_SECONDS", 20));
  const auto cut_after_failure = [&] {
    std::erase_if(steps, [&](int step) { return step > failure.step; });
  };
  cut_after_failure();
  Tally ignored;
  for (std::size_t length = steps.size() / 2; length > 0;) {
    const std::size_t earlier_size = steps.size();
    for (std::size_t begin = 0; begin + length <= steps.size();) {
      if (std::chrono::steady_clock::now() > deadline) return failure;
      Steps fewer = steps;
      const auto first = fewer.begin() + static_cast<std::ptrdiff_t>(begin);
      fewer.erase(first, first + static_cast<std::ptrdiff_t>(length));
      const std::optional<Failure> again = run(seed, fewer, ignored);
      if (again && again->promise == failure.promise) {
        failure = *again;
        steps = std::move(fewer);
        cut_after_failure();
      } else {
        begin += length;
      }
    }
    if (length > 1 || steps.size() == earlier_size) length = std::min(length, steps.size()) / 2;
  }
  return failure;
}

TEST(HistoryModel, CommitsHoldWholeEditsAndNothingOfTheUsers) {
  const std::size_t operations = setting("HASHLINE_MODEL_OPERATIONS", 3000);
  Steps steps(kRunLength);
  std::iota(steps.begin(), steps.end(), 1);
  Tally tally;
  for (auto seed = static_cast<unsigned>(setting("HASHLINE_MODEL_SEED", 1));
       tally["operations"] < operations; ++seed) {
    if (const std::optional<Failure> found = run(seed, steps, tally)) {
      const Failure failure = shrunk(seed, steps, *found);
      const std::string script = formatted("{}history-model-{}.sh", ::testing::TempDir(), seed);
      std::ofstream(script) << failure.script;
      FAIL() << "seed " << seed << ", which " << script << " repeats in an empty folder:\n"
             << failure.story;
    }
  }
  for (const auto& [what, count] : tally) std::cout << what << ": " << count << '\n';

  const std::map<std::size_t, Words> once_in{
      {4, {"agent edits", "hand edits"}},
      {30, {"edits committed by us", "edits seen pending", "edits seen committed"}},
      {200, {"our commits", "formatter runs", "git commit", "edits seen superseded"}},
      {1000,
       {"our stagings", "conflicts explained", "pending edits undone", "edits seen reworked",
        "agent edits staged or committed at once", "edits reopened by a pop",
        "edits reopened by a reset", "discarded edits retyped", "git add -p", "git amend",
        "files checked out", "git stash pop", "branches switched"}},
      {3000,
       {"committed edits undone", "edits split by the user", "git commit -a", "git reset --soft",
        "git reset --mixed", "git reset --hard", "git rebase", "git mv", "git rm --cached",
        "git sparse-checkout"}}};
  for (const auto& [span, names] : once_in) {
    for (const std::string& name : names) EXPECT_GE(tally[name], operations / span) << name;
  }
  EXPECT_LT(tally["edits disturbed"], tally["agent edits"] / 5);
  EXPECT_LE(tally["runs that git left with a line twice"], tally["runs"] / 5);
}

}  // namespace
}  // namespace hashline::testing::history
