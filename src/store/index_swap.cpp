#include "hashline/store/index_swap.hpp"

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <functional>
#include <thread>

#include "hashline/os/files.hpp"
#include "hashline/os/platform.hpp"
#include "hashline/os/self.hpp"
#include "hashline/text/quote.hpp"

namespace hashline {
namespace {

constexpr std::string_view kOwnLock = "locked by git hashline\n";

/// Editors run `git status` all the time, and each run holds the lock briefly.
void retry_while_locked(const std::string& lock, const std::function<bool()>& attempt) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 1s;
  while (!attempt()) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw Error(Code::busy, formatted("the index is locked: {} exists", in_quotes(lock)),
                  "wait for the other git command, or remove the file if none is running");
    }
    std::this_thread::sleep_for(2ms);
  }
}

std::string lock_of(const std::string& index) {
  return index + ".lock";
}

/// Where a file is made whole before it is renamed to the index or its lock.
std::string draft_of(const std::string& index) {
  return index + ".hashline";
}

}  // namespace

IndexCopy::IndexCopy(const StateDir& state, std::string_view purpose, const std::string& original) {
  const std::string folder = state.folder(purpose) + '/';
  for (const std::string& left_over : names_in(folder)) remove_file(folder + left_over);
  // A git that outlived a killed command may still write to that command's copy.
  path_ = formatted("{}index-{}", folder, own_process_id());
  // git never changes an index in place, so a link is as good as a copy.
  if (stat_if_exists(original)) link_or_copy(original, path_);
}

IndexCopy::~IndexCopy() {
  remove_file(path_);
}

void wait_for_index(const std::string& index) {
  const std::string lock = lock_of(index);
  retry_while_locked(lock, [&] { return !stat_if_exists(lock); });
}

IndexLock::IndexLock(const IndexSwap& swap) : swap_(swap) {
  // The lock appears with its content, so that it can always be told from git's own.
  const std::string draft = draft_of(swap.index);
  const std::string lock = lock_of(swap.index);
  try {
    write_private_file(draft, kOwnLock);
    set_permissions(draft, 0644);  // In a shared repository, another user may have to recognise it.
    retry_while_locked(lock, [&] {
      const bool locked = rename_without_replacing(draft, lock);
      if (!locked && errno != EEXIST) throw system_failure("create", lock);
      return locked;
    });
  } catch (const Error&) {
    release_own_index_lock(swap);
    throw;
  }
}

IndexLock::~IndexLock() {
  release_own_index_lock(swap_);
}

bool IndexLock::index_is_unchanged() const {
  return stamp_of(swap_.index) == swap_.stamp;
}

void IndexLock::replace_index() const {
  if (rename_file(swap_.copy, swap_.index)) return;

  // GIT_INDEX_FILE may be on another file system.
  if (errno != EXDEV) throw system_failure("replace", swap_.index);
  const std::string draft = draft_of(swap_.index);
  link_or_copy(swap_.copy, draft);
  if (!rename_file(draft, swap_.index)) {
    throw system_failure("replace", swap_.index);
  }
}

void release_own_index_lock(const IndexSwap& swap) {
  remove_file(draft_of(swap.index));
  const std::string lock = lock_of(swap.index);
  if (file_holds(lock, kOwnLock)) remove_file(lock);
}

}  // namespace hashline
