#include <poll.h>

#include <array>
#include <cerrno>
#include <optional>
#include <utility>

#include "hashline/mcp/server.hpp"
#include "hashline/text/limits.hpp"
#include "rpc.hpp"

namespace hashline::mcp {
namespace {

/// One line of input, as it arrives. Past the limit on its size it is only skimmed.
class Incoming {
 public:
  void add(std::string_view piece) {
    if (!oversized_ && line_.size() + piece.size() > kMaxRequestSize) {
      oversized_.emplace().feed(std::exchange(line_, {}));
    }
    if (oversized_) return oversized_->feed(piece);
    line_ += piece;
  }

  std::string reply_from(Server& server) const {
    return oversized_ ? unreadable_reply(*oversized_) + '\n' : server.handle(line_);
  }

 private:
  std::string line_;
  std::optional<Skim> oversized_;
};

/// False when the client has gone.
bool send(int output, std::string_view reply) {
  if (write_all(output, reply)) return true;
  if (errno == EPIPE || errno == ECONNRESET) return false;
  throw system_failure("write to", "standard output");
}

/// Empty at the end of the input.
std::string_view receive(int input, std::span<char> buffer) {
  const ssize_t got = read_some(input, buffer);
  if (got >= 0) return {buffer.data(), static_cast<std::size_t>(got)};
  if (errno == ECONNRESET) return {};
  throw system_failure("read", "standard input");
}

}  // namespace

void serve(Server& server, int input, int output) {
  // Calls that a model makes together come closer than this, and its next turn much later.
  constexpr int kQuietMilliseconds = 100;
  std::array<char, 65536> buffer{};
  Incoming incoming;
  while (true) {
    for (int wait = kQuietMilliseconds; server.can_work_ahead() && !is_ready(input, POLLIN, wait);
         wait = 0) {
      server.work_ahead();
    }
    std::string_view received = receive(input, buffer);
    if (received.empty()) break;
    for (std::size_t end = 0; (end = received.find('\n')) != received.npos;) {
      incoming.add(received.substr(0, end));
      received.remove_prefix(end + 1);
      if (!send(output, std::exchange(incoming, {}).reply_from(server))) return;
      server.tidy_up();
    }
    incoming.add(received);
  }
  send(output, incoming.reply_from(server));
}

}  // namespace hashline::mcp
