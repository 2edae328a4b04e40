#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "hashline/git/repository.hpp"
#include "hashline/render/output.hpp"

namespace hashline::cli {

/// Thrown when nobody reads standard output any more.
struct ReaderGone {};

/// Standard output, through a pager where one was started.
class Output {
 public:
  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  void write(std::string_view text);
  Sink sink() {
    return [this](std::string_view text) { write(text); };
  }
  /// Starts the pager that git would, if standard output is a terminal.
  void page(const Repository& repository);
  /// Writes what is held back, and waits for the pager.
  void finish();
  /// Where a reader such as `head` has left the end of a long output in the pipe: how many bytes
  /// it took. This waits a moment for the reader to go on or leave.
  std::optional<std::size_t> cut_short_at() const;

 private:
  void deliver(std::string_view text);

  std::string held_;
  std::size_t delivered_ = 0;
  bool broken_ = false;
  std::optional<Process> pager_;
};

void write_error(std::string_view text);

/// How to dress text for a stream. `when` is `always`, `never` or `auto`; git config has the
/// default.
Style style_for(int stream, const Config& config, const std::optional<std::string>& when = {});

/// A counter on standard error that appears once a run has lasted, and only on a terminal.
class ProgressLine {
 public:
  explicit ProgressLine(std::string title);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(std::size_t done);

 private:
  std::string title_;
  bool wanted_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace hashline::cli
