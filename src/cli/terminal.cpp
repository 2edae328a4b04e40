#include "terminal.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "hashline/os/fd.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/strings.hpp"
#include "options.hpp"

namespace hashline::cli {

using namespace std::chrono_literals;

void Output::write(std::string_view text) {
  constexpr std::size_t kWorthWriting = std::size_t{32} * 1024;
  if (held_.size() + text.size() < kWorthWriting) {
    held_ += text;
    return;
  }
  deliver(std::exchange(held_, {}));
  deliver(text);
}

void Output::deliver(std::string_view text) {
  if (pager_) return pager_->send(text);
  delivered_ += text.size();
  if (write_all(kStandardOutput, text)) return;
  broken_ = errno == EPIPE;
  if (broken_) throw ReaderGone{};
  throw system_failure("write to", "standard output");
}

void Output::page(const Repository& repository) {
  if (!is_terminal(kStandardOutput)) return;
  const std::string pager(trim(repository.run({"var", "GIT_PAGER"})));
  if (pager.empty() || pager == "cat") return;
  // The user's own command line, run with git's defaults for the two common pagers.
  Command command{.arguments = {"sh", "-c", pager}, .shares_terminal = true};
  if (std::getenv("LESS") == nullptr) command.environment.emplace_back("LESS=FRX");
  if (std::getenv("LV") == nullptr) command.environment.emplace_back("LV=-c");
  pager_.emplace(command);
}

void Output::finish() {
  deliver(std::exchange(held_, {}));
  if (pager_) pager_->finish();
  pager_.reset();
}

std::optional<std::size_t> Output::cut_short_at() const {
  // Readers take this much at once, whatever they pass on.
  constexpr std::size_t kOneRead = 8192;
  const std::size_t left = delivered_ > kOneRead ? bytes_abandoned_in(kStandardOutput) : 0;
  if (left == 0 && !broken_) return std::nullopt;
  return delivered_ - std::min(delivered_, left);
}

void write_error(std::string_view text) {
  std::ignore = write_all(kStandardError, text);
}

Style style_for(int stream, const Config& config, const std::optional<std::string>& when) {
  if (when && when != "always" && when != "never" && when != "auto") {
    throw usage_error("'--color' takes always, never or auto");
  }
  const std::string choice = to_lower(
      when.value_or(config.get("color.diff").value_or(config.get("color.ui").value_or("auto"))));
  const char* term = std::getenv("TERM");
  const bool terminal = is_terminal(stream);
  const bool capable = terminal && term != nullptr && std::string_view(term) != "dumb" &&
                       std::getenv("NO_COLOR") == nullptr;
  const bool is_off =
      choice == "never" || choice == "false" || choice == "no" || choice == "off" || choice == "0";
  return {terminal, choice == "always" || (capable && !is_off)};
}

ProgressLine::ProgressLine(std::string title)
    : title_(std::move(title)),
      wanted_(is_terminal(kStandardError)),
      next_(std::chrono::steady_clock::now() + 500ms) {}

ProgressLine::~ProgressLine() {
  if (shown_) write_error("\r\x1b[K");
}

void ProgressLine::show(std::size_t done) {
  if (!wanted_ || std::chrono::steady_clock::now() < next_) return;
  next_ = std::chrono::steady_clock::now() + 100ms;
  shown_ = true;
  write_error(formatted("\r\x1b[K{}: {}", title_, done));
}

}  // namespace hashline::cli
