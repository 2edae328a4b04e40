#include "private_index.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "hashline/git/hooks.hpp"
#include "hashline/os/fd.hpp"
#include "hashline/os/files.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

constexpr std::array kLateHooks{"reference-transaction", "post-commit", "post-rewrite"};

void write_script(const std::string& path, const std::string& line) {
  const Fd file = Fd::open(path, Opening::truncate, 0700);
  if (!file || !write_all(file.get(), formatted("#!/bin/sh\n{}\n", line))) {
    throw system_failure("write", path);
  }
  // git would pass over it, and so over the user's hook.
  if (!can_run(path)) throw system_failure("run", path);
}

/// Shell that sets these variables, and tells the hook that no editor is in use.
std::string exporting(const Arguments& environment) {
  std::string line = "export GIT_EDITOR=:";
  for (const std::string& variable : environment) line += ' ' + shell_quoted(variable);
  return line + "; ";
}

}  // namespace

Arguments private_index_environment(const std::string& index_file, ConfigOverrides overrides) {
  overrides.insert(overrides.end(), {{"maintenance.auto", "false"},
                                     {"gc.auto", "0"},
                                     {"gc.pruneExpire", "never"},
                                     {"splitIndex.sharedIndexExpire", "never"}});
  return {"GIT_INDEX_FILE=" + index_file, config_variable(overrides)};
}

HookRelay::HookRelay(const Repository& repository, const std::string& index_file) {
  if (std::ranges::none_of(kLateHooks,
                           [&](const char* hook) { return has_hook(repository, hook); })) {
    return;
  }
  const std::string early = exporting(private_index_environment(index_file));
  const std::string late =
      exporting({"GIT_INDEX_FILE=" + repository.index_file(), config_variable({})});

  folder_ = std::filesystem::path(index_file).replace_filename("hooks");
  std::filesystem::remove_all(folder_);
  std::filesystem::create_directory(folder_);
  overrides_ = without_hooks(repository);
  overrides_.emplace_back("core.hooksPath", folder_);
  const std::vector<ConfiguredHook> configured = configured_hooks(repository.config());
  const auto relay = [&](const std::string& event, const std::string& prelude) {
    for (const ConfiguredHook& hook : configured) {
      if (std::ranges::count(hook.events, event) == 0) continue;
      const std::string twin = formatted("hook.{} ({})", hook.name, event);
      overrides_.insert(overrides_.end(),
                        {{twin + ".command", prelude + hook.command}, {twin + ".event", event}});
    }
    const std::string file = repository.hooks_dir() + '/' + event;
    if (!can_run(file)) return;
    write_script(folder_ + '/' + event, formatted("{}exec {} \"$@\"", prelude, shell_quoted(file)));
  };
  for (const char* event : kEarlyHooks) relay(event, early);
  relay("commit-msg", early);
  for (const char* event : kLateHooks) relay(event, late);
}

HookRelay::~HookRelay() {
  std::error_code ignored;
  if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
}

}  // namespace hashline
