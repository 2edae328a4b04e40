#pragma once

#include <csignal>
#include <cstring>

#include "hashline/text/format.hpp"
#include "support/sandbox.hpp"

namespace hashline::testing {

/// Runs the program with one of shim.cpp's faults. Nothing when the command has fewer steps.
inline std::optional<Finished> run_with_fault(const Sandbox& box, const std::string& fault,
                                              std::uint64_t step, Words command) {
  const std::string counter = box.outside("counter");
  box.write(counter, std::string(sizeof step, '\0'));
  // Every descendant holds descriptor 3, so the output ends only once the last orphan has.
  command.insert(
      command.begin(),
      {"sh", "-c", R"(exec env "$@" 3>&1)", "sh", formatted("LD_PRELOAD={}", HASHLINE_FAULT_SHIM),
       "ASAN_OPTIONS=verify_asan_link_order=0", "FAULT_COUNTER=" + counter, "FAULT_KIND=" + fault,
       formatted("FAULT_STEP={}", step), program_path()});
  const Finished finished = box.run(command);
  EXPECT_THAT(finished.errors, Not(::testing::ContainsRegex("Sanitizer|runtime error:")));
  std::uint64_t taken = 0;
  std::memcpy(&taken, box.read(counter).data(), sizeof taken);
  if (taken < step) {
    EXPECT_EQ(finished.status, 0) << finished.errors;
    return std::nullopt;
  }
  if (fault == "kill") {
    EXPECT_EQ(finished.status, 128 + SIGKILL);
  }
  return finished;
}

}  // namespace hashline::testing
