#include "hashline/store/transaction.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <set>
#include <tuple>

#include "hashline/os/files.hpp"
#include "hashline/os/platform.hpp"
#include "hashline/os/staged_file.hpp"
#include "hashline/store/journal.hpp"
#include "hashline/store/worktree.hpp"
#include "hashline/text/quote.hpp"
#include "intent.hpp"

namespace hashline {
namespace {

using Phase = Intent::Phase;

/// Carries out an intent, for the process that wrote it and for the one that finds it left over.
class Executor {
 public:
  Executor(const Repository& repository, const StateDir& state)
      : repository_(repository), state_(state), record_(repository, state) {}

  Fd commit(const Transaction& transaction) {
    plan(transaction);
    // A kill that left no intent behind, as with a read-only git directory, may have left these.
    remove_scratch_files();
    record_.advance(intent_, Phase::preparing);
    try {
      prepare(transaction);
      replace_all(transaction);
    } catch (const std::exception&) {
      roll_back();
      throw;
    }
    clean_up();
    return std::move(replaced_);
  }

  void recover() {
    std::optional<Intent> left = record_.load();
    if (!left) return;
    intent_ = *std::move(left);
    if (intent_.index) release_own_index_lock(*intent_.index);
    if (intent_.phase == Phase::done) return clean_up();
    const bool withdrawn = intent_.has_edit && !Journal(state_).reaches_past(intent_.journal_size);
    if (intent_.phase == Phase::preparing || withdrawn || !should_finish()) return roll_back();
    roll_forward();
    clean_up();
  }

 private:
  std::string shown(const Intent::File& file) const {
    return in_quotes(shown_path(repository_, {file.path.substr(repository_.root().size() + 1)}));
  }

  /// Out of the worktree where possible, so that a `git add` running beside us cannot see it.
  /// A default access list applies where a file is made, so with one it is made in its place.
  /// Under the lock, names need not be unique, but those without an intent must not pass for
  /// others.
  std::string scratch_stem(const std::string& folder) const {
    const bool hidden = state_.writable() && on_one_mount(state_.path(), folder) &&
                        access_lists_of(folder).inherited.empty() &&
                        access_lists_of(state_.path()).inherited.empty();
    return formatted("{}.hashline-{}-{}", hidden ? state_.path() : folder + '/',
                     state_.writable() ? "scratch" : "unrecorded", intent_.files.size());
  }

  void plan(const Transaction& transaction) {
    if (state_.writable()) intent_.journal_size = Journal(state_).prepare();
    const bool has_later_steps = transaction.files.size() > 1 || transaction.index;
    std::set<std::string> new_folders;
    for (const FileWrite& write : transaction.files) {
      const std::string path = absolute_path(repository_, write.path);
      std::string folder = parent_of(path);
      for (; !write.before && !stat_if_exists(folder); folder = parent_of(folder)) {
        new_folders.insert(folder);
      }
      const std::string stem = scratch_stem(folder);
      const bool needs_backup = write.before && (has_later_steps || !write.after);
      intent_.files.push_back(
          {path, write.after ? stem + ".new" : "", needs_backup ? stem + ".old" : ""});
    }
    intent_.new_folders.assign(new_folders.begin(), new_folders.end());
    intent_.index = transaction.index;
    intent_.has_edit = !transaction.records.empty();
    for (const Append& append : transaction.appends) {
      intent_.appended.emplace_back(append.path,
                                    stat_if_exists(append.path).value_or(FileInfo{}).size);
    }
  }

  void prepare(const Transaction& transaction) {
    for (const std::string& folder : intent_.new_folders) {
      if (!make_new_folder(folder, 0777) && errno != EEXIST) {
        throw system_failure("create", folder);
      }
    }
    // Syncing files together costs little more than syncing one, but each is held open until then.
    constexpr std::size_t kMostOpen = 64;
    std::vector<StagedFile> unsynced;
    const auto sync = [&unsynced] {
      for (const StagedFile& file : std::exchange(unsynced, {})) file.sync();
    };
    for (std::size_t index = 0; index < intent_.files.size(); ++index) {
      if (unsynced.size() == kMostOpen) sync();
      const FileWrite& write = transaction.files[index];
      Intent::File& file = intent_.files[index];
      if (write.before) file.before = write.before->id();
      if (!write.after) continue;
      const std::string like = write.before ? file.path
                               : write.like ? absolute_path(repository_, *write.like)
                                            : "";
      unsynced.emplace_back(file.staged, file.path, write.after->file_bytes(), like,
                            write.permissions, write.executable);
      if (!file.backup.empty()) link_or_copy(file.path, file.backup);
      file.after = write.after->id();
    }
    if (intent_.has_edit) Journal(state_).append(transaction.records);
    for (const Append& append : transaction.appends) state_.append(append.path, append.bytes);
    sync();
  }

  void replace_all(const Transaction& transaction) {
    // Taken first, so that a busy index stops the transaction before any file shows it.
    std::optional<IndexLock> lock;
    if (intent_.index && !lock.emplace(*intent_.index).index_is_unchanged()) throw IndexChanged();
    record_.advance(intent_, Phase::replacing);
    for (std::size_t index = 0; index < intent_.files.size(); ++index) {
      const Intent::File& file = intent_.files[index];
      const VersionPtr& before = transaction.files[index].before;
      if (before && file.backup.empty()) {
        replaced_ = hold_file(file.path);
      }
      if (!before) {
        replace(file);
      } else if (!file_holds(file.path, before->file_bytes()) ||
                 !replace_unchanged(file, before->file_bytes())) {
        throw Error(Code::stale,
                    formatted("{} changed while the edit was being written", shown(file)),
                    "read it again");
      }
    }
    if (lock) lock->replace_index();
  }

  /// An editor may save between a comparison and a rename. So the file that was taken away is
  /// compared once more, and put back if it has changed.
  bool replace_unchanged(const Intent::File& file, std::string_view before) const {
    if (!file.after) {
      replace(file);
      if (file_holds(file.backup, before)) return true;
      std::ignore = rename_without_replacing(file.backup, file.path);
      return false;
    }
    // Recovery tells the two files apart by their content.
    if (file.before == file.after || !exchange_files(file.staged, file.path)) {
      replace(file);
      return true;
    }
    if (file_holds(file.staged, before)) {
      remove_file(file.staged);
      return true;
    }
    if (!exchange_files(file.staged, file.path)) throw system_failure("restore", file.path);
    return false;
  }

  void replace(const Intent::File& file) const {
    if (!file.after) {
      if (!rename_file(file.path, file.backup)) {
        throw system_failure("remove", file.path);
      }
    } else if (file.before) {
      if (!rename_file(file.staged, file.path)) {
        throw system_failure("replace", file.path);
      }
    } else if (!rename_without_replacing(file.staged, file.path)) {
      if (errno != EEXIST) throw system_failure("create", file.path);
      throw Error(Code::exists,
                  formatted("{} appeared while the edit was being written", shown(file)));
    }
  }

  bool holds(const std::string& path, const std::optional<ObjectId>& id) const {
    const std::optional<FileInfo> status = stat_if_exists(path);
    if (!status || !id) return !status && !id;
    const auto bytes = status->is_file() ? read_if_readable(path) : std::nullopt;
    return bytes && ObjectId::of_blob(*bytes, repository_.format()) == id;
  }

  /// Told by the scratch files, which nobody else touches.
  bool was_replaced(const Intent::File& file) const {
    return file.after ? !holds(file.staged, file.after) : stat_if_exists(file.backup).has_value();
  }

  /// Nobody was told that the edit succeeded, so a part of it goes back, unless someone has built
  /// on that part. A file that was put back to its old content says that nobody wants the rest.
  bool should_finish() const {
    const auto is_done = [this](const Intent::File& file) { return was_replaced(file); };
    if (std::ranges::all_of(intent_.files, is_done)) return true;
    bool built_on = false;
    for (const Intent::File& file : intent_.files) {
      if (!was_replaced(file) || holds(file.path, file.after)) continue;
      if (holds(file.path, file.before)) return false;
      built_on = true;
    }
    return built_on;
  }

  /// Leaves out a file, or the index, that someone else has changed.
  void roll_forward() const {
    for (const Intent::File& file : intent_.files) {
      if (was_replaced(file) || !holds(file.path, file.before)) continue;
      make_folders(parent_of(file.path));
      replace(file);
    }
    if (!intent_.index || !stat_if_exists(intent_.index->copy)) return;
    if (const IndexLock lock(*intent_.index); lock.index_is_unchanged()) lock.replace_index();
  }

  void restore(const Intent::File& file) const {
    if (!was_replaced(file) || !holds(file.path, file.after)) return;
    // `git clean` takes a folder that a removal left empty.
    if (!file.after) make_folders(parent_of(file.path));
    const bool restored =
        file.before ? rename_file(file.backup, file.path) : remove_file(file.path);
    if (!restored && errno != ENOENT) throw system_failure("restore", file.path);
  }

  void roll_back() {
    // First, since this is what tells a later recovery the direction, and it takes no room.
    if (state_.writable()) Journal(state_).truncate(intent_.journal_size);
    for (const auto& [path, size] : intent_.appended) {
      const bool restored = size == 0 ? remove_file(path) : truncate_file(path, size);
      if (!restored && errno != ENOENT) throw system_failure("restore", path);
    }
    // Backwards, so that a moved file is in one of its places at all times.
    for (auto file = intent_.files.rbegin();
         intent_.phase == Phase::replacing && file != intent_.files.rend(); ++file) {
      restore(*file);
    }
    remove_scratch();
    for (auto folder = intent_.new_folders.rbegin(); folder != intent_.new_folders.rend();
         ++folder) {
      remove_empty_folder(*folder);
    }
    record_.clear(intent_);
  }

  void clean_up() {
    try {
      record_.advance(intent_, Phase::done);
    } catch (const Error&) {
      // A full disk must not turn a finished transaction into a failure.
      record_.clear(intent_);
    }
    remove_scratch();
    // As `git rm` does, but not the user's current folder, nor one that undo could not bring back.
    for (const Intent::File& file : intent_.files) {
      std::string folder = parent_of(file.path);
      while (!file.after && folder.size() > repository_.root().size() &&
             folder != repository_.start() && !has_own_permissions(folder) &&
             (remove_empty_folder(folder) || errno == ENOENT)) {
        folder = parent_of(folder);
      }
    }
    record_.clear(intent_);
  }

  void remove_scratch_files() const {
    for (const Intent::File& file : intent_.files) {
      if (!file.staged.empty()) remove_file(file.staged);
      if (!file.backup.empty()) remove_file(file.backup);
    }
  }

  void remove_scratch() const {
    remove_scratch_files();
    if (intent_.index) remove_file(intent_.index->copy);
  }

  const Repository& repository_;
  const StateDir& state_;
  IntentFile record_;
  Intent intent_;
  Fd replaced_;
};

}  // namespace

Fd commit_transaction(const Repository& repository, const StateDir& state,
                      const Transaction& transaction) {
  return Executor(repository, state).commit(transaction);
}

void recover_transaction(const Repository& repository, const StateDir& state) {
  Executor(repository, state).recover();
}

}  // namespace hashline
