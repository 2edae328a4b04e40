#include "hashline/ops/land.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "hashline/ops/committer.hpp"
#include "hashline/ops/git_state.hpp"
#include "hashline/ops/page.hpp"
#include "hashline/ops/pending.hpp"
#include "hashline/store/files.hpp"
#include "hashline/store/transaction.hpp"
#include "hashline/text/hash.hpp"
#include "hashline/text/quote.hpp"

namespace hashline {
namespace {

std::optional<RepoPath> path_of(const std::optional<ConfinedPath>& file) {
  return file ? std::optional(file->path) : std::nullopt;
}

Transition transition_of(const PlannedFile& file) {
  const auto state = [&](const VersionPtr& version) {
    return version ? state_of(Document{version, file.executable}) : FileState{};
  };
  return {path_of(file.from), path_of(file.to), state(file.before), state(file.after),
          hunks_of(file.splices)};
}

FileAnswer::Kind kind_of(const PlannedFile& file) {
  using Kind = FileAnswer::Kind;
  if (!file.from) return Kind::created;
  if (!file.to) return Kind::deleted;
  if (file.is_move()) return Kind::moved;
  return file.splices.empty() ? Kind::unchanged : Kind::edited;
}

FileAnswer answer_for(const PlannedFile& file, bool only_check) {
  FileAnswer answer{.kind = kind_of(file),
                    .hunks = file.hunks,
                    .warnings = file.warnings,
                    .carried = file.carried};
  if (only_check || !file.to) {
    answer.excerpt = {file.from.value_or(file.file()), file.before, {}, file.format};
    if (file.is_move()) answer.other_path = file.to->shown;
    return answer;
  }
  answer.excerpt = {*file.to, file.after, {}, file.format};
  if (file.is_move()) answer.other_path = file.from->shown;
  const Lines& lines = file.after->lines();
  for (const Hunk& hunk : file.hunks) answer.excerpt.rows.add(rows_around(hunk.after, lines));
  for (const Warning& warning : file.warnings) {
    answer.excerpt.rows.add({warning.line, std::min(warning.line + 1, lines.size())});
  }
  return answer;
}

/// Leaves only the hunks behind, so that a large change is not held twice.
std::vector<Splice> take_bytes(std::vector<Splice>& splices) {
  std::vector<Splice> whole = std::exchange(splices, {});
  for (const Splice& splice : whole) splices.push_back({splice.hunk});
  return whole;
}

/// One attempt at landing, within one turn.
class Lander {
 public:
  Lander(Turn& turn, Landing landing, std::vector<PlannedFile> planned)
      : turn_(turn),
        workspace_(turn.workspace()),
        landing_(std::move(landing)),
        planned_(std::move(planned)) {
    for (PlannedFile& file : planned_) {
      if (file.changes_something()) changed_.push_back(&file);
    }
  }

  EditResult run(std::optional<Committer>& committer) {
    if (!changed_.empty() &&
        (landing_.stage || landing_.commit || landing_.place == Place::index)) {
      plan_delivery(committer);
    }
    result_.only_checked = landing_.only_check;
    if (!landing_.only_check && !changed_.empty()) write();
    for (const PlannedFile& file : planned_) {
      result_.files.push_back(answer_for(file, landing_.only_check));
    }
    fit_answers(result_.files, workspace_.settings().page_size);
    if (!landing_.only_check) remember();
    if (committer) committer->detach(turn_);
    return std::move(result_);
  }

 private:
  const EditPtr& record() {
    if (record_) return record_;
    const ObjectId no_file = ObjectId::of_blob("", turn_.repository().format());
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    EditRecord edit{.time = static_cast<std::uint64_t>(
                        std::chrono::duration_cast<std::chrono::seconds>(now).count()),
                    .agent = workspace_.settings().agent,
                    .message = landing_.message,
                    .place = landing_.place,
                    .undoes = landing_.undoes};
    for (PlannedFile* file : changed_) {
      std::vector<Surroundings> surroundings =
          surroundings_of(file->before ? file->before->lines() : Lines(""), file->splices);
      edit.files.push_back(
          {path_of(file->from), path_of(file->to), file->before ? file->before->id() : no_file,
           file->after ? file->after->id() : no_file,
           (file->after ? file->after : file->before)->encoding(), file->executable,
           take_bytes(file->splices), std::move(surroundings), file->request_digest});
      const auto deleted =
          file->to ? std::nullopt
                   : stat_if_exists(absolute_path(turn_.repository(), file->from->path));
      if (deleted) edit.files.back().permissions = deleted->st_mode & 0777;
    }
    edit.id = {
        hash_bytes(formatted("{} {} {}", now.count(), getpid(), edit.files.front().after.hex()))};
    return record_ = std::make_shared<const EditRecord>(std::move(edit));
  }

  /// Carries the new edit from `source` onto another tree.
  std::vector<Transition> carried_to(const Tree& source, Tree target, std::string_view target_name,
                                     const PathSet& ignored) {
    // Enough of the edits before it to make the line maps exact in practice, at a bounded cost.
    constexpr std::size_t kDepth = 64;
    Scope scope{record()->paths(), {record()->id}, kDepth, record()};
    std::erase_if(scope.paths, [&](const RepoPath& path) { return ignored.contains(path); });
    Ledger ledger(turn_);
    std::vector<Transition> transitions;
    try {
      transitions = add_to_target(ledger.timeline(source, std::move(target), scope), {record()->id},
                                  target_name);
    } catch (const Error& cause) {
      if (cause.code() != Code::conflict) throw;
      // Its ID would name nothing, since it is not recorded.
      std::string problem = cause.what();
      const std::string name = "edit " + record()->id.abbreviated();
      if (problem.starts_with(name)) problem.replace(0, name.size(), "the edit");
      throw Error(Code::conflict, problem,
                  "add or commit what it builds on first, or make the edit without staging it");
    }
    for (const Transition& transition : transitions) {
      if (!transition.drops_other_changes) continue;
      throw Error(
          Code::conflict,
          formatted("{} differs from its version in {}, and deleting it there would take those "
                    "changes along",
                    in_quotes(shown_path(turn_.repository(), *transition.from)), target_name),
          "delete it without staging, or use 'git rm'");
    }
    return without_ignored(std::move(transitions), ignored);
  }

  void plan_delivery(std::optional<Committer>& committer) {
    GitState& git = turn_.git();
    PathSet paths;
    for (const PlannedFile* file : changed_) {
      paths.insert({file->file().path, file->from.value_or(file->file()).path});
    }
    git.expect(paths);
    if (landing_.commit) check_can_commit(turn_);
    check_index_usable(turn_, paths);
    const PathSet ignored = git.ignored(paths);
    for (const RepoPath& path : ignored) {
      const std::string problem =
          formatted("{} is ignored", in_quotes(shown_path(turn_.repository(), path)));
      if (landing_.place == Place::index) {
        throw Error(Code::conflict, problem + ", and ignored files are never staged");
      }
      result_.delivery.notes.push_back(problem + ", so it was not staged");
    }

    std::vector<Transition> made;
    for (const PlannedFile* file : changed_) made.push_back(transition_of(*file));
    std::vector<Transition> for_index;
    if (landing_.place == Place::index) {
      store_blobs(git, made, landing_.only_check ? Keep::no : Keep::yes);
      // The new versions go by the IDs of their blobs, as `read --cached` will show them.
      for (std::size_t index = 0; index < made.size(); ++index) {
        if (made[index].to) {
          changed_[index]->after = std::make_shared<const Version>(
              changed_[index]->after->text(), *made[index].after.id, made[index].after.encoding);
        }
      }
      for_index = made;
    }
    const Tree source =
        tree_after(landing_.place == Place::index ? git.index_tree() : worktree_tree(turn_), made);
    if (landing_.place == Place::worktree)
      for_index = carried_to(source, git.index_tree(), "the index", ignored);
    std::vector<Transition> for_head;
    if (landing_.commit) for_head = carried_to(source, git.head_tree(), "HEAD", ignored);
    if (landing_.only_check) return;

    if (landing_.place == Place::worktree) store_blobs(git, for_index, Keep::yes);
    if (!for_index.empty()) staged_.emplace(turn_, entries_after(for_index));
    for (const Transition& transition : for_index) {
      result_.delivery.staged.push_back(shown_path(turn_.repository(), transition.path()));
    }
    if (landing_.commit && for_head.empty()) {
      result_.delivery.notes.emplace_back("there was nothing to commit");
    }
    if (for_head.empty()) return;
    store_blobs(git, for_head, Keep::yes, for_index);
    committer.emplace(turn_, std::move(for_head), staged_ ? &*staged_ : nullptr, landing_.message);
  }

  void write() {
    Transaction transaction{.edit = [this] { return record(); }};
    if (staged_) transaction.index = staged_->swap();
    std::size_t size = 0;
    for (const PlannedFile* file : changed_) {
      size += file->after ? file->after->file_bytes().size() : 0;
      // A new chain of edits starts here. Its versions can be rebuilt only from this one.
      if (file->from && !turn_.memory().of(file->from->path).last_wrote(file->before->id())) {
        workspace_.snapshots().keep(file->from->path, file->before->id(),
                                    file->before->lines().bytes());
      }
      if (landing_.place == Place::index) continue;
      const bool stays = file->from && file->to && !file->is_move();
      if (file->to) {
        transaction.files.push_back({file->to->path, stays ? file->before : nullptr, file->after,
                                     path_of(file->from),
                                     file->permissions.value_or(file->executable ? 0777 : 0666)});
      }
      if (file->from && !stays) {
        transaction.files.push_back({file->from->path, file->before, nullptr});
      }
    }
    // The answer needs the new anchors.
    const auto anchored = start_beside(size, [this] {
      for (const PlannedFile* file : changed_) {
        if (file->after) file->after->anchors();
      }
    });
    transaction.meanwhile = [&anchored] { anchored.wait(); };
    commit_transaction(turn_.repository(), workspace_.state(), transaction);
    result_.unrecorded = !workspace_.state().writable();
    if (!result_.unrecorded) result_.edit = record()->id;
    result_.undone = landing_.undoes;
  }

  void remember() {
    Memory& memory = turn_.memory();
    for (std::size_t index = 0; index < planned_.size(); ++index) {
      PlannedFile& file = planned_[index];
      // Where another file was shown under the new name, its lines must not pass for this one's.
      if (file.is_move() && memory.of(file.to->path).epochs().empty()) {
        memory.of(file.to->path) = memory.of(file.from->path);
      }
      if (!file.to) continue;
      Shown& shown = memory.of(file.to->path);
      const Excerpt& excerpt = result_.files[index].excerpt;
      if (landing_.by_agent && !file.from) shown = {};
      if (landing_.by_agent && file.from && !file.splices.empty()) {
        shown.edit(*file.before, *file.after, hunks_of(file.splices));
      }
      shown.show(*file.after, excerpt.rows, excerpt.format,
                 landing_.by_agent ? Shown::Occasion::edit : Shown::Occasion::aside);
      if (landing_.place == Place::worktree && file.changes_something()) {
        workspace_.cache().put({file.to->path, file.after, std::move(file.tree)});
      }
    }
    memory.save();
  }

  Turn& turn_;
  Workspace& workspace_;
  Landing landing_;
  std::vector<PlannedFile> planned_;
  std::vector<PlannedFile*> changed_;
  EditPtr record_;
  std::optional<StagedIndex> staged_;
  EditResult result_;
};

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
    result = Lander(turn, std::move(adjusted), std::move(planned)).run(committer);
  });
  if (committer) committer->run(workspace, result.delivery);
  return result;
}

}  // namespace hashline
