#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>

#include "command.hpp"
#include "hashline/os/fd.hpp"
#include "hashline/os/self.hpp"
#include "hashline/render/json.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::cli {
namespace {

constexpr std::array kSubcommands{
    read_command,    grep_command,      write_command,  apply_command,  status_command,
    log_command,     show_command,      review_command, undo_command,   stage_command,
    commit_command,  forget_command,    verify_command, export_command, replay_command,
    install_command, uninstall_command, hook_command,   prompt_command, mcp_command};

std::string overview() {
  std::string text = "usage: git hashline COMMAND [OPTION...] [ARGUMENT...]\n\n";
  for (const auto make : kSubcommands) {
    text += formatted("    {:10} {}\n", make().name, make().summary);
  }
  return text +
         "\n'git hashline COMMAND -h' lists a command's options; 'git hashline --help' is the "
         "manual.\n";
}

std::string usage_of(const Subcommand& command) {
  std::string text;
  for (const std::string_view form : split(command.synopsis, '\n')) {
    text += formatted("{} git hashline {} {}\n", text.empty() ? "usage:" : "   or:", command.name,
                      form);
  }
  if (text.empty()) text = formatted("usage: git hashline {}\n", command.name);
  return text + '\n' + describe_options(command.options);
}

Subcommand find_subcommand(std::string_view name) {
  for (const auto make : kSubcommands) {
    Subcommand command = make();
    if (command.name != name) continue;
    if (std::ranges::find(command.options, kAgentOption.names, &Option::names) ==
        command.options.end()) {
      command.options.push_back(kAgentOption);
    }
    return command;
  }
  throw usage_error(formatted("{} is not a command", in_quotes(name)));
}

Exit exit_for(const Error& error) {
  if (error.is_refusal()) return Exit::refused;
  if (error.code() == Code::commit_failed) return Exit::commit_failed;
  return error.code() == Code::usage ? Exit::usage : Exit::fatal;
}

/// `--agent` and `--json` may also stand before the command.
void bring_command_forward(std::vector<std::string>& words) {
  auto word = words.begin();
  while (word != words.end() && (*word == "--json" || word->starts_with("--agent"))) {
    word += *word == "--agent" && word + 1 != words.end() ? 2 : 1;
  }
  if (word != words.end()) std::rotate(words.begin(), word, word + 1);
}

class Invocation {
 public:
  explicit Invocation(std::vector<std::string> words) : words_(std::move(words)) {
    bring_command_forward(words_);
  }

  Exit run() {
    try {
      const Exit exit = dispatch();
      out_.finish();
      return exit;
    } catch (const Error& error) {
      return fail(error);
    } catch (const std::exception& failure) {
      return fail({Code::fatal, failure.what()});
    }
  }

 private:
  Exit dispatch() {
    if (words_.empty()) throw usage_error("no command given");
    if (words_.front() == "-h" || words_.front() == "--help" || words_.front() == "help") {
      out_.write(overview());
      return Exit::done;
    }
    if (words_.front() == "--version" || words_.front() == "version") {
      out_.write("git-hashline " HASHLINE_VERSION "\n");
      return Exit::done;
    }
    command_ = find_subcommand(words_.front());
    std::vector<Option> options = command_->options;
    options.push_back({"h,help"});
    const ParsedArgs args(options, std::span(words_).subspan(1));
    if (args.has("help")) {
      out_.write(usage_of(*command_));
      return Exit::done;
    }
    Context context(args, out_);
    Exit exit = Exit::done;
    try {
      exit = command_->run(context);
      out_.finish();
    } catch (...) {
      context.tidy_up();  // A refusal shows rows too.
      throw;
    }
    context.tidy_up();
    // The context holds only memory by now, and a syntax tree is slow to free node by node.
    std::exit(static_cast<int>(exit));
  }

  Exit fail(const Error& error) {
    const auto options_end = std::ranges::find(words_, "--");
    if (std::find(words_.begin(), options_end, "--json") != options_end &&
        write_all(kStandardOutput, to_json(error))) {
      return exit_for(error);
    }
    write_error(render_error(error, command_ ? command_->access_kind : Access::reading,
                             {.terminal = is_terminal(kStandardError)}));
    if (error.code() == Code::usage) write_error(command_ ? usage_of(*command_) : overview());
    return exit_for(error);
  }

  std::vector<std::string> words_;
  std::optional<Subcommand> command_;
  Output out_;
};

}  // namespace

}  // namespace hashline::cli

int main(int argc, char** argv) {
  hashline::prepare_process();
  // Unwinding needs memory too. The next command finishes a transaction that this cuts short.
  std::set_new_handler([] {
    hashline::cli::write_error("fatal: out of memory\n");
    std::_Exit(static_cast<int>(hashline::cli::Exit::fatal));
  });
  try {
    return static_cast<int>(hashline::cli::Invocation({argv + 1, argv + argc}).run());
  } catch (const hashline::cli::ReaderGone&) {
    return 128 + SIGPIPE;
  }
}
