#include <filesystem>
#include <iostream>
#include <map>
#include <set>

#include "effort.hpp"
#include "hashline/text/format.hpp"
#include "inject.hpp"

// Kills and full disks at every step, by way of shim.cpp.

namespace hashline::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::Contains;
using ::testing::IsEmpty;
using Files = std::map<std::string, std::string>;

/// For the checks that are too slow to make at every step in every run.
const int kStride = effort(7, 1);

/// How far the edit has come.
enum Stage { absent, written, staged, committed };

struct Scenario {
  const char* name;
  Words command;
  Stage from;
  Stage to;
};

void PrintTo(const Scenario& scenario, std::ostream* out) {
  *out << scenario.name;
}

/// One transaction that edits, creates, moves and deletes, beside a change of the user's own.
class Crash : public ::testing::Test {
 protected:
  Crash() {
    for (const char* name : {"a.txt", "from/moved.txt", "gone/deleted.txt"}) {
      box.write(name, name + ('\n' + numbered_lines(9)));
    }
    box.commit_all();
    box.write("a.txt", box.read("a.txt") + "the user's line\n");
    const auto header = [&](const char* name) { return box.view(name).header; };
    Json move = replace(header("from/moved.txt"), 2, 2, {"moved"});
    move["move"] = "to/moved.txt";
    const Json requests{replace(header("a.txt"), 2, 2, {"edited"}),
                        at("new/deep/created.txt", "append", "created"),
                        move,
                        {{"path", header("gone/deleted.txt")}, {"delete", true}}};
    box.write(request_file, requests.dump());
    // The first command in a repository has the most to set up.
    fs::remove_all(box.path(".git/hashline"));
    remember(absent);
    box.succeed({"apply", request_file});
    remember(written);
    box.succeed({"stage"});
    remember(staged);
    box.succeed({"commit"});
    remember(committed);
  }

  ~Crash() override { std::cout << faults << " faults injected\n"; }

  void go_back_to(Stage stage) const {
    fs::remove_all(box.directory());
    fs::copy(copy_of(stage), box.directory(), fs::copy_options::recursive);
  }

  /// Nothing when the command has fewer steps.
  std::optional<Finished> run_with(const std::string& fault, std::uint64_t step, Words command) {
    std::optional<Finished> finished = run_with_fault(box, fault, step, std::move(command));
    if (finished) ++faults;
    return finished;
  }

  bool killed_at(std::uint64_t step, Stage from, const Words& command) {
    go_back_to(from);
    return run_with("kill", step, command).has_value();
  }

  /// Folders have a slash at the end.
  Files worktree() const {
    Files files;
    for (auto entry = fs::recursive_directory_iterator(box.directory()); entry != end(entry);
         ++entry) {
      const std::string name = entry->path().lexically_relative(box.directory());
      if (name == ".git") {
        entry.disable_recursion_pending();
      } else {
        files[entry->is_directory() ? name + '/' : name] =
            entry->is_directory() ? "" : box.read(name);
      }
    }
    return files;
  }

  Words leftovers() const {
    Words found;
    for (const fs::path& path : fs::recursive_directory_iterator(box.path(".git"))) {
      const std::string name = path.filename();
      // git's locks on a private copy of the index are in nobody's way.
      const bool is_private = path.parent_path().parent_path().filename() == "hashline";
      if ((name.ends_with(".lock") && !is_private) || name.find(".hashline") != name.npos) {
        found.push_back(path);
      }
    }
    return found;
  }

  /// Runs the next command, and says where the journal, the files, the index and HEAD all stand.
  Stage settle() const {
    const Files now = whole_state();
    EXPECT_THAT(leftovers(), IsEmpty());
    for (const auto& [stage, state] : states) {
      if (state == now) return stage;
    }
    throw std::runtime_error("a part of the edit is left: " + ::testing::PrintToString(now));
  }

  /// Does what a user would next, which nothing may stand in the way of.
  void finish(Stage stage) const {
    if (stage == absent) box.succeed({"apply", request_file});
    if (stage != committed) box.succeed({"commit"});
    EXPECT_EQ(settle(), committed);
  }

  std::size_t recorded_edits() const { return box.json({"log"}).at("edits").size(); }

  Sandbox box;
  const std::string request_file = box.outside("request.json");
  const Words apply{"apply", request_file};
  std::map<Stage, Files> states;
  std::map<Stage, Files> worktrees;
  int faults = 0;

 private:
  std::string copy_of(Stage stage) const { return box.outside(std::to_string(stage)); }

  Files whole_state() const {
    const Json log = box.json({"log"});
    Files state = worktree();
    for (const Json& edit : log.at("edits")) state[":journal"] += edit.at("state").dump();
    state[":index"] = box.git({"ls-files", "--stage"});
    state[":commits"] = box.git({"log", "--format=%T"});
    return state;
  }

  void remember(Stage stage) {
    fs::copy(box.directory(), copy_of(stage), fs::copy_options::recursive);
    states[stage] = whole_state();
    worktrees[stage] = worktree();
  }
};

class EveryStep : public Crash, public ::testing::WithParamInterface<Scenario> {
 protected:
  Words command() const {
    Words words = GetParam().command;
    if (words.front() == "apply") words.push_back(request_file);
    return words;
  }
};

TEST_P(EveryStep, AKillLeavesAllOrNothing) {
  const auto& [name, words, from, to] = GetParam();
  std::set<Stage> seen;
  for (std::uint64_t step = 1; !HasFailure() && killed_at(step, from, command()); ++step) {
    SCOPED_TRACE(step);
    const Stage stage = settle();
    seen.insert(stage);
    if (step % kStride == 0) finish(stage);
  }
  // A commit is made by git, after the transaction that stages it.
  EXPECT_EQ(seen, (std::set{from, std::min(to, staged), to}));
}

TEST_P(EveryStep, AFullDiskLeavesWhatTheExitCodeSays) {
  const auto& [name, words, from, to] = GetParam();
  for (const char* fault : {"full", "full-once"}) {
    int failures = 0;
    for (std::uint64_t step = 1; !HasFailure(); step += kStride) {
      go_back_to(from);
      const std::optional<Finished> finished = run_with(fault, step, command());
      if (!finished) break;
      SCOPED_TRACE(formatted("{} at step {}: {}", fault, step, finished->errors));
      const Stage stage = settle();
      if (finished->status == 2) {
        EXPECT_THAT((std::set{written, staged}), Contains(stage));
      } else {
        EXPECT_THAT((std::set{0, 128}), Contains(finished->status));
        EXPECT_EQ(stage, finished->status == 0 ? to : from);
      }
      failures += finished->status == 0 ? 0 : 1;
      finish(stage);
    }
    EXPECT_GT(failures, 0);
  }
}

INSTANTIATE_TEST_SUITE_P(
    Crash, EveryStep,
    ::testing::Values(Scenario{"apply", {"apply"}, absent, written},
                      Scenario{"apply_stage", {"apply", "--stage"}, absent, staged},
                      Scenario{"apply_commit", {"apply", "--commit"}, absent, committed},
                      Scenario{"stage", {"stage"}, written, staged},
                      Scenario{"commit", {"commit"}, written, committed}),
    ::testing::PrintToStringParamName());

TEST_F(Crash, ASaveInTheLastInstantStands) {
  const std::string deletion = box.outside("deletion");
  for (const char* save : {"save", "save-anew"}) {
    for (const std::string& request : {request_file, deletion}) {
      go_back_to(absent);
      box.write(deletion, Json{{"path", box.view("a.txt").header}, {"delete", true}}.dump());
      Files expected = worktree();
      expected["a.txt"] = "saved\n";
      EXPECT_THAT(run_with(save, 1, {"apply", request}).value().errors,
                  HasSubstr("changed while the edit was being written"));
      EXPECT_EQ(worktree(), expected);
      EXPECT_THAT(leftovers(), IsEmpty());
    }
  }
}

TEST_F(Crash, AKillDuringRecoveryChangesNothingAboutItsOutcome) {
  const Words command{"apply", "--stage", request_file};
  for (std::uint64_t step = 1; !HasFailure() && killed_at(step, absent, command); step += kStride) {
    // Before the index is locked there are only scratch files to remove.
    const bool is_under_way = box.exists(".git/index.lock");
    const Stage expected = settle();
    for (std::uint64_t again = 1; is_under_way && !HasFailure(); ++again) {
      SCOPED_TRACE(formatted("step {}, then {}", step, again));
      killed_at(step, absent, command);
      if (!run_with("kill", again, {"read", "a.txt"})) break;
      EXPECT_EQ(settle(), expected);
    }
  }
}

TEST_F(Crash, AChangeMadeAfterAKillIsKept) {
  // Steps before the first file changes and after the last are all alike.
  std::vector<std::uint64_t> steps;
  for (std::uint64_t step = 1; killed_at(step, absent, apply); ++step) {
    const bool is_between = box.read("a.txt") != worktrees[absent]["a.txt"] && box.exists("gone");
    if (is_between || step % kStride == 0) steps.push_back(step);
  }
  for (const std::string mine :
       {"a.txt", "new/deep/created.txt", "from/moved.txt", "to/moved.txt", "gone/deleted.txt"}) {
    const auto other_files = [&](Files files) {
      std::erase_if(files,
                    [&](auto& file) { return file.first == mine || file.first.ends_with('/'); });
      return files;
    };
    for (const std::uint64_t step : steps) {
      killed_at(step, absent, apply);
      SCOPED_TRACE(formatted("{} after step {}", mine, step));
      const bool shows_edit = worktree()[mine] != Files(worktrees[absent])[mine];
      box.write(mine, "mine\n");
      const bool recorded = recorded_edits() == 1;
      EXPECT_EQ(box.read(mine), "mine\n");
      EXPECT_EQ(recorded, shows_edit);
      EXPECT_EQ(other_files(worktree()), other_files(worktrees[recorded ? written : absent]));
      EXPECT_THAT(leftovers(), IsEmpty());
    }
  }
}

TEST_F(Crash, AnEditThatWasDiscardedAfterAKillStaysAway) {
  for (std::uint64_t step = 1; !HasFailure() && killed_at(step, absent, apply); ++step) {
    SCOPED_TRACE(step);
    box.git({"reset", "--quiet", "--hard"});
    box.git({"clean", "--quiet", "-fd"});
    box.write("a.txt", worktrees[absent]["a.txt"]);
    EXPECT_THAT(box.json({"log", "--pending"}).at("edits"), IsEmpty());
    EXPECT_EQ(worktree(), worktrees[absent]);
  }
}

TEST_F(Crash, AFullDiskDoesNotStopReading) {
  go_back_to(absent);
  const std::optional<Finished> finished = run_with("full", 1, {"read", "a.txt"});
  ASSERT_TRUE(finished);
  EXPECT_EQ(finished->status, 0);
  EXPECT_EQ(finished->output, box.succeed({"read", "a.txt"}));
}

}  // namespace
}  // namespace hashline::testing
