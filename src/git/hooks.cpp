#include "hashline/git/hooks.hpp"

#include <algorithm>

#include "hashline/os/files.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {

std::vector<ConfiguredHook> configured_hooks(const Config& config) {
  std::vector<ConfiguredHook> hooks;
  const std::vector<Config::Setting> settings = config.section("hook");
  for (const Config::Setting& setting : settings) {
    std::string_view name = setting.key;
    take_until(name, '.');
    if (!name.ends_with(".event")) continue;
    name = name.substr(0, name.rfind('.'));
    // A hook that is named again moves to the end.
    ConfiguredHook hook{.name = std::string(name)};
    if (const auto known = std::ranges::find(hooks, name, &ConfiguredHook::name);
        known != hooks.end()) {
      hook = std::move(*known);
      hooks.erase(known);
    }
    std::erase(hook.events, setting.value);
    hook.events.push_back(setting.value);
    if (setting.value.empty()) hook.events.clear();
    hooks.push_back(std::move(hook));
  }
  for (ConfiguredHook& hook : hooks) {
    for (const Config::Setting& setting : settings) {
      if (setting.key != formatted("hook.{}.command", hook.name)) continue;
      hook.command = setting.value;
      hook.origin = setting.origin;
    }
  }
  std::erase_if(hooks, [&](const ConfiguredHook& hook) {
    return hook.command.empty() ||
           !config.get_bool(formatted("hook.{}.enabled", hook.name)).value_or(true);
  });
  return hooks;
}

bool has_hook(const Repository& repository, const std::string& event) {
  return can_run(repository.hooks_dir() + '/' + event) ||
         std::ranges::any_of(configured_hooks(repository.config()),
                             [&](const ConfiguredHook& hook) {
                               return std::ranges::count(hook.events, event) > 0;
                             });
}

ConfigOverrides without_hooks(const Repository& repository) {
  ConfigOverrides overrides{{"core.hooksPath", "/dev/null"}};
  for (const ConfiguredHook& hook : configured_hooks(repository.config())) {
    overrides.emplace_back(formatted("hook.{}.enabled", hook.name), "false");
  }
  return overrides;
}

}  // namespace hashline
