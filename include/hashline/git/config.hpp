#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hashline {

/// git's configuration, from all its files and `git -c`.
class Config {
 public:
  struct Setting {
    std::string origin;
    std::string key;
    std::string value;
  };

  /// From the output of `git config --list -z --show-origin`.
  explicit Config(std::string_view listing = {});

  /// The last value of `key`, which is in lower case. A key without a value is "true".
  std::optional<std::string> get(std::string_view key) const;
  /// Throws a fatal error for a value that git would not take for a boolean.
  std::optional<bool> get_bool(std::string_view key) const;
  /// In the order in which they are set.
  std::vector<Setting> section(std::string_view name) const;
  bool has_section(std::string_view name) const { return !section(name).empty(); }

 private:
  std::vector<Setting> settings_;
};

/// Keys and values that go before all other configuration, as those of `git -c` do.
using ConfigOverrides = std::vector<std::pair<std::string, std::string>>;

/// The environment variable in which git hands such settings down: those that this process was
/// given, and then `overrides`.
std::string config_variable(const ConfigOverrides& overrides);

/// `text` as one word for the shell, and for that variable.
std::string shell_quoted(std::string_view text);

}  // namespace hashline
