#include "hashline/os/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <memory>
#include <utility>

#include "hashline/os/platform.hpp"
#include "hashline/text/error.hpp"

namespace hashline {
namespace {

struct Pipe {
  Fd read_end;
  Fd write_end;
};

Pipe open_pipe() {
  auto [read_end, write_end] = make_pipe();
  if (!read_end) throw system_failure("create", "a pipe");
  return {std::move(read_end), std::move(write_end)};
}

std::string_view name_of(std::string_view variable) {
  return variable.substr(0, variable.find('='));
}

std::vector<char*> environment_with(const std::vector<std::string>& changes) {
  std::vector<char*> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const auto replaces = [&](const std::string& change) {
      return name_of(change) == name_of(*variable);
    };
    if (std::ranges::none_of(changes, replaces)) variables.push_back(*variable);
  }
  for (const std::string& change : changes) {
    if (name_of(change) != change) variables.push_back(const_cast<char*>(change.c_str()));
  }
  variables.push_back(nullptr);
  return variables;
}

pid_t spawn(const Command& command, const std::array<int, 3>& streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)> owner(
      &actions, posix_spawn_file_actions_destroy);
  for (int stream = command.shares_input ? 1 : 0; stream < (command.shares_terminal ? 1 : 3);
       ++stream) {
    posix_spawn_file_actions_adddup2(&actions, streams.at(stream), stream);
  }
  if (!command.directory.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, command.directory.c_str());
  }

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t ignored_here;
  sigemptyset(&ignored_here);
  sigaddset(&ignored_here, SIGPIPE);
  sigaddset(&ignored_here, SIGXFSZ);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  std::vector<char*> arguments;
  arguments.reserve(command.arguments.size() + 1);
  for (const std::string& argument : command.arguments) {
    arguments.push_back(const_cast<char*>(argument.c_str()));
  }
  arguments.push_back(nullptr);
  pid_t pid = 0;
  errno = posix_spawnp(&pid, arguments[0], &actions, &attributes, arguments.data(),
                       environment_with(command.environment).data());
  if (errno != 0) throw system_failure("run", command.arguments.front());
  return pid;
}

void receive(Fd& from, std::string& into) {
  std::array<char, 65536> buffer;
  const ssize_t got = ::read(from.get(), buffer.data(), buffer.size());
  if (got > 0) {
    into.append(buffer.data(), static_cast<std::size_t>(got));
  } else if (got == 0 || errno != EINTR) {
    from.close();
  }
}

}  // namespace

Process::Process(const Command& command) {
  Pipe input = open_pipe();
  Pipe output = open_pipe();
  Pipe errors = open_pipe();
  pid_ = spawn(command, {input.read_end.get(), output.write_end.get(), errors.write_end.get()});
  input_ = std::move(input.write_end);
  output_ = std::move(output.read_end);
  errors_ = std::move(errors.read_end);
  if (!command.shares_terminal) fcntl(input_.get(), F_SETFL, O_NONBLOCK);
}

Process::Process(Process&& other) noexcept
    : pid_(std::exchange(other.pid_, 0)),
      input_(std::move(other.input_)),
      output_(std::move(other.output_)),
      errors_(std::move(other.errors_)),
      to_send_(std::move(other.to_send_)),
      sent_(other.sent_),
      input_complete_(other.input_complete_),
      received_(std::move(other.received_)),
      taken_(other.taken_),
      error_text_(std::move(other.error_text_)) {}

Process::~Process() {
  input_.close();
  output_.close();
  errors_.close();
  while (pid_ != 0 && waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void Process::send(std::string_view input) {
  const bool was_idle = to_send_.empty();
  to_send_ += input;
  if (was_idle) deliver();
}

void Process::deliver() {
  if (input_ && sent_ < to_send_.size()) {
    const ssize_t written = ::write(input_.get(), to_send_.data() + sent_, to_send_.size() - sent_);
    if (written >= 0) sent_ += static_cast<std::size_t>(written);
    // A child that stopped reading says why through its exit status.
    if (written < 0 && errno != EAGAIN && errno != EINTR) input_.close();
  }
  if (input_ && sent_ < to_send_.size()) return;
  to_send_.clear();
  sent_ = 0;
  if (input_complete_) input_.close();
}

/// Waits for one step of progress. False when the output has ended.
bool Process::pump() {
  if (!output_) return false;
  std::array<pollfd, 3> streams{{{to_send_.empty() ? -1 : input_.get(), POLLOUT, 0},
                                 {output_.get(), POLLIN, 0},
                                 {errors_.get(), POLLIN, 0}}};
  if (poll(streams.data(), streams.size(), -1) < 0 && errno != EINTR) {
    throw system_failure("wait for", "a child process");
  }
  if (streams[0].revents != 0) deliver();
  if (streams[1].revents != 0) {
    received_.erase(0, std::exchange(taken_, 0));
    receive(output_, received_);
  }
  if (streams[2].revents != 0) receive(errors_, error_text_);
  return true;
}

std::string Process::take(std::size_t size, std::size_t skip) {
  return received_.substr(std::exchange(taken_, taken_ + size + skip), size);
}

std::optional<std::string> Process::read_until(char terminator) {
  for (std::size_t searched = 0;;) {
    const std::size_t found = received_.find(terminator, taken_ + searched);
    if (found != std::string::npos) return take(found - taken_, 1);
    searched = received_.size() - taken_;
    if (!pump()) return std::nullopt;
  }
}

std::optional<std::string> Process::read_exactly(std::size_t size) {
  while (received_.size() - taken_ < size) {
    if (!pump()) return std::nullopt;
  }
  return take(size, 0);
}

void Process::end_input() {
  input_complete_ = true;
  deliver();
}

Finished Process::finish() {
  end_input();
  while (pump()) {
  }
  input_.close();
  // Something that a hook left running may hold the error pipe open for good.
  int status = 0;
  for (bool exited = false; true;) {
    pollfd errors{errors_.get(), POLLIN, 0};
    if (errors_ && poll(&errors, 1, exited ? 0 : 10) > 0) {
      receive(errors_, error_text_);
    } else if (exited) {
      break;
    } else {
      const pid_t waited = waitpid(pid_, &status, errors_ ? WNOHANG : 0);
      if (waited < 0 && errno != EINTR) throw system_failure("wait for", "a child process");
      exited = waited > 0;
    }
  }
  pid_ = 0;
  received_.erase(0, taken_);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), std::move(received_),
          std::move(error_text_)};
}

}  // namespace hashline
