#include "hashline/edit/write_edit.hpp"

#include <cerrno>

#include "answer.hpp"
#include "hashline/history/retention.hpp"
#include "hashline/os/files.hpp"
#include "hashline/store/transaction.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/page.hpp"
#include "stage_plan.hpp"

namespace hashline {
namespace {

/// A file is replaced by a rename, which would pass over its permissions and its other names.
void check_replaceable(const Repository& repository, const PlannedFile& file, Writer writer) {
  if (!file.from || file.forced) return;
  const std::string path = absolute_path(repository, file.from->path);
  const std::optional<FileInfo> status = stat_if_exists(path);
  if (!status) return;
  const bool by_agent = writer == Writer::agent;
  if (file.to && status->links > 1) {
    const Error error(Code::hard_link,
                      formatted("the file has {}, which would keep the old content",
                                counted(status->links - 1, "other hard link")),
                      by_agent ? "force the edit to give this path a copy of its own"
                               : "give this path a copy of its own first");
    throw Refusal({{error, file.from->shown}}, {});
  }
  const bool read_only = (status->permissions & 0222) == 0 || (!can_write(path) && errno == EACCES);
  if (by_agent && read_only && (!file.to || !file.splices.empty())) {
    const Error error(Code::read_only, "the file is read-only",
                      "it may be generated or locked; force the edit if it should change");
    throw Refusal({{error, file.from->shown}}, {});
  }
}

void add_writes(const PlannedFile& file, std::vector<FileWrite>& writes) {
  const bool stays = file.from && file.to && !file.is_move();
  if (file.to) {
    writes.push_back({file.to->path, stays ? file.before : nullptr, file.after, path_of(file.from),
                      file.permissions.value_or(file.executable ? 0777 : 0666),
                      file.changes_mode ? std::optional(file.executable) : std::nullopt});
  }
  if (file.from && !stays) writes.push_back({file.from->path, file.before, nullptr});
}

void write(LockedWorktree& locked, Place place, const NewEdit& edit, Transaction transaction) {
  for (const PlannedFile* file : edit.files()) {
    if (place == Place::worktree) add_writes(*file, transaction.files);
  }
  Workspace& workspace = locked.workspace();
  workspace.hold_replaced(commit_transaction(locked.repository(), workspace.state(), transaction));
}

/// Returns the edit's ID, unless it is only checked.
std::optional<EditId> record_and_write(LockedWorktree& locked, const WriteOptions& write_options,
                                       NewEdit& edit, CommitResult& commit_result,
                                       std::optional<Committer>& committer) {
  const std::optional<Undoing>& undoing = write_options.undoing;
  StagePlan stage_plan(locked, write_options, commit_result);
  std::vector<Transition> made = edit.transitions();
  if (stage_plan.is_wanted()) {
    stage_plan.check_paths(paths_in(made));
  } else if (write_options.only_check) {
    return std::nullopt;
  } else if (!locked.workspace().state().writable()) {
    write(locked, write_options.place, edit, {});
    return std::nullopt;
  }
  Recording recording(locked, undoing ? undoing->history : nullptr, made,
                      stage_plan.is_wanted() ? Recording::Depth::views : Recording::Depth::steps);
  if (write_options.place == Place::index) stage_plan.store_in_index(edit, made);
  const EditRecord record = edit.take_record(recording);
  undoing ? recording.add(record, made, *undoing) : recording.add(record, made);
  if (stage_plan.is_wanted()) {
    stage_plan.plan(recording.history(),
                    undoing && undoing->redone ? undoing->redone->id : record.id, committer);
  }
  if (write_options.only_check) return std::nullopt;

  Transaction transaction{.index = stage_plan.index_swap(),
                          .records = locked.workspace().journal().frame(record)};
  recording.add_to(transaction);
  write(locked, write_options.place, edit, std::move(transaction));
  recording.note_written();
  return record.id;
}

void remember(LockedWorktree& locked, const WriteOptions& write_options,
              std::vector<PlannedFile>& planned, const std::vector<FileAnswer>& answers) {
  for (std::size_t index = 0; index < planned.size(); ++index) {
    PlannedFile& file = planned[index];
    note_written(locked, file, answers[index].excerpt, write_options.writer);
    if (write_options.place == Place::worktree && file.to && file.changes_something()) {
      locked.workspace().cache().put({file.to->path, file.after});
    }
  }
  locked.seen_store().save();
}

EditResult write_locked(LockedWorktree& locked, const WriteOptions& write_options,
                        std::vector<PlannedFile> planned, std::optional<Committer>& committer) {
  EditResult result{.only_checked = write_options.only_check};
  NewEdit edit(locked, write_options, planned);
  for (const PlannedFile* file : edit.files()) {
    if (write_options.place == Place::worktree)
      check_replaceable(locked.repository(), *file, write_options.writer);
  }
  locked.workspace().state().check_access();
  if (!edit.files().empty()) {
    result.edit = record_and_write(locked, write_options, edit, result.commit_result, committer);
    result.unrecorded = !result.edit && !write_options.only_check;
    if (write_options.undoing) result.undone = write_options.undoing->edits;
    if (write_options.undoing && write_options.only_check) result.changes = edit.transitions();
  }
  for (const PlannedFile& file : planned) {
    result.files.push_back(answer_for(file, write_options.only_check));
  }
  fit_answers(result.files, locked.workspace().settings().page_size);
  if (!write_options.only_check) remember(locked, write_options, planned, result.files);
  if (committer) committer->detach(locked);
  return result;
}

}  // namespace

EditResult write_edit(Workspace& workspace, const WriteOptions& write_options,
                      const Planner& plan) {
  const std::optional<Lock> commit_lock = write_options.commit && !write_options.only_check
                                              ? std::optional(lock_for_commit(workspace))
                                              : std::nullopt;
  std::optional<Committer> committer;
  EditResult result;
  retry_on_index_change([&] {
    committer.reset();
    LockedWorktree locked(workspace);
    WriteOptions adjusted = write_options;
    std::vector<PlannedFile> planned = plan(locked, adjusted);
    result = write_locked(locked, adjusted, std::move(planned), committer);
  });
  if (committer) committer->run(workspace, result.commit_result);
  if (result.edit) prune_history_if_due(workspace);
  return result;
}

}  // namespace hashline
