#pragma once

#include <functional>
#include <memory>

#include "hashline/workspace/workspace.hpp"
#include "history_scene.hpp"

namespace hashline::testing::history {

/// Our commands, through the library. Each throws `Violation` where the program does something
/// other than the model says, or refuses without a reason that the model knows.
class Agents {
 public:
  explicit Agents(Scene& scene);

  void edit();
  void stage();
  /// False if it was refused as a conflict.
  bool commit();
  void undo();
  void log();

 private:
  enum class Target { work, index, head };
  struct Selection;

  Workspace& any_agent();
  Selection any_selection();
  std::optional<std::size_t> any_recent_edit(const std::set<Standing>& standings);
  /// Nothing if `command` succeeds. A refusal must leave everything as it was.
  std::optional<Error> refusal_of(const std::function<void()>& command);
  Snapshots look();
  void check_conflict(const Chosen& chosen, Target target, const Error& error);
  void check_delivery(const Chosen& chosen, Target target, const std::vector<std::string>& commits);

  Scene& scene_;
  Edits& edits_;
  std::vector<std::unique_ptr<Workspace>> workspaces_;
};

}  // namespace hashline::testing::history
