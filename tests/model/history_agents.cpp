#include "history_agents.hpp"

#include <algorithm>

#include "hashline/commit/commit.hpp"
#include "hashline/edit/apply.hpp"
#include "hashline/history/selector.hpp"
#include "hashline/read/read.hpp"
#include "hashline/review/log.hpp"
#include "hashline/review/undo.hpp"
#include "hashline/text/strings.hpp"
#include "history_requests.hpp"

namespace hashline::testing::history {
namespace {

std::vector<std::string> commits_of(const CommitResult& result) {
  if (result.failure) throw Violation("a commit failed", result.failure->what());
  std::vector<std::string> ids;
  for (const CommitMade& commit : result.commits) ids.push_back(commit.id.hex());
  return ids;
}

/// Whether the lines that a change wrote are all there, with no others among them.
bool is_untouched(const Change& change, const Snapshot& snapshot) {
  const File* file = snapshot.file(change.file);
  if (file == nullptr) return change.deletes_file();
  if (change.creates_file() && file->statements.size() + 1 != change.added.size()) return false;
  std::optional<std::size_t> next;
  for (const Statement& statement : change.added) {
    if (statement.word == file->name) continue;
    const std::optional<std::size_t> place = file->place_of(statement.word);
    if (!place || place != next.value_or(*place)) return false;
    next = *place + 1;
  }
  return std::ranges::none_of(
      change.removed, [&](const Statement& it) { return snapshot.has(change.file, it.word); });
}

/// Whether the change still has the neighbours and the layout that it was made with.
bool is_as_made(const Change& change, const Snapshot& snapshot) {
  const File* file = snapshot.file(change.file);
  if (file == nullptr || file->name != change.name) return false;
  Statements stretch = change.added;
  if (change.above) stretch.insert(stretch.begin(), *change.above);
  if (change.below) stretch.push_back(*change.below);
  return change.above && change.below &&
         std::search(file->statements.begin(), file->statements.end(), stretch.begin(),
                     stretch.end()) != file->statements.end();
}

bool must_undo(const Scene& scene, const ModelEdit& edit) {
  const Snapshots& now = scene.now;
  return std::ranges::all_of(edit.changes, [&](const Change& change) {
    if (scene.hidden.contains(change.file) || !is_untouched(change, now.work)) return false;
    if (edit.standing == Standing::committed) return is_as_made(change, now.work);
    const auto is_gone = [&](const std::optional<Statement>& neighbour) {
      return neighbour && !now.work.has(change.file, neighbour->word);
    };
    // Deleted lines have no place to go back to once both their neighbours are gone.
    if (change.added.empty() && is_gone(change.above) && is_gone(change.below)) return false;
    return edit.standing == Standing::open &&
           (!change.differs(now.index, now.head) || is_untouched(change, now.index));
  });
}

Change reversed(Change change, const Snapshot& before, const Snapshot& after) {
  std::swap(change.added, change.removed);
  for (Statement& it : change.removed) it = before.find(change.file, it.word).value_or(it);
  const File* file = after.file(change.file);
  if (file == nullptr || change.adds_name()) return change;
  change.name = file->name;
  if (change.added.empty()) return change;
  const std::size_t first = file->place_of(change.added.front().word).value_or(0);
  const std::size_t end = first + change.added.size();
  change.above = first == 0 ? std::nullopt : std::optional(file->statements[first - 1]);
  change.below =
      end >= file->statements.size() ? std::nullopt : std::optional(file->statements[end]);
  return change;
}

}  // namespace

struct Agents::Selection {
  Selector selector;
  Chosen chosen;
  /// As on the command line.
  std::string arguments;
};

Agents::Agents(Scene& scene) : scene_(scene), edits_(scene.fates.edits) {
  const Repository repository = Repository::discover(scene.repo.directory());
  for (const std::string name : {"one", "two", "server"}) {
    workspaces_.push_back(std::make_unique<Workspace>(
        repository, Settings{.origin = Origin{.agent = name, .session = name + "-session"}},
        name == "server" ? Caller::server : Caller::command));
  }
}

Workspace& Agents::any_agent() {
  return *workspaces_[scene_.dice.below(workspaces_.size())];
}

std::optional<std::size_t> Agents::any_recent_edit(const std::set<Standing>& standings) {
  std::vector<std::size_t> places;
  std::vector<int> steps;
  for (std::size_t index = edits_.all.size(); index-- > 0 && places.size() < 12;) {
    if (!standings.contains(edits_.all[index].standing)) continue;
    places.push_back(index);
    steps.push_back(edits_.all[index].step);
  }
  return places.empty() ? std::nullopt : std::optional(places[scene_.dice.among(steps)]);
}

Agents::Selection Agents::any_selection() {
  Selection selection;
  const std::size_t kind = scene_.dice.below(5);
  for (std::size_t count = kind < 2 ? kind + 1 : 0; count > 0; --count) {
    const std::optional<std::size_t> index = any_recent_edit({Standing::open});
    if (!index || !selection.chosen.insert(*index).second) continue;
    selection.selector.edits.push_back(edits_.all[*index].id);
    selection.arguments += formatted(" $E{}", edits_.all[*index].step);
  }
  if (!selection.chosen.empty()) return selection;
  if (kind == 2) {
    selection.selector.agent = any_agent().settings().origin.agent;
    selection.arguments = " --agent " + *selection.selector.agent;
  }
  for (std::size_t index = 0; index < edits_.all.size(); ++index) {
    const ModelEdit& edit = edits_.all[index];
    if (edit.may_be_committed() && selection.selector.agent.value_or(edit.agent) == edit.agent) {
      selection.chosen.insert(index);
    }
  }
  return selection;
}

Snapshots Agents::look() {
  try {
    return scene_.look();
  } catch (const Garbled& garbled) {
    throw Violation(formatted("a command of ours left {}", garbled.what()));
  }
}

std::optional<Error> Agents::refusal_of(const std::function<void()>& command) {
  try {
    command();
    return std::nullopt;
  } catch (const Error& error) {
    scene_.story += formatted("       {}: {}\n", code_name(error.code()), error.what());
    if (error.code() != Code::conflict && error.code() != Code::not_found) {
      throw Violation(formatted("a command ended as {}", code_name(error.code())), error.what());
    }
    if (look() != scene_.now) throw Violation("a refusal changed something");
    return error;
  }
}

void Agents::check_conflict(const Chosen& chosen, Target target, const Error& error) {
  const Snapshots& now = scene_.now;
  if (error.code() == Code::conflict &&
      (!edits_.all_fit(chosen, now.index, now.work) ||
       (target == Target::head && !edits_.all_fit(chosen, now.head, now.work)))) {
    ++scene_.tally["conflicts explained"];
    return;
  }
  throw Violation("edits that fit were refused", error.what());
}

void Agents::check_delivery(const Chosen& chosen, Target target,
                            const std::vector<std::string>& commits) {
  const Snapshots found = look();
  if (found.work != scene_.now.work) throw Violation("the working tree is not as it should be");
  if (scene_.resolve("HEAD") != (commits.empty() ? scene_.head : commits.back())) {
    throw Violation("HEAD is not as the answer says");
  }
  edits_.check_only_whole_edits(scene_.now.index, found.index, chosen, found.work, "the index");
  Chosen due;
  for (const std::size_t index : chosen) {
    if (edits_.all[index].standing != Standing::open) continue;
    due.insert(index);
    const Snapshot& result = target == Target::head ? found.head : found.index;
    if (!std::ranges::all_of(edits_.all[index].changes, [&](const Change& change) {
          return edits_.holds(result, index, change) || change.leaves_old_name_in(result);
        })) {
      throw Violation("an undisturbed edit was left out", formatted("E{}", edits_.all[index].step));
    }
  }
  for (const std::string& commit : commits) {
    Snapshots next{found.work, found.index};
    try {
      next.head = scene_.read_commit(commit);
    } catch (const Garbled& garbled) {
      throw Violation(formatted("a commit holds {}", garbled.what()));
    }
    edits_.check_only_whole_edits(scene_.now.head, next.head, chosen, found.work, "a commit");
    scene_.advance(Cause::commit, std::move(next), commit);
    ++scene_.tally["our commits"];
  }
  scene_.advance(Cause::other, found, scene_.head);
  if (target != Target::head) return;
  scene_.tally["edits committed by us"] += due.size();
  // Edits that cancel out, or only destroyed uncommitted work, leave no trace in the commit.
  for (const std::size_t index : due) {
    if (edits_.all[index].is_live()) edits_.all[index].become(Standing::closed);
  }
}

void Agents::edit() {
  Workspace& agent = any_agent();
  const std::size_t kind = scene_.dice.below(100);
  const Target target = kind == 0 ? Target::head : kind < 3 ? Target::index : Target::work;
  const Draft draft = any_draft(scene_);
  if (draft.changes.empty()) return;
  const std::string& name = agent.settings().origin.agent;
  const char* flag = target == Target::head    ? " --commit"
                     : target == Target::index ? " --stage"
                                               : "";
  std::string what = formatted("E{} by {}{}", scene_.step, name, flag);
  for (const Change& change : draft.changes) what += ", " + change.shown();
  scene_.tell(what,
              formatted("git hashline read --agent {0} {1} >/dev/null\n"
                        "E{2}=$(git hashline apply --agent {0} --syntax off --json{3} <<'END' "
                        "| jq -r .edit\n{4}\nEND\n)",
                        name, join(draft.paths, " "), scene_.step, flag, draft.requests.dump()));

  EditResult result;
  const std::optional<Error> refusal = refusal_of([&] {
    if (!draft.paths.empty()) read_files(agent, draft.paths, {});
    result = apply_requests(agent, decode_requests(draft.requests.dump()),
                            {.syntax = SyntaxPolicy::off,
                             .stage = target == Target::index,
                             .commit = target == Target::head});
  });
  const Chosen chosen{edits_.all.size()};
  edits_.all.push_back({result.edit ? result.edit->hex() : "", scene_.step, name, draft.changes});
  if (refusal) {
    if (target == Target::work) throw Violation("a plain edit was refused", refusal->what());
    check_conflict(chosen, target, *refusal);
    edits_.all.pop_back();
    return;
  }
  ++scene_.tally["agent edits"];
  scene_.advance(Cause::other, {draft.result, scene_.now.index, scene_.now.head}, scene_.head);
  if (target != Target::work) {
    ++scene_.tally["agent edits staged or committed at once"];
    check_delivery(chosen, target, commits_of(result.commit_result));
  } else if (look() != scene_.now) {
    throw Violation("an edit did not do what it was asked");
  }
}

void Agents::stage() {
  Selection selection = any_selection();
  scene_.tell("stage" + selection.arguments, "git hashline stage" + selection.arguments);
  const auto refusal = refusal_of([&] { stage_edits(any_agent(), selection.selector); });
  if (!refusal || refusal->code() == Code::not_found) {
    if (!refusal) ++scene_.tally["our stagings"];
    return check_delivery(selection.chosen, Target::index, {});
  }
  log();
  std::erase_if(selection.chosen,
                [&](std::size_t it) { return edits_.all[it].reported != "pending"; });
  check_conflict(selection.chosen, Target::index, *refusal);
}

bool Agents::commit() {
  Selection selection = any_selection();
  const bool each = scene_.dice.one_in(12);
  const std::string message = each ? "" : formatted("Work{}", scene_.step);
  const std::string command = "commit " + (each ? "--each" : "-m " + message) + selection.arguments;
  scene_.tell(command, "git hashline " + command);
  std::vector<std::string> commits;
  const auto refusal = refusal_of([&] {
    commits = commits_of(commit_edits(
        any_agent(), selection.selector,
        CommitOptions{.grouping = each ? Grouping::each : Grouping::together, .message = message}));
  });
  if (!refusal || refusal->code() == Code::not_found) {
    check_delivery(selection.chosen, Target::head, commits);
    return true;
  }
  // Whether a disturbed edit was among those that it tried is for the program to say.
  log();
  std::erase_if(selection.chosen,
                [&](std::size_t it) { return edits_.all[it].reported != "pending"; });
  check_conflict(selection.chosen, Target::head, *refusal);
  return false;
}

void Agents::undo() {
  const std::optional<std::size_t> index =
      any_recent_edit(scene_.dice.one_in(2)
                          ? std::set{Standing::open}
                          : std::set{Standing::committed, Standing::spoiled, Standing::discarded});
  if (!index || edits_.all[*index].is_spent_for_undo) return;
  const ModelEdit edit = edits_.all[*index];
  Workspace& agent = any_agent();
  scene_.tell(
      formatted("E{} undoes E{}", scene_.step, edit.step),
      formatted("E{}=$(git hashline undo --json $E{} | jq -r .edit)", scene_.step, edit.step));
  EditResult result;
  if (const auto refusal = refusal_of(
          [&] { result = undo_edits(agent, Selector{.edits = {edit.id}}, UndoOptions{}); })) {
    if (must_undo(scene_, edit)) throw Violation("an undo that fits was refused", refusal->what());
    ++scene_.tally["undos refused"];
    return;
  }
  if (edit.standing != Standing::open && edit.standing != Standing::committed) {
    throw Violation("an edit that the user changed or discarded was undone");
  }

  const Snapshots found = look();
  const Snapshots& now = scene_.now;
  ModelEdit undo{result.edit.value().hex(), scene_.step, agent.settings().origin.agent};
  for (const Change& it : edit.changes) undo.changes.push_back(reversed(it, now.work, found.work));
  const Edits alone{{undo}};
  alone.check_only_whole_edits(now.work, found.work, {0}, found.work, "the working tree");
  if (!alone.holds(found.work, 0)) throw Violation("an undo left some of its edit");
  if (found.head != now.head) throw Violation("an undo changed HEAD");
  // Only the hunks that were staged are unstaged.
  Edits unstaging = alone;
  std::erase_if(unstaging.all[0].changes,
                [&](const Change& change) { return !change.differs(now.index, found.index); });
  unstaging.check_only_whole_edits(now.index, found.index, {0}, found.index, "the index");

  undo.is_spent_for_undo = edits_.all[*index].is_spent_for_undo = true;
  // An undo that brings back uncommitted work is the user's, and no commit of ours may take it.
  if (read_log(agent, Selector{.edits = {edit.id}}, {}).edits.at(0).destroyed)
    undo.standing = Standing::undone;
  if (edit.standing == Standing::open) {
    undo.standing = Standing::undone;
    edits_.all[*index].become(Standing::undone);
  }
  ++scene_
        .tally[edit.standing == Standing::open ? "pending edits undone" : "committed edits undone"];
  edits_.all.push_back(std::move(undo));
  scene_.advance(Cause::other, found, scene_.head);
}

void Agents::log() {
  scene_.tell("log", "git hashline log --oneline");
  Log listed;
  if (refusal_of([&] { listed = read_log(*workspaces_.front(), Selector{}, LogOptions{}); }) ||
      listed.edits.size() != edits_.all.size()) {
    throw Violation("the log does not list every edit once");
  }
  if (look() != scene_.now) throw Violation("the log changed something");
  for (std::size_t index = 0; index < edits_.all.size(); ++index) {
    const auto& entry = listed.edits[listed.edits.size() - 1 - index];
    if (entry.edit->id.hex() != edits_.all[index].id) throw Violation("the log is out of order");
    const std::string state(state_name(entry.state));
    if (state != edits_.all[index].reported && edits_.all[index].standing != Standing::disturbed) {
      ++scene_.tally["edits seen " + state];
    }
    scene_.fates.check_report(index, state, scene_.now);
  }
}

}  // namespace hashline::testing::history
