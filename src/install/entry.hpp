#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hashline/text/error.hpp"

namespace hashline {

inline constexpr std::string_view kServerName = "hashline";

/// This program's part of a file that belongs to the user. The texts have no BOM. Each function
/// throws `unsafe_to_edit` for a text that it does not fully understand.
class ConfigEntry {
 public:
  enum class Standing {
    absent,
    exact,
    /// Another version of this program wrote it.
    outdated,
    /// The user has changed it.
    altered,
    /// Something else has its name.
    foreign,
  };

  virtual ~ConfigEntry() = default;

  virtual Standing standing_in(std::string_view text) const = 0;
  /// For a text where it is absent or outdated. No other byte changes.
  virtual std::string added_to(std::string_view text) const = 0;
  /// For a text where it is exact or outdated. What that leaves empty goes too.
  virtual std::string removed_from(std::string_view text) const = 0;
};

/// How a client's settings define the server.
struct ServerDefinition {
  /// The top-level key that lists the servers.
  std::string_view servers_key;
  std::string current;
  /// What earlier releases wrote.
  std::vector<std::string> earlier;
};

/// The member `hashline`, whose value is defined in JSON. The file may have comments and trailing
/// commas.
std::unique_ptr<ConfigEntry> json_server_entry(const ServerDefinition& server);
/// The table `[SERVERS_KEY.hashline]`, which is defined by its lines.
std::unique_ptr<ConfigEntry> toml_server_entry(const ServerDefinition& server);
/// Markdown between two comments that mark it.
std::unique_ptr<ConfigEntry> instructions_entry(std::string_view instructions);

inline Error unsafe_to_edit(const std::string& reason) {
  return {Code::bad_request, reason};
}

/// The line end of the first line.
inline std::string_view line_end_of(std::string_view text) {
  return text.substr(0, text.find('\n')).ends_with('\r') ? "\r\n" : "\n";
}

/// The standing of a server's definition that is not the one this program writes.
inline ConfigEntry::Standing standing_of_other(std::string_view definition) {
  for (const std::string_view word :
       {"\"hashline\"", "'hashline'", "git-hashline", "git hashline"}) {
    if (definition.find(word) != definition.npos) return ConfigEntry::Standing::altered;
  }
  return ConfigEntry::Standing::foreign;
}

}  // namespace hashline
