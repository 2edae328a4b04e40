#include "budget.hpp"

#include <chrono>
#include <cstdlib>
#include <mutex>

#include "scanner_guard.hpp"

namespace hashline::syntax {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kMaxTextSize = std::size_t{8} << 20;
constexpr std::size_t kMaxAllocated = std::size_t{1} << 30;
constexpr std::chrono::seconds kMaxDuration{5};

/// What tree-sitter has asked for during this thread's current parse, freed or not.
thread_local std::size_t allocated = 0;

void* counted(void* memory, std::size_t size) {
  // Tree-sitter never checks for null; its own allocator aborts too.
  if (memory == nullptr && size > 0) std::abort();
  allocated += size;
  return memory;
}

void count_allocations() {
  ts_set_allocator(
      [](std::size_t size) { return counted(std::malloc(size), size); },
      [](std::size_t count, std::size_t size) {
        return counted(std::calloc(count, size), count * size);
      },
      [](void* memory, std::size_t size) { return counted(std::realloc(memory, size), size); },
      nullptr);
}

const char* read_text(void* payload, std::uint32_t offset, TSPoint /*point*/, std::uint32_t* size) {
  const std::string_view text = *static_cast<const std::string_view*>(payload);
  const std::string_view rest = offset < text.size()    ? text.substr(offset)
                                : offset == text.size() ? "\n"
                                                        : "";
  *size = static_cast<std::uint32_t>(rest.size());
  return rest.data();
}

struct Attempt {
  ScannerGuard guard;
  Clock::time_point deadline = Clock::now() + kMaxDuration;
};

bool should_stop(TSParseState* state) {
  const Attempt& attempt = *static_cast<const Attempt*>(state->payload);
  return allocated > kMaxAllocated || attempt.guard.overflowed() || Clock::now() > attempt.deadline;
}

}  // namespace

bool is_small_enough(const Language& language, const Lines& lines) {
  return lines.bytes().size() <= kMaxTextSize && lines.size() <= language.max_lines;
}

std::shared_ptr<TSTree> parse_within_budget(const Language& language, const Lines& lines,
                                            const TSTree* edited) {
  std::string_view text = lines.bytes();
  static std::once_flag counting;
  std::call_once(counting, count_allocations);
  allocated = 0;

  const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(),
                                                                      ts_parser_delete);
  Attempt attempt{ScannerGuard(language.grammar())};
  if (!ts_parser_set_language(parser.get(), attempt.guard.grammar())) return nullptr;
  TSTree* const tree = ts_parser_parse_with_options(
      parser.get(), edited, {.payload = &text, .read = read_text, .encoding = TSInputEncodingUTF8},
      {.payload = &attempt, .progress_callback = should_stop});
  if (tree == nullptr) return nullptr;
  const std::shared_ptr<TSTree> owned(tree, ts_tree_delete);
  return attempt.guard.overflowed() ? nullptr : owned;
}

}  // namespace hashline::syntax
