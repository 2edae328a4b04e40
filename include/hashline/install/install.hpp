#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hashline/workspace/workspace.hpp"

// Setting a repository up. Every function can be run twice, and changes only what is this
// program's own.

namespace hashline {

/// What became of one hook, server entry or set of instructions.
struct SetupStep {
  enum class Outcome {
    added,
    present,
    removed,
    absent,
    /// The place belongs to someone else, so the change is left to the user.
    manual,
  };

  std::string subject;
  /// The file, from the directory where the command started.
  std::string path;
  Outcome outcome = Outcome::absent;
  /// For a manual step: what to do, and the text to add, if any.
  std::string advice;
  std::string text;
};

struct Setup {
  std::vector<SetupStep> steps;
  /// What else the user should know.
  std::vector<std::string> notes;

  /// Whether no step is left to the user.
  bool ok() const;
};

/// Writes `pre-commit` and `commit-msg` where git looks for them and nobody else has one.
Setup install_hooks(const Repository& repository);
/// Removes them where they are still as they were written.
Setup uninstall_hooks(const Repository& repository);

struct AgentSetup {
  /// claude, codex, cursor, gemini or opencode.
  std::string client;
  /// Markdown for the client's instructions file. Without it, the MCP server is meant.
  std::optional<std::string_view> instructions;
};

/// Adds the server or the instructions to the client's file in the worktree, and changes no other
/// byte of it. Refuses a file that it does not understand or that leads out of the worktree.
Setup install_agent(Workspace& workspace, const AgentSetup& wanted);
/// A file that has not changed since comes back to the byte, or goes if it was made for the entry.
Setup uninstall_agent(Workspace& workspace, const AgentSetup& wanted);

/// Adds a note when git would not find this program.
void note_if_off_path(Setup& setup);

}  // namespace hashline
