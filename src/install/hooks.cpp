#include <array>
#include <filesystem>

#include "hashline/install/install.hpp"
#include "hashline/os/fd.hpp"
#include "hashline/os/files.hpp"
#include "hashline/text/quote.hpp"
#include "hook_scripts.hpp"
#include "managers.hpp"

namespace hashline {
namespace {

namespace fs = std::filesystem;
using Outcome = SetupStep::Outcome;

class Hook {
 public:
  Hook(const Repository& repository, HookName name)
      : repository_(repository),
        name_(name),
        script_(name == HookName::pre_commit ? kPreCommitScript : kCommitMsgScript),
        path_(formatted("{}/{}", repository.hooks_dir(), name_of(name))) {}

  SetupStep install() const {
    if (const auto file = configuring_file(repository_, name_))
      return step(Outcome::present, *file);
    if (is_ours()) {
      if (can_run(path_)) return step(Outcome::present, path_);
      fs::permissions(path_, fs::perms::owner_exec, fs::perm_options::add);
      return step(Outcome::added, path_);
    }
    const std::optional<HookSlot> slot = slot_for(repository_, name_, path_);
    if (!slot) {
      create();
      return step(Outcome::added, path_);
    }
    if (slot->filled) return step(Outcome::present, slot->file);
    return step(Outcome::manual, slot->file,
                formatted("the hook belongs to {}; {}", slot->owner, slot->how), slot->text);
  }

  SetupStep uninstall() const {
    const bool ours = is_ours();
    if (ours && !remove_file(path_)) throw system_failure("remove", path_);
    if (const auto file = configuring_file(repository_, name_)) {
      return step(Outcome::manual, *file,
                  "a hook that is set there runs git hashline; take it out");
    }
    if (ours) return step(Outcome::removed, path_);
    const std::optional<HookSlot> slot = slot_for(repository_, name_, path_);
    if (!slot || !slot->filled) return step(Outcome::absent, path_);
    return step(Outcome::manual, slot->file,
                "the file is not one that 'install' wrote; take git hashline out of it");
  }

 private:
  bool is_ours() const { return fs::is_regular_file(path_) && read_if_readable(path_) == script_; }

  void create() const {
    std::error_code failure;
    fs::create_directories(repository_.hooks_dir(), failure);
    errno = failure.value();
    if (failure) throw system_failure("create", repository_.hooks_dir());
    const Fd file = Fd::open(path_, Opening::create_new, 0777);
    if (!file) throw system_failure("create", path_);
    if (write_all(file.get(), script_)) return;
    const int cause = errno;
    remove_file(path_);
    errno = cause;
    throw system_failure("write", path_);
  }

  SetupStep step(Outcome outcome, const std::string& file, std::string advice = {},
                 std::string text = {}) const {
    const bool near = file.starts_with(repository_.root() + '/');
    return {formatted("{} hook", name_of(name_)),
            near ? fs::path(file).lexically_relative(repository_.start()).string() : file, outcome,
            std::move(advice), std::move(text)};
  }

  const Repository& repository_;
  HookName name_;
  std::string_view script_;
  std::string path_;
};

Setup for_both_hooks(const Repository& repository, SetupStep (Hook::*action)() const) {
  Setup setup;
  for (const HookName name : {HookName::pre_commit, HookName::commit_msg}) {
    setup.steps.push_back((Hook(repository, name).*action)());
  }
  const std::string folder = repository.hooks_dir() + '/';
  if (!folder.starts_with(repository.root() + '/') &&
      !folder.starts_with(repository.common_dir() + '/')) {
    setup.notes.push_back(formatted("other repositories may share the hooks in {}",
                                    in_quotes(repository.hooks_dir())));
  }
  return setup;
}

}  // namespace

Setup install_hooks(const Repository& repository) {
  const std::string& folder = repository.hooks_dir();
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw Error(Code::exists, formatted("hooks are off: {} is not a folder", in_quotes(folder)),
                "see 'git config --show-origin core.hooksPath'");
  }
  Setup setup = for_both_hooks(repository, &Hook::install);
  note_if_off_path(setup);
  return setup;
}

Setup uninstall_hooks(const Repository& repository) {
  return for_both_hooks(repository, &Hook::uninstall);
}

}  // namespace hashline
