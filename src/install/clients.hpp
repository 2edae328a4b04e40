#pragma once

#include <memory>
#include <string_view>

#include "entry.hpp"

namespace hashline {

/// The files in which a client looks for something, from the top of the worktree.
struct ConfigFiles {
  /// Separated by spaces, best first. One of these is used if it exists.
  std::string_view existing;
  /// Otherwise this one, which hides none that the client reads.
  std::string_view fresh;
};

/// How an agent's program is configured for one project.
struct Client {
  std::string_view name;
  std::string_view other_name;
  ConfigFiles settings;
  std::unique_ptr<ConfigEntry> (*server_entry)(const ServerDefinition&);
  ServerDefinition (*server)();
  ConfigFiles instructions;
  /// What the user must do before the client starts a project's server.
  std::string_view next_step;
};

/// Throws a usage error that lists the names.
const Client& client_named(std::string_view name);

}  // namespace hashline
