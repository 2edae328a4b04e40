#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hashline {

/// git's configuration, from all its files and `git -c`.
class Config {
 public:
  /// From the output of `git config --list -z --show-origin`.
  explicit Config(std::string_view listing = {});

  /// The last value of `key`, which is in lower case. A key without a value is "true".
  std::optional<std::string> get(std::string_view key) const;
  /// Throws a fatal error for a value that git would not take for a boolean.
  std::optional<bool> get_bool(std::string_view key) const;
  bool has_section(std::string_view section) const;
  bool empty() const { return settings_.empty(); }
  /// The part that stands in one file, by the name that git gives it.
  Config from_file(std::string_view name) const;

 private:
  struct Setting {
    std::string origin;
    std::string key;
    std::string value;
  };

  std::vector<Setting> settings_;
};

}  // namespace hashline
