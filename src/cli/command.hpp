#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hashline/render/text.hpp"
#include "hashline/workspace/workspace.hpp"
#include "options.hpp"
#include "terminal.hpp"

namespace hashline::cli {

enum class Exit { done = 0, refused = 1, commit_failed = 2, fatal = 128, usage = 129 };

/// What a command works with.
class Context {
 public:
  Context(const ParsedArgs& options, Output& output) : args(options), out(output) {}

  /// Asks git about the repository on first use.
  const Repository& repository();
  /// git config, then the flags that override it.
  Settings settings();
  /// The same flags, over another repository's configuration.
  Settings settings(const Config& config) const;
  Workspace& workspace();
  /// Once the answer is out.
  void tidy_up() {
    if (workspace_) workspace_->tidy_up();
  }

  bool json() const { return args.has("json"); }
  /// For text that agents read: it takes colour only from a terminal, never from git config.
  static Style answer_style();
  /// For text that people read, as git's.
  Style review_style();
  /// The `-m` options, as paragraphs.
  std::string message() const;

  const ParsedArgs& args;
  Output& out;

 private:
  std::optional<Repository> repository_;
  std::optional<Workspace> workspace_;
};

struct Subcommand {
  std::string_view name;
  std::string_view summary;
  /// What follows the name, one form to a line.
  std::string_view synopsis;
  std::vector<Option> options;
  Exit (*run)(Context&);
  Access access_kind = Access::reading;
};

inline constexpr Option kJsonOption{"json", "", "print one JSON document"};
inline constexpr Option kAgentOption{"agent", "NAME", "the caller's name"};
inline constexpr Option kFormatOption{"format", "FORMAT", "rows as hash, line-hash or line"};
inline constexpr Option kSyntaxOption{"syntax", "POLICY",
                                      "warn, refuse or off, for new syntax errors"};
inline constexpr Option kMessageOption{"m,message", "MSG", "the edit's or commit's message"};
inline constexpr Option kStageOption{"stage", "", "stage the edit, and nothing else", true};
inline constexpr Option kCommitOption{"commit", "", "commit the edit, and nothing else", true};
inline constexpr Option kThreeWayOption{"3way", "", "carry a stale request onto the current file",
                                        true};
inline constexpr Option kColorOption{"color", "WHEN", "always, never or auto"};

/// The content of a file named on the command line, or of standard input for `-`.
std::string read_input(const std::string& name, std::size_t limit);

/// Prints what was staged and committed, or why a commit failed.
Exit report_commit_result(Context& context, const CommitResult& commit_result);
Exit exit_for(const CommitResult& commit_result);

Subcommand read_command();
Subcommand write_command();
Subcommand apply_command();
Subcommand undo_command();
Subcommand log_command();
Subcommand show_command();
Subcommand status_command();
Subcommand review_command();
Subcommand forget_command();
Subcommand stage_command();
Subcommand commit_command();
Subcommand verify_command();
Subcommand export_command();
Subcommand replay_command();
Subcommand hook_command();
Subcommand install_command();
Subcommand uninstall_command();
Subcommand prompt_command();
Subcommand grep_command();
Subcommand mcp_command();

}  // namespace hashline::cli
