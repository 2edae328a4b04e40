#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "hashline/ops/workspace.hpp"

// The Model Context Protocol server. docs/mcp.md describes what it serves.

namespace hashline::mcp {

/// In bytes. A token is at least one, so a page is within Claude Code's 25,000 tokens.
inline constexpr std::size_t kDefaultPageSize = 24'000;
inline constexpr std::size_t kSmallestPageSize = 8'000;

class Server {
 public:
  /// Gives the workspace, or throws why there is none. It is tried at each call until it succeeds.
  using Opener = std::function<std::unique_ptr<Workspace>()>;

  /// Without a `page_size`, pages fit what the client passes on to its model.
  explicit Server(Opener open, std::optional<std::size_t> page_size = {})
      : open_(std::move(open)), page_size_(page_size) {}

  std::string client_name;

  /// The reply to one line of input: one line of JSON with its newline, or nothing for a
  /// notification. No input makes it throw.
  std::string handle(std::string_view line);

  /// Does what could wait until the reply was sent.
  void tidy_up();

  /// Whether `work_ahead` would make a later call faster. It takes about one parse.
  bool can_work_ahead() const;
  void work_ahead();

  /// Throws what the opener throws.
  Workspace& workspace();

 private:
  Opener open_;
  std::optional<std::size_t> page_size_;
  std::unique_ptr<Workspace> workspace_;
};

/// Answers each line of `input` on `output` until one of them is closed.
void serve(Server& server, int input, int output);

}  // namespace hashline::mcp
