#include "hashline/edit/write_edit.hpp"

#include <cerrno>

#include "answer.hpp"
#include "hashline/store/files.hpp"
#include "hashline/store/transaction.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/page.hpp"
#include "stage_plan.hpp"

namespace hashline {
namespace {

/// Where a new chain of edits starts, its versions can be rebuilt only from the first.
void keep_start_of_chain(Turn& turn, const PlannedFile& file) {
  if (!file.from || turn.memory().of(file.from->path).last_wrote(file.before->id())) return;
  const Snapshots snapshots = turn.workspace().snapshots();
  if (snapshots.wants(file.from->path, *file.before)) snapshots.keep(file.from->path, *file.before);
}

/// A file is replaced by a rename, which would pass over its permissions and its other names.
void check_replaceable(const Repository& repository, const PlannedFile& file, Writer writer) {
  if (!file.from || file.forced) return;
  const std::string path = absolute_path(repository, file.from->path);
  const std::optional<struct stat> status = stat_if_exists(path);
  if (!status) return;
  const bool by_agent = writer == Writer::agent;
  if (file.to && status->st_nlink > 1) {
    const Error error(Code::hard_link,
                      formatted("the file has {}, which would keep the old content",
                                counted(status->st_nlink - 1, "other hard link")),
                      by_agent ? "force the edit to give this path a copy of its own"
                               : "give this path a copy of its own first");
    throw Refusal({{error, file.from->shown}}, {});
  }
  const bool read_only =
      (status->st_mode & 0222) == 0 || (access(path.c_str(), W_OK) != 0 && errno == EACCES);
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

void write(Turn& turn, Place place, NewEdit& edit, std::optional<IndexSwap> index) {
  Transaction transaction{.index = std::move(index), .edit = [&edit] { return edit.record(); }};
  std::size_t size = 0;
  for (const PlannedFile* file : edit.files()) {
    size += file->after ? file->after->file_bytes().size() : 0;
    keep_start_of_chain(turn, *file);
    if (place == Place::worktree) add_writes(*file, transaction.files);
  }
  // The answer needs the new anchors.
  const auto anchored = start_beside(size, [&edit] {
    for (const PlannedFile* file : edit.files()) {
      if (file->after) file->after->anchors();
    }
  });
  transaction.meanwhile = [&anchored] { anchored.wait(); };
  Workspace& workspace = turn.workspace();
  workspace.hold_replaced(commit_transaction(turn.repository(), workspace.state(), transaction));
}

void remember(Turn& turn, const Landing& landing, std::vector<PlannedFile>& planned,
              const std::vector<FileAnswer>& answers) {
  for (std::size_t index = 0; index < planned.size(); ++index) {
    PlannedFile& file = planned[index];
    note_written(turn, file, answers[index].excerpt, landing.writer);
    if (landing.place == Place::worktree && file.to && file.changes_something()) {
      turn.workspace().cache().put({file.to->path, file.after});
    }
  }
  turn.memory().save();
}

EditResult land_in_turn(Turn& turn, const Landing& landing, std::vector<PlannedFile> planned,
                        std::optional<Committer>& committer) {
  EditResult result{.only_checked = landing.only_check};
  NewEdit edit(turn, landing, planned);
  for (const PlannedFile* file : edit.files()) {
    if (landing.place == Place::worktree)
      check_replaceable(turn.repository(), *file, landing.writer);
  }
  turn.workspace().state().check_access();
  Courier courier(turn, landing, edit, result.delivery);
  courier.plan(committer);
  if (!landing.only_check && !edit.files().empty()) {
    write(turn, landing.place, edit, courier.index_swap());
    result.unrecorded = !turn.workspace().state().writable();
    if (!result.unrecorded) result.edit = edit.record()->id;
    result.undone = landing.undoes;
  }
  for (const PlannedFile& file : planned) {
    result.files.push_back(answer_for(file, landing.only_check));
  }
  fit_answers(result.files, turn.workspace().settings().page_size);
  if (!landing.only_check) remember(turn, landing, planned, result.files);
  if (committer) committer->detach(turn);
  return result;
}

}  // namespace

EditResult land(Workspace& workspace, const Landing& landing, const Planner& plan) {
  const std::optional<Lock> commit_lock = landing.commit && !landing.only_check
                                              ? std::optional(lock_for_commit(workspace))
                                              : std::nullopt;
  std::optional<Committer> committer;
  EditResult result;
  retry_on_index_change([&] {
    committer.reset();
    Turn turn(workspace);
    Landing adjusted = landing;
    std::vector<PlannedFile> planned = plan(turn, adjusted);
    result = land_in_turn(turn, adjusted, std::move(planned), committer);
  });
  if (committer) committer->run(workspace, result.delivery);
  return result;
}

}  // namespace hashline
