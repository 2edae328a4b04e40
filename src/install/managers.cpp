#include "managers.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "hashline/git/hooks.hpp"
#include "hashline/os/files.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

constexpr std::array kLefthookFiles{"lefthook.yml",         ".lefthook.yml", "lefthook.yaml",
                                    ".lefthook.yaml",       "lefthook.toml", ".lefthook.toml",
                                    ".config/lefthook.yml", "lefthook.json", ".lefthook.json"};

/// Whether a line of the file that is not a comment holds `words`.
bool mentions(const std::string& file, std::string_view words) {
  const std::string text = read_if_readable(file).value_or("");
  return std::ranges::any_of(split(text, '\n'), [&](std::string_view line) {
    return !trim(line).starts_with('#') && line.find(words) != line.npos;
  });
}

/// One line of shell. The team shares it, so it does what our own hooks do without the program.
std::string call_for(HookName hook, std::string_view message_file) {
  const bool verifies = hook == HookName::pre_commit;
  return formatted(
      "if command -v git-hashline >/dev/null; then git hashline hook {}{}; "
      "else echo git-hashline is not on PATH >&2{}; fi",
      name_of(hook), verifies ? "" : formatted(" \"{}\"", message_file),
      verifies ? R"sh(; test "$(git config --type=bool hashline.strict)" != true)sh" : "");
}

std::string call_words(HookName hook) {
  return formatted("hashline hook {}", name_of(hook));
}

HookSlot slot(std::string owner, std::string file, std::string text, HookName hook) {
  const bool filled = mentions(file, call_words(hook));
  return {std::move(owner), std::move(file), "merge this into the file", std::move(text), filled};
}

HookSlot script_slot(std::string owner, std::string file, HookName hook) {
  HookSlot found =
      slot(std::move(owner), std::move(file), call_for(hook, "$1") + " || exit\n", hook);
  found.how = "add this line, ahead of any 'exit' or 'exec'";
  return found;
}

HookSlot lefthook_slot(const Repository& repository, HookName hook) {
  const auto in_root = [&](const char* name) { return repository.root() + '/' + name; };
  const auto* found = std::ranges::find_if(
      kLefthookFiles, [&](const char* name) { return stat_if_exists(in_root(name)).has_value(); });
  const std::string file = in_root(found == kLefthookFiles.end() ? kLefthookFiles[0] : *found);
  const std::string call = call_for(hook, "{1}");
  const std::string quoted = nlohmann::json(call).dump();
  const std::string text =
      file.ends_with(".toml")
          ? formatted("[{}.commands.hashline]\nrun = {}\n", name_of(hook), quoted)
      : file.ends_with(".json")
          ? formatted("\"{}\": {{\"commands\": {{\"hashline\": {{\"run\": {}}}}}}}\n",
                      name_of(hook), quoted)
          : formatted("{}:\n  commands:\n    hashline:\n      run: {}\n", name_of(hook), call);
  return slot("lefthook", file, text, hook);
}

HookSlot pre_commit_slot(const Repository& repository, HookName hook) {
  const bool verifies = hook == HookName::pre_commit;
  const std::string id = verifies ? "hashline-verify" : "hashline-trailers";
  const std::string text = formatted(
      "- repo: local\n  hooks:\n  - id: {0}\n    name: {0}\n    entry: sh -c '{1}' --\n"
      "    language: system\n    always_run: true\n    stages: [{2}]\n{3}",
      id, call_for(hook, "$@"), verifies ? "commit" : "commit-msg",
      verifies ? "    pass_filenames: false\n" : "");
  HookSlot found = slot("pre-commit", repository.root() + "/.pre-commit-config.yaml", text, hook);
  found.filled = found.filled || mentions(found.file, id);
  return found;
}

/// Whether the command of a configured hook runs this program: itself, in a script that it names,
/// or through a manager.
bool runs_us(const Repository& repository, HookName hook, std::string_view command) {
  if (command.find(call_words(hook)) != command.npos) return true;
  return std::ranges::any_of(split(command, ' '), [&](std::string_view word) {
    const std::filesystem::path program = std::filesystem::path(repository.root()) / word;
    std::error_code missing;
    return (is_regular_file(program, missing) && mentions(program, call_words(hook))) ||
           (program.filename() == "lefthook" && lefthook_slot(repository, hook).filled) ||
           (program.filename() == "pre-commit" && command.starts_with(word) &&
            pre_commit_slot(repository, hook).filled);
  });
}

}  // namespace

std::optional<std::string> configuring_file(const Repository& repository, HookName hook) {
  const std::string event(name_of(hook));
  for (const ConfiguredHook& other : configured_hooks(repository.config())) {
    if (std::ranges::count(other.events, event) == 0 || !runs_us(repository, hook, other.command))
      continue;
    // A git that cannot list such hooks does not run them.
    if (Process(repository.command({"hook", "list", event})).finish().status != 0) break;
    std::string_view file = other.origin;
    take_until(file, ':');
    return std::filesystem::path(repository.root()) / file;
  }
  return std::nullopt;
}

std::string_view name_of(HookName hook) {
  return hook == HookName::pre_commit ? "pre-commit" : "commit-msg";
}

std::optional<HookSlot> slot_for(const Repository& repository, HookName hook,
                                 const std::string& path) {
  // husky generates all of `.husky/_`, and from there runs the user's script one folder up.
  const std::string& folder = repository.hooks_dir();
  if (folder.ends_with("/.husky/_")) {
    return script_slot("husky", formatted("{}/{}", parent_of(folder), name_of(hook)), hook);
  }
  if (!stat_if_exists(path)) return std::nullopt;
  HookSlot script = script_slot("another script", path, hook);
  if (script.filled) return script;
  if (mentions(path, "call_lefthook")) return lefthook_slot(repository, hook);
  if (mentions(path, "hook-impl")) return pre_commit_slot(repository, hook);
  return script;
}

}  // namespace hashline
