#pragma once

#include "history_edits.hpp"

namespace hashline::testing::history {

/// What was done, as far as the snapshots before and after do not tell.
enum class Cause { other, commit, amend, restore, rename, stash, pop, drop, soft_reset };

struct Event {
  Cause cause = Cause::other;
  const Snapshots& before;
  const Snapshots& after;
  std::string head_before;
  std::string head_after;
};

/// Says what must have become of each edit. Unlike the program, it hears of everything that
/// happens.
class Fates {
 public:
  void note(const Event& event);
  /// Throws `Violation` unless `state` is one that the edit may have.
  void check_report(std::size_t index, const std::string& state, const Snapshots& now);

  Edits edits;
  /// How often edits were reopened, split and so on.
  std::map<std::string, std::size_t> tally;

 private:
  void stash(const Event& event);
  void pop(const Event& event);
  void reopen(const Event& event);
  Standing next_standing(std::size_t index, const Event& event);
  Standing after_commit(std::size_t index, const Event& event);
  Standing of_open_edit(std::size_t index, const Event& event) const;

  /// With the standing that each had before.
  std::map<std::size_t, Standing> stashed_;
  /// By commit, less those that a rebase made.
  std::map<std::string, Chosen> taken_;
};

}  // namespace hashline::testing::history
