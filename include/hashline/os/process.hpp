#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hashline/os/fd.hpp"

namespace hashline {

struct Command {
  std::vector<std::string> arguments;
  /// `NAME=value` sets a variable of the inherited environment, and a bare `NAME` removes it.
  std::vector<std::string> environment;
  /// Empty for the current one.
  std::string directory;
  /// Whether the child writes to this process's standard output and error, as a pager does.
  bool shares_terminal = false;
  /// Whether it reads this process's standard input too, as an editor does.
  bool shares_input = false;
};

struct Finished {
  /// The exit code, or 128 plus the signal.
  int status = 0;
  std::string output;
  std::string errors;
};

/// A child process, started from an argument vector, with pipes for its three streams: it cannot
/// reach this process's own. Input and output are pumped together, so neither side can block the
/// other. SIGPIPE must be ignored. The destructor closes the pipes and waits.
class Process {
 public:
  explicit Process(const Command& command);
  Process(Process&& other) noexcept;
  Process& operator=(Process&&) = delete;
  ~Process();

  /// Queues input, which is delivered while output is waited for.
  void send(std::string_view input);
  /// The output up to the next `terminator`, which is dropped; nothing when it ends before that.
  std::optional<std::string> read_until(char terminator);
  std::optional<std::string> read_exactly(std::size_t size);
  /// Ends the input once it is delivered.
  void end_input();
  /// Does that, waits, and returns the output not yet read.
  Finished finish();

 private:
  bool pump();
  void deliver();
  std::string take(std::size_t size, std::size_t skip);

  int pid_ = 0;
  Fd input_;
  Fd output_;
  Fd errors_;
  std::string to_send_;
  std::size_t sent_ = 0;
  bool input_complete_ = false;
  std::string received_;
  std::size_t taken_ = 0;
  std::string error_text_;
};

}  // namespace hashline
