#include "hashline/review/undo.hpp"

#include <algorithm>

#include "hashline/commit/subject.hpp"
#include "hashline/edit/write_edit.hpp"
#include "hashline/history/pending.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {
namespace {

EditPtr choose_edit(JournalQuery& journal, const UndoOptions& options, const std::string& agent) {
  if (options.edit) {
    EditPtr edit = journal.find(*options.edit);
    if (const auto undo = journal.undone_by(edit->id)) {
      throw Error(Code::conflict, formatted("edit {} was undone already, by edit {}",
                                            edit->id.abbreviated(), undo->abbreviated()));
    }
    return edit;
  }
  for (std::size_t age = 0; EditPtr edit = journal.edit(age); ++age) {
    if (edit->agent == agent && !edit->undoes && !journal.undone_by(edit->id)) return edit;
  }
  throw Error(Code::not_found,
              agent.empty() ? "there is no edit to undo"
                            : formatted("agent {} has no edit to undo", in_quotes(agent)),
              "to undo another agent's edit, give its ID from 'git hashline log'");
}

/// An undo never skips to an older edit by itself, since the caller may not mean that one.
std::string way_past(JournalQuery& journal, const EditRecord& stuck) {
  bool passed = false;
  for (std::size_t age = 0; const EditPtr edit = journal.edit(age); ++age) {
    if (passed && edit->agent == stuck.agent && !edit->undoes && !journal.undone_by(edit->id)) {
      return formatted("to undo the edit before it, name that one: {}", edit->id.abbreviated());
    }
    passed = passed || edit->id == stuck.id;
  }
  return {};
}

Error overlapped(const EditRecord& edit, std::string_view detail, std::string hint) {
  return {Code::conflict, formatted("edit {} cannot be undone: {}", edit.id.abbreviated(), detail),
          std::move(hint)};
}

/// `tree` without the edit; nothing when the tree does not hold all of it.
std::optional<std::vector<Transition>> taken_out(JournalQuery& journal, const Tree& tree,
                                                 const EditPtr& edit) {
  const Timeline timeline = journal.timeline(
      tree, tree, {.paths = journal.scope_of({&edit, 1}).paths, .named = {edit->id}, .depth = 0});
  for (std::size_t file = 0; file < edit->files.size(); ++file) {
    if (timeline.standing(edit->id, file) != Timeline::Standing::in_both) return std::nullopt;
  }
  try {
    return timeline.compare({}, {.dropped = {edit->id}});
  } catch (const Inseparable& cause) {
    if (cause.edit == edit->id) {
      throw overlapped(*edit, "the file that it made holds other changes now", "");
    }
    throw overlapped(*edit, formatted("a later edit builds on it: {}", cause.what()),
                     "undo the later edits first");
  }
}

/// The subject that a commit of `edit` would have.
std::string subject_of(const EditRecord& edit, const std::vector<Transition>& undoing) {
  std::string_view message = trim(edit.message);
  if (!message.empty()) return std::string(take_until(message, '\n'));
  std::vector<Transition> made = undoing;
  for (Transition& transition : made) {
    std::swap(transition.from, transition.to);
    std::swap(transition.before, transition.after);
    transition.hunks = inverted(std::move(transition.hunks));
  }
  return summarize(made);
}

bool is_staged(LockedWorktree& locked, JournalQuery& journal, const EditPtr& edit) {
  const PathSet paths = edit->paths();
  const auto differs = [&](const RepoPath& path) { return locked.git().staged().contains(path); };
  return std::ranges::any_of(paths, differs) &&
         Pending(locked, journal, {paths}).is_staged(edit->id);
}

}  // namespace

EditResult undo_edit(Workspace& workspace, const UndoOptions& options) {
  return write_edit(
      workspace, {.stage = options.stage, .commit = options.commit, .writer = Writer::other},
      [&](LockedWorktree& locked, WriteOptions& write_options) {
        JournalQuery journal(locked);
        const EditPtr edit = choose_edit(journal, options, workspace.settings().origin.agent);
        const bool staged = is_staged(locked, journal, edit);
        std::optional<std::vector<Transition>> transitions;
        if (edit->place == Place::worktree || !staged) {
          transitions = taken_out(journal, worktree_tree(locked), edit);
        }
        if (!transitions && (staged || edit->place == Place::index)) {
          write_options.place = Place::index;
          transitions = taken_out(journal, locked.git().index_tree(), edit);
        }
        if (!transitions || transitions->empty()) {
          throw overlapped(*edit, "its lines were changed or discarded since",
                           way_past(journal, *edit));
        }

        write_options.stage = write_options.stage || staged;
        write_options.undoes = edit->id;
        if (write_options.commit) {
          write_options.message = formatted("Undo \"{}\"", subject_of(*edit, *transitions));
        }
        const DocumentSource source = write_options.place == Place::index
                                          ? locked.git().index_documents()
                                          : worktree_documents(locked);
        std::vector<PlannedFile> planned;
        for (const Transition& transition : *transitions) {
          planned.push_back(plan_transition(locked, transition, source));
          const auto deletion = std::ranges::find(edit->files, transition.to, &FileChange::from);
          if (!transition.from && deletion != edit->files.end() && deletion->permissions != 0) {
            planned.back().permissions = deletion->permissions;
          }
        }
        return planned;
      });
}

}  // namespace hashline
