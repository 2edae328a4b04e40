#include "hashline/git/config.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>

#include "hashline/text/error.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {

Config::Config(std::string_view listing) {
  while (!listing.empty()) {
    const std::string_view origin = take_until(listing, '\0');
    std::string_view entry = take_until(listing, '\0');
    const bool has_value = entry.find('\n') != entry.npos;
    const std::string_view key = take_until(entry, '\n');
    settings_.push_back(
        {std::string(origin), std::string(key), std::string(has_value ? entry : "true")});
  }
}

std::optional<std::string> Config::get(std::string_view key) const {
  const auto last = std::find_if(settings_.rbegin(), settings_.rend(),
                                 [key](const Setting& setting) { return setting.key == key; });
  return last == settings_.rend() ? std::nullopt : std::optional(last->value);
}

std::optional<bool> Config::get_bool(std::string_view key) const {
  const std::optional<std::string> value = get(key);
  if (!value) return std::nullopt;
  const std::string word = to_lower(*value);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off" || word.empty()) return false;
  if (const auto number = parse_number(word)) return *number != 0;
  throw Error(Code::fatal,
              formatted("bad boolean config value {} for '{}'", in_quotes(*value), key));
}

std::vector<Config::Setting> Config::section(std::string_view name) const {
  std::vector<Setting> found;
  std::ranges::copy_if(settings_, std::back_inserter(found), [name](const Setting& setting) {
    return std::string_view(setting.key).substr(0, setting.key.find('.')) == name;
  });
  return found;
}

std::string config_variable(const ConfigOverrides& overrides) {
  std::vector<std::string> settings;
  if (const char* given = std::getenv("GIT_CONFIG_PARAMETERS"); given != nullptr && *given != 0) {
    settings.emplace_back(given);
  }
  for (const auto& [key, value] : overrides) {
    settings.push_back(shell_quoted(key) + '=' + shell_quoted(value));
  }
  return "GIT_CONFIG_PARAMETERS=" + join(settings, " ");
}

std::string shell_quoted(std::string_view text) {
  std::string word = "'";
  for (const char byte : text) word += byte == '\'' ? R"('\'')" : std::string(1, byte);
  return word + '\'';
}

}  // namespace hashline
