#include <array>
#include <cerrno>
#include <chrono>
#include <deque>
#include <optional>
#include <set>
#include <utility>

#include "hashline/mcp/server.hpp"
#include "hashline/os/fd.hpp"
#include "hashline/text/error.hpp"
#include "hashline/text/limits.hpp"
#include "rpc.hpp"

namespace hashline::mcp {
namespace {

/// One line of input, as it arrives. Past the limit on its size it is only skimmed.
struct Line {
  std::string text;
  std::optional<Skim> oversized;
  /// The IDs of the requests that it cancels, as JSON.
  std::vector<std::string> cancels;

  void add(std::string_view piece) {
    if (!oversized && text.size() + piece.size() > kMaxRequestSize) {
      oversized.emplace().feed(std::exchange(text, {}));
    }
    if (oversized) return oversized->feed(piece);
    text += piece;
  }

  /// The message, if it is a small one that holds `word`. All others wait unparsed for their turn.
  Json glance(std::string_view word) const {
    if (text.size() > kMiB || text.find(word) == text.npos) return {};
    Skim skim;
    skim.feed(text);
    return skim.too_deep() ? Json() : Json::parse(text, nullptr, false);
  }

  std::size_t cost() const { return sizeof(Line) + text.size(); }
};

/// False when the client has gone.
bool send(int output, std::string_view reply) {
  if (write_all(output, reply)) return true;
  if (errno == EPIPE || errno == ECONNRESET) return false;
  throw system_failure("write to", "standard output");
}

/// Empty at the end of the input.
std::string_view receive(int input, std::span<char> buffer) {
  const std::ptrdiff_t got = read_some(input, buffer);
  if (got >= 0) return {buffer.data(), static_cast<std::size_t>(got)};
  if (errno == ECONNRESET) return {};
  throw system_failure("read", "standard input");
}

/// The lines that wait for their turn. It reads ahead, since a cancellation comes behind its call.
class Connection : public Client {
 public:
  Connection(int input, int output) : input_(input), output_(output) {}

  /// Whether there is anything to read within that time.
  bool has_input(int milliseconds) const {
    return !waiting_.empty() || hashline::has_input(input_, milliseconds);
  }

  /// Nothing at the end of the input.
  std::optional<Line> next() {
    while (waiting_.empty() && !ended_) read_more();
    if (waiting_.empty()) return std::nullopt;
    return take(waiting_.begin());
  }

  bool has_cancelled(const std::string& id) override {
    while (read_ahead(0)) {
    }
    return cancelled_.contains(id);
  }

  std::string ask(std::string_view method) override {
    using std::chrono::steady_clock;
    const auto deadline = steady_clock::now() + std::chrono::seconds(10);
    const std::string id = formatted("git-hashline-{}", ++questions_);
    if (!send(output_, Json{{"jsonrpc", "2.0"}, {"id", id}, {"method", method}}.dump() + '\n'))
      return {};
    for (std::size_t index = 0; true; ++index) {
      while (index == waiting_.size()) {
        const auto left =
            std::chrono::ceil<std::chrono::milliseconds>(deadline - steady_clock::now());
        if (left.count() <= 0 || !read_ahead(static_cast<int>(left.count()))) return {};
      }
      const Json message = waiting_[index].glance(id);
      if (id_of(message) == id && !message.contains("method")) {
        return take(waiting_.begin() + static_cast<std::ptrdiff_t>(index)).text;
      }
    }
  }

 private:
  /// False when nothing comes in that time, or too much is waiting already.
  bool read_ahead(int milliseconds) {
    if (ended_ || held_ > kMaxRequestSize || !hashline::has_input(input_, milliseconds))
      return false;
    read_more();
    return true;
  }

  void read_more() {
    std::string_view received = receive(input_, buffer_);
    ended_ = received.empty();
    for (std::size_t end = 0; (end = received.find('\n')) != received.npos;) {
      arriving_.add(received.substr(0, end));
      received.remove_prefix(end + 1);
      end_line();
    }
    arriving_.add(received);
    if (ended_) end_line();
  }

  void end_line() {
    Line& line = waiting_.emplace_back(std::exchange(arriving_, {}));
    held_ += line.cost();
    Json messages = line.glance("cancelled");
    if (!messages.is_array()) messages = Json::array({std::move(messages)});
    for (const Json& message : messages) {
      if (member(message, "method") != "notifications/cancelled") continue;
      line.cancels.push_back(member(member(message, "params"), "requestId").dump());
      cancelled_.insert(line.cancels.back());
    }
  }

  Line take(const std::deque<Line>::iterator& place) {
    Line line = std::move(*place);
    waiting_.erase(place);
    held_ -= line.cost();
    for (const std::string& id : line.cancels) cancelled_.erase(cancelled_.find(id));
    return line;
  }

  int input_;
  int output_;
  std::array<char, 65536> buffer_{};
  bool ended_ = false;
  Line arriving_;
  std::deque<Line> waiting_;
  std::size_t held_ = 0;
  /// By the lines that are waiting.
  std::multiset<std::string> cancelled_;
  std::size_t questions_ = 0;
};

}  // namespace

void serve(Server& server, int input, int output) {
  // Calls that a model makes together come closer than this, and its next turn much later.
  constexpr int kQuietMilliseconds = 100;
  Connection connection(input, output);
  while (const std::optional<Line> line = connection.next()) {
    const std::string reply = line->oversized ? unreadable_reply(*line->oversized) + '\n'
                                              : server.handle(line->text, &connection);
    if (!send(output, reply)) return;
    server.tidy_up();
    for (int wait = kQuietMilliseconds; server.can_work_ahead() && !connection.has_input(wait);
         wait = 0) {
      server.work_ahead();
    }
  }
}

}  // namespace hashline::mcp
