#pragma once

#include "history_scene.hpp"

namespace hashline::testing::history {

/// What a person does with an editor and plain git. None of it runs our program, but for a rebase
/// with `--exec`.
class User {
 public:
  explicit User(Scene& scene) : scene_(scene) {}

  void edit();
  /// Types what an edit that was discarded had done.
  void retype();
  void format();
  void add();
  void commit();
  /// Commits everything, as after a refusal.
  void commit_all();
  void reset();
  void restore();
  void stash_or_pop();
  void switch_branch();
  void rebase();
  void rename();
  void untrack();
  void toggle_sparse_checkout();

  bool has_stash() const { return has_stash_; }

 private:
  void save(FileId id, const File& file, const std::string& what);
  void run(const Words& arguments, Cause cause, const char* name);
  void give_up_on_conflict();

  Scene& scene_;
  bool has_stash_ = false;
  bool is_sparse_ = false;
  bool is_on_side_ = false;
};

}  // namespace hashline::testing::history
