#include "stage_plan.hpp"

#include <algorithm>

#include "hashline/record/weave_select.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {

bool StagePlan::is_wanted() const {
  return write_options_.stage || write_options_.commit || write_options_.place == Place::index ||
         (write_options_.undoing && !write_options_.undoing->unstaged.empty());
}

void StagePlan::check_paths(const PathSet& paths) {
  locked_.git().expect(paths);
  if (write_options_.commit) check_can_commit(locked_);
  check_index_usable(locked_, paths);
  for (const RepoPath& path : locked_.git().ignored(paths)) {
    const std::string problem =
        formatted("{} is ignored", in_quotes(shown_path(locked_.repository(), path)));
    if (write_options_.place == Place::index) {
      throw Error(Code::conflict, problem + ", and ignored files are never staged");
    }
    commit_result_.notes.push_back(problem + ", so it was not staged");
  }
}

void StagePlan::store_in_index(const NewEdit& edit, std::vector<Transition>& made) {
  store_blobs(locked_.git(), made, write_options_.only_check ? Keep::no : Keep::yes);
  for (std::size_t index = 0; index < made.size(); ++index) {
    VersionPtr& after = edit.files()[index]->after;
    const FileState& stored = made[index].after;
    if (after) after = std::make_shared<const Version>(after->text(), *stored.id, stored.encoding);
  }
  for_index_ = made;
}

std::vector<Transition> StagePlan::add_to(View view, History& history, EditId edit) {
  const std::string_view target = view == View::index ? "the index" : "HEAD";
  std::vector<Transition> transitions;
  try {
    transitions = history.add_to(view, {{edit}});
  } catch (const Inseparable& cause) {
    // The new edit's ID would name nothing, since it is not recorded.
    const std::string problem = cause.edit == edit ? "the edit " + cause.predicate : cause.what();
    throw Error(Code::conflict, formatted("{}, so it cannot go into {} alone", problem, target),
                "add or commit what it builds on first, or make the edit without staging it");
  }
  if (history.dropping().empty()) return transitions;
  throw Error(
      Code::conflict,
      formatted("{} differs from its version in {}, and the edit deletes those changes",
                in_quotes(shown_path(locked_.repository(), *history.dropping().begin())), target),
      "delete without staging, or use 'git rm'");
}

void StagePlan::plan(History& history, EditId edit, std::optional<Committer>& committer) {
  GitState& git = locked_.git();
  const bool in_index = write_options_.place == Place::index;
  if (!in_index && write_options_.undoing) for_index_ = write_options_.undoing->unstaged;
  if (!in_index && (write_options_.stage || write_options_.commit)) {
    std::ranges::move(add_to(View::index, history, edit), std::back_inserter(for_index_));
  }
  std::vector<Transition> for_head;
  if (write_options_.commit) for_head = add_to(View::planned, history, edit);
  if (write_options_.only_check) return;

  if (!in_index) store_blobs(git, for_index_, Keep::yes);
  history.note_stored(View::index, for_index_);
  if (!for_index_.empty()) staged_.emplace(locked_, entries_after(for_index_));
  for (const Transition& transition : for_index_) {
    commit_result_.staged.push_back(shown_path(locked_.repository(), transition.path()));
  }
  if (write_options_.commit && for_head.empty()) {
    commit_result_.notes.emplace_back("there was nothing to commit");
  }
  if (for_head.empty()) return;
  store_blobs(git, for_head, Keep::yes, for_index_);
  history.note_stored(View::planned, for_head);
  committer.emplace(locked_, std::move(for_head), staged_ ? &*staged_ : nullptr,
                    write_options_.message);
}

std::optional<IndexSwap> StagePlan::index_swap() const {
  return staged_ ? std::optional(staged_->swap()) : std::nullopt;
}

}  // namespace hashline
