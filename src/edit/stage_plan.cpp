#include "stage_plan.hpp"

#include "hashline/history/pending.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {
namespace {

Transition transition_of(const PlannedFile& file) {
  const auto state = [](const VersionPtr& version, bool executable) {
    return version ? state_of(Document{version, executable}) : FileState{};
  };
  return {path_of(file.from), path_of(file.to),
          state(file.before, file.executable != file.changes_mode),
          state(file.after, file.executable), hunks_of(file.splices)};
}

}  // namespace

void StagePlan::check_paths() {
  PathSet paths;
  for (const PlannedFile* file : edit_.files()) {
    paths.insert({file->file().path, file->from.value_or(file->file()).path});
  }
  locked_.git().expect(paths);
  if (write_options_.commit) check_can_commit(locked_);
  check_index_usable(locked_, paths);
  ignored_ = locked_.git().ignored(paths);
  for (const RepoPath& path : ignored_) {
    const std::string problem =
        formatted("{} is ignored", in_quotes(shown_path(locked_.repository(), path)));
    if (write_options_.place == Place::index) {
      throw Error(Code::conflict, problem + ", and ignored files are never staged");
    }
    commit_result_.notes.push_back(problem + ", so it was not staged");
  }
}

/// What the edit does in the place where it is made.
std::vector<Transition> StagePlan::as_made() {
  std::vector<Transition> made;
  for (const PlannedFile* file : edit_.files()) made.push_back(transition_of(*file));
  if (write_options_.place == Place::worktree) return made;
  store_blobs(locked_.git(), made, write_options_.only_check ? Keep::no : Keep::yes);
  // The new versions go by the IDs of their blobs, as `read --cached` will show them.
  for (std::size_t index = 0; index < made.size(); ++index) {
    VersionPtr& after = edit_.files()[index]->after;
    const FileState& stored = made[index].after;
    if (after) after = std::make_shared<const Version>(after->text(), *stored.id, stored.encoding);
  }
  return made;
}

std::vector<Transition> StagePlan::carried_to(const Tree& source, Tree target,
                                              std::string_view target_name) {
  // Enough of the edits before it to make the line maps exact in practice, at a bounded cost.
  constexpr std::size_t kDepth = 64;
  const EditPtr& record = edit_.record();
  Scope scope{record->paths(), {record->id}, kDepth, record};
  std::erase_if(scope.paths, [this](const RepoPath& path) { return ignored_.contains(path); });
  JournalQuery journal(locked_);
  std::vector<Transition> transitions;
  try {
    transitions =
        journal.timeline(source, std::move(target), scope).compare({}, {.added = {record->id}});
  } catch (const Inseparable& cause) {
    // The new edit's ID would name nothing, since it is not recorded.
    const std::string problem =
        cause.edit == record->id ? "the edit " + cause.predicate : cause.what();
    throw Error(Code::conflict,
                formatted("{}, so it cannot go into {} alone", problem, target_name),
                "add or commit what it builds on first, or make the edit without staging it");
  }
  for (const Transition& transition : transitions) {
    if (!transition.drops_other_changes) continue;
    throw Error(
        Code::conflict,
        formatted("{} differs from its version in {}, and deleting it there would take those "
                  "changes along",
                  in_quotes(shown_path(locked_.repository(), *transition.from)), target_name),
        "delete it without staging, or use 'git rm'");
  }
  return without_ignored(std::move(transitions), ignored_);
}

void StagePlan::plan(std::optional<Committer>& committer) {
  const bool in_index = write_options_.place == Place::index;
  if (edit_.files().empty() || !(write_options_.stage || write_options_.commit || in_index)) return;
  check_paths();
  GitState& git = locked_.git();
  const std::vector<Transition> made = as_made();
  const Tree source = tree_after(in_index ? git.index_tree() : worktree_tree(locked_), made);
  std::vector<Transition> for_index =
      in_index ? made : carried_to(source, git.index_tree(), "the index");
  std::vector<Transition> for_head;
  if (write_options_.commit) for_head = carried_to(source, git.head_tree(), "HEAD");
  if (write_options_.only_check) return;

  if (!in_index) store_blobs(git, for_index, Keep::yes);
  if (!for_index.empty()) staged_.emplace(locked_, entries_after(for_index));
  for (const Transition& transition : for_index) {
    commit_result_.staged.push_back(shown_path(locked_.repository(), transition.path()));
  }
  if (write_options_.commit && for_head.empty()) {
    commit_result_.notes.emplace_back("there was nothing to commit");
  }
  if (for_head.empty()) return;
  store_blobs(git, for_head, Keep::yes, for_index);
  committer.emplace(locked_, std::move(for_head), staged_ ? &*staged_ : nullptr,
                    write_options_.message);
}

std::optional<IndexSwap> StagePlan::index_swap() const {
  return staged_ ? std::optional(staged_->swap()) : std::nullopt;
}

}  // namespace hashline
