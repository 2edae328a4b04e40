#include "managers.hpp"

#include <algorithm>
#include <array>

#include "hashline/store/files.hpp"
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

std::string call_for(HookName hook, std::string_view message_file) {
  return formatted(
      "git hashline hook {}{}", name_of(hook),
      hook == HookName::commit_msg && !message_file.empty() ? formatted(" {}", message_file) : "");
}

HookSlot slot(std::string owner, std::string file, std::string text, HookName hook) {
  const bool filled = mentions(file, formatted("hashline hook {}", name_of(hook)));
  return {std::move(owner), std::move(file), "merge this into the file", std::move(text), filled};
}

HookSlot script_slot(std::string owner, std::string file, HookName hook) {
  HookSlot found =
      slot(std::move(owner), std::move(file), call_for(hook, "\"$1\"") + " || exit\n", hook);
  found.how = "add this line, ahead of any 'exit' or 'exec'";
  return found;
}

HookSlot lefthook_slot(const Repository& repository, HookName hook) {
  const auto in_root = [&](const char* name) { return repository.root() + '/' + name; };
  const auto* found = std::ranges::find_if(
      kLefthookFiles, [&](const char* name) { return stat_if_exists(in_root(name)).has_value(); });
  const std::string file = in_root(found == kLefthookFiles.end() ? kLefthookFiles[0] : *found);
  const std::string call = call_for(hook, "{1}");
  const std::string text =
      file.ends_with(".toml")
          ? formatted("[{}.commands.hashline]\nrun = \"{}\"\n", name_of(hook), call)
      : file.ends_with(".json")
          ? formatted("\"{}\": {{\"commands\": {{\"hashline\": {{\"run\": \"{}\"}}}}}}\n",
                      name_of(hook), call)
          : formatted("{}:\n  commands:\n    hashline:\n      run: {}\n", name_of(hook), call);
  return slot("lefthook", file, text, hook);
}

HookSlot pre_commit_slot(const Repository& repository, HookName hook) {
  const bool verifies = hook == HookName::pre_commit;
  const std::string id = verifies ? "hashline-verify" : "hashline-trailers";
  const std::string text = formatted(
      "- repo: local\n  hooks:\n  - id: {0}\n    name: {0}\n    entry: {1}\n    language: system\n"
      "    always_run: true\n    stages: [{2}]\n{3}",
      id, call_for(hook, ""), verifies ? "commit" : "commit-msg",
      verifies ? "    pass_filenames: false\n" : "");
  HookSlot found = slot("pre-commit", repository.root() + "/.pre-commit-config.yaml", text, hook);
  found.filled = found.filled || mentions(found.file, id);
  return found;
}

}  // namespace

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
