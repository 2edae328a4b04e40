#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "hashline/workspace/settings.hpp"

// The Model Context Protocol server. docs/mcp.md describes what it serves.

namespace hashline {
class Workspace;
}

namespace hashline::mcp {

/// In bytes.
inline constexpr std::size_t kSmallestPageSize = 8'000;

struct ServerOptions {
  /// The folder that paths are relative to. Empty for the current one, and then git's environment
  /// variables count too.
  std::string directory;
  /// The settings for a worktree with this configuration.
  std::function<Settings(const Config&)> settings = Settings::from;
  /// By default, what the client passes on to its model.
  std::optional<std::size_t> page_size;
  /// By default, `GIT_HASHLINE_AGENT` or the client's name.
  std::optional<std::string> agent;
};

/// The client, as far as the server turns to it while it handles a message.
class Client {
 public:
  virtual ~Client() = default;

  /// Whether it has since cancelled the request whose ID is this JSON text.
  virtual bool has_cancelled(const std::string& id) = 0;
  /// Sends a request without parameters, and waits for the line that answers it. Empty for none.
  virtual std::string ask(std::string_view method) = 0;
};

struct Session;

class Server {
 public:
  explicit Server(ServerOptions options);
  ~Server();

  /// The reply to one line of input: one line of JSON with its newline, or nothing for a
  /// notification or a cancelled call. No input makes it throw.
  std::string handle(std::string_view line, Client* client = nullptr);

  /// Does what could wait until the reply was sent.
  void tidy_up();

  /// Whether `work_ahead` would make a later call faster. It takes about one parse.
  bool can_work_ahead() const;
  void work_ahead();

  /// That of the start folder. Throws why there is none.
  Workspace& workspace();

 private:
  std::unique_ptr<Session> session_;
};

/// Answers each line of `input` on `output` until one of them is closed.
void serve(Server& server, int input, int output);

}  // namespace hashline::mcp
