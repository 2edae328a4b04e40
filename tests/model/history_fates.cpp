#include "history_fates.hpp"

#include <algorithm>
#include <utility>

#include "hashline/text/format.hpp"

namespace hashline::testing::history {
namespace {

using enum Standing;

template <typename Test>
bool any_change(const ModelEdit& edit, const Test& test) {
  return std::ranges::any_of(edit.changes, test);
}

bool files_differ(const ModelEdit& edit, const Snapshot& one, const Snapshot& other) {
  return any_change(edit, [&](const Change& it) { return !one.agrees_on(it.file, other); });
}

/// Whether git sees no change in any of the edit's files.
bool is_clean(const ModelEdit& edit, const Snapshots& now) {
  return !files_differ(edit, now.work, now.head) && !files_differ(edit, now.index, now.head);
}

/// Whether `one` has a part of the edit that `other` lacks.
bool has_more_of(const ModelEdit& edit, const Snapshot& one, const Snapshot& other) {
  return any_change(edit, [&](const Change& change) {
    const auto is_only_in = [&](const Snapshot& here, const Snapshot& there,
                                const Statements& all) {
      return std::ranges::any_of(all, [&](const Statement& it) {
        return here.has(change.file, it.word) && !there.has(change.file, it.word);
      });
    };
    return is_only_in(one, other, change.added) || is_only_in(other, one, change.removed);
  });
}

bool has_own_line_in(const ModelEdit& edit, const Snapshots& now) {
  return any_change(edit, [&](const Change& change) {
    return std::ranges::any_of(change.added, [&](const Statement& it) {
      return it.word.source == Source::agent && now.work.has(change.file, it.word) &&
             !now.head.has(change.file, it.word);
    });
  });
}

/// Whether another open edit, which may build on this one, has changes left in other files.
bool shares_file_with_changed(const ModelEdit& edit, const Edits& edits, const Snapshots& now) {
  std::set<FileId> files;
  for (const Change& change : edit.changes) files.insert(change.file);
  for (std::size_t known = 0; std::exchange(known, files.size()) != files.size();) {
    for (const ModelEdit& other : edits.all) {
      if (!other.is_live() ||
          !any_change(other, [&](const Change& it) { return files.contains(it.file); }))
        continue;
      if (!is_clean(other, now) ||
          any_change(other, [](const Change& it) { return it.added.empty(); }))
        return true;
      for (const Change& change : other.changes) files.insert(change.file);
    }
  }
  return false;
}

/// Whether a deletion that a reset dropped is still plain to see, between the same lines.
bool is_deleted_in_place(const Change& change, const Event& reset) {
  const auto stands = [&](const std::optional<Statement>& neighbour) {
    return !neighbour || reset.after.work.find(change.file, neighbour->word) == neighbour;
  };
  return stands(change.above) && stands(change.below) &&
         change.differs(reset.after.work, reset.after.head) &&
         reset.after.work.agrees_on(change.file, reset.before.head);
}

bool is_commit(Cause cause) {
  return cause == Cause::commit || cause == Cause::amend;
}

}  // namespace

void Fates::note(const Event& event) {
  if (event.cause == Cause::stash) return stash(event);
  if (event.cause == Cause::pop || event.cause == Cause::drop) pop(event);
  if (event.cause == Cause::commit) taken_[event.head_after];
  if (event.cause == Cause::amend && taken_.contains(event.head_before)) {
    taken_[event.head_after] = taken_[event.head_before];
  }

  std::map<std::size_t, Standing> changed;
  for (std::size_t index = 0; index < edits.all.size(); ++index) {
    // The user may happen to delete just what an edit did that is stashed, or that a reset dropped.
    if ((edits.all[index].may_be_in_stash || edits.all[index].standing == committed) &&
        event.cause == Cause::other && any_change(edits.all[index], [&](const Change& it) {
          return it.added.empty() && it.differs(event.before.work, event.after.work) &&
                 edits.holds(event.after.work, index, it);
        })) {
      changed[index] = disturbed;
    }
    if (!edits.all[index].is_live()) continue;
    const Standing next = next_standing(index, event);
    if (next != edits.all[index].standing) changed[index] = next;
  }
  // An edit that only deletes another's lines goes the way of that one.
  for (const auto& [index, next] : std::map(changed)) {
    for (const std::size_t other : next == committed ? Chosen{} : edits.partners(index)) {
      const ModelEdit& partner = edits.all[other];
      if (partner.standing == open && !partner.differs(event.after.work, event.after.head))
        changed.try_emplace(other, disturbed);
    }
  }
  for (const auto& [index, next] : changed) {
    if (next == disturbed && edits.all[index].standing == open) ++tally["edits disturbed"];
    if (next == committed && taken_.contains(event.head_after)) {
      taken_[event.head_after].insert(index);
    }
    edits.all[index].become(next);
  }
  if (event.cause == Cause::soft_reset) reopen(event);
}

void Fates::stash(const Event& event) {
  for (std::size_t index = 0; index < edits.all.size(); ++index) {
    ModelEdit& edit = edits.all[index];
    if (!edit.may_be_committed() && edit.standing != spoiled) continue;
    stashed_[index] = edit.standing;
    edit.may_be_in_stash = true;
    const bool went = has_more_of(edit, event.before.work, event.after.work);
    edit.become(edit.standing == open && went ? stashed : disturbed);
  }
}

void Fates::pop(const Event& event) {
  for (const auto& [index, earlier] : stashed_) {
    ModelEdit& edit = edits.all[index];
    if (event.cause == Cause::drop) {
      if (edit.standing == stashed) edit.become(discarded);
    } else if (edit.standing == stashed && edits.holds(event.after.work, index) &&
               has_more_of(edit, event.after.work, event.before.work)) {
      if (!edit.reported.empty()) ++tally["edits reopened by a pop"];
      edit.become(open);
    } else {
      edit.become(disturbed);
    }
  }
  stashed_.clear();
}

void Fates::reopen(const Event& event) {
  const auto taken = taken_.find(event.head_before);
  for (std::size_t index = 0; index < edits.all.size(); ++index) {
    ModelEdit& edit = edits.all[index];
    const bool left_head = edit.differs(event.before.head, event.after.head);
    if (edit.standing == closed && files_differ(edit, event.before.head, event.after.head)) {
      edit.become(disturbed);
    }
    if (edit.standing != committed) continue;
    if (taken == taken_.end() ? !left_head : !taken->second.contains(index)) continue;
    const bool is_all_there = !any_change(edit, [&](const Change& change) {
      const auto is_there = [&](const Statement& it) {
        return event.after.work.has(change.file, it.word);
      };
      return !std::ranges::all_of(change.added, is_there) ||
             std::ranges::any_of(change.removed, is_there) ||
             (change.added.empty() && !is_deleted_in_place(change, event)) ||
             event.after.work.agrees_on(change.file, event.after.head);
    });
    const bool reopens =
        taken != taken_.end() && left_head && is_all_there && !edit.is_spent_for_undo;
    if (reopens) ++tally["edits reopened by a reset"];
    edit.become(reopens ? open : disturbed);
    edit.is_reopened_unseen = true;
  }
}

Standing Fates::next_standing(std::size_t index, const Event& event) {
  const ModelEdit& edit = edits.all[index];
  const Snapshots& before = event.before;
  const Snapshots& now = event.after;
  if (edit.standing == disturbed) return disturbed;
  const bool head_moved =
      event.head_before != event.head_after && files_differ(edit, before.head, now.head);
  if (edit.standing == open) {
    const Standing next = head_moved ? after_commit(index, event) : open;
    // Edits that cancel each other may be closed by any commit.
    if (next == open && event.head_before != event.head_after && !edits.partners(index).empty() &&
        (!edit.differs(now.work, now.head) ||
         any_change(edit, [&](const Change& it) { return edits.holds(now.head, index, it); }))) {
      return disturbed;
    }
    return next == open ? of_open_edit(index, event) : next;
  }

  if (edit.standing == stashed) {
    // Unless the program has looked, it cannot tell this from a change to the edit itself.
    return files_differ(edit, before.work, now.work) ? disturbed : stashed;
  }
  if (head_moved && (edit.standing == spoiled || edit.differs(before.head, now.head))) {
    return disturbed;
  }
  if (is_clean(edit, now)) return discarded;
  return edits.holds(now.work, index) ? disturbed : spoiled;
}

Standing Fates::after_commit(std::size_t index, const Event& event) {
  ModelEdit& edit = edits.all[index];
  const Snapshot& head = event.after.head;
  const bool is_tangled = !edits.partners(index).empty();
  // Where the user's version of a line is deleted, a commit may take that or the line itself.
  if (!is_tangled && any_change(edit, [&](const Change& change) {
        return change.added.empty() &&
               std::ranges::any_of(change.removed,
                                   [&](const Statement& it) {
                                     return event.before.head.find(change.file, it.word) != it;
                                   }) &&
               !event.before.head.agrees_on(change.file, head);
      })) {
    return disturbed;
  }
  if (!edit.differs(event.before.head, head)) {
    const auto is_held = [&](const Change& change) { return edits.holds(head, index, change); };
    return is_tangled && any_change(edit, is_held) ? disturbed : open;
  }
  if (!is_commit(event.cause)) return disturbed;
  // `git rm --cached` also takes away the lines that an edit removed.
  const auto is_taken = [&](const Change& change) {
    return edits.holds(head, index, change) &&
           (head.file(change.file) != nullptr || change.deletes_file());
  };
  const auto is_touched = [&](const Change& it) { return it.differs(event.before.head, head); };
  // The deletion of a line that a pending edit wrote waits for that edit.
  const bool may_wait = std::ranges::any_of(edits.partners(index), [&](std::size_t other) {
    return !edits.holds(head, other) || edits.all[other].standing != open;
  });
  if (std::ranges::all_of(edit.changes, is_taken)) {
    return may_wait && !std::ranges::all_of(edit.changes, is_touched) ? disturbed : committed;
  }
  if (is_tangled ||
      any_change(edit, [&](const Change& it) { return is_taken(it) != is_touched(it); })) {
    return disturbed;
  }
  std::erase_if(edit.changes, is_taken);
  edit.is_spent_for_undo = edit.was_split = true;
  ++tally["edits split by the user"];
  return open;
}

Standing Fates::of_open_edit(std::size_t index, const Event& event) const {
  const ModelEdit& edit = edits.all[index];
  const Snapshots& now = event.after;
  if (edits.holds(now.work, index)) {
    // Lines that it deleted are missing from a file that is gone, too.
    if (edits.partners(index).empty() && any_change(edit, [&](const Change& it) {
          return !it.deletes_file() && now.work.file(it.file) == nullptr &&
                 event.cause != Cause::rename && event.before.work.file(it.file) != nullptr;
        })) {
      return disturbed;
    }
    const bool is_led_back =
        any_change(edit, [&](const Change& it) { return now.work.agrees_on(it.file, now.head); });
    if (!is_led_back && edit.differs(now.work, now.head)) return open;
    const Chosen partners = edits.partners(index);
    const bool only_destroyed = partners.empty() && !edit.differs(now.work, now.head) &&
                                !any_change(edit, [](auto& it) { return !it.added.empty(); });
    const auto is_open = [&](std::size_t other) { return edits.all[other].standing == open; };
    // Edits that cancel each other stay open only beside another in their file.
    const auto shows = [&](const ModelEdit& other) {
      return other.standing == open && other.differs(now.work, now.head) &&
             any_change(other,
                        [&](const Change& it) { return it.file == edit.changes.front().file; });
    };
    return only_destroyed || (!is_led_back && std::ranges::all_of(partners, is_open) &&
                              std::ranges::any_of(edits.all, shows))
               ? open
               : disturbed;
  }
  if (is_clean(edit, now)) return edit.differs(event.before.work, now.work) ? discarded : disturbed;
  if (event.cause == Cause::rename || !edits.partners(index).empty()) return disturbed;
  // The lines that are back may not be those that it deleted, but their older layout.
  if (any_change(edit, [&](const Change& change) {
        return change.added.empty() &&
               std::ranges::any_of(change.removed, [&](const Statement& it) {
                 return now.work.find(change.file, it.word).value_or(it) != it;
               });
      })) {
    return disturbed;
  }
  if (!has_more_of(edit, now.index, now.work)) return spoiled;

  const bool was_restored = event.cause == Cause::restore && !has_more_of(edit, now.work, now.head);
  const bool lives_in_index =
      edits.holds(now.index, index) && edit.differs(now.index, now.head) &&
      !any_change(edit,
                  [&](const Change& it) {
                    return now.index.file(it.file) == nullptr && !it.deletes_file();
                  }) &&
      (was_restored || !edit.differs(event.before.work, now.work));
  return lives_in_index ? open : disturbed;
}

void Fates::check_report(std::size_t index, const std::string& state, const Snapshots& now) {
  ModelEdit& edit = edits.all[index];
  const bool is_closed = state == "committed" || state == "superseded";
  // An edit of which the user has committed some hunks keeps that commit when the others go.
  // So does one that was reopened and discarded before the program looked.
  const bool is_gone = state == (edit.was_split ? "committed" : "superseded") ||
                       (edit.is_reopened_unseen && is_closed);
  edit.is_reopened_unseen &= is_closed;
  const auto expect = [&](bool is_right, const char* expected) {
    if (is_right) return;
    throw Violation(formatted("an edit that is {} is listed as {}", expected, state),
                    formatted("E{}", edit.step));
  };
  switch (edit.standing) {
    case open:
      expect(state == "pending", "undisturbed");
      break;
    case stashed:
      expect(is_gone, "stashed");
      break;
    case discarded:
      expect(is_gone, "discarded");
      break;
    case committed:
      expect(state == "committed", "committed");
      break;
    case undone:
      expect(state == "undone", "undone");
      break;
    case closed:
      expect(edit.reported.empty() ? is_closed : state == edit.reported, "closed");
      break;
    case spoiled:
      expect(state == "reworked" || (is_gone && !has_own_line_in(edit, now)),
             "changed by the user");
      if (is_closed) edit.become(discarded);
      break;
    case disturbed:
      expect(is_closed || state == "undone" || !is_clean(edit, now) ||
                 shares_file_with_changed(edit, edits, now) ||
                 any_change(edit, [](const Change& it) { return it.added.empty(); }),
             "in no changed file");
      if (is_closed) edit.become(closed);
      break;
  }
  edit.reported = state;
  edit.may_be_in_stash = stashed_.contains(index);
}

}  // namespace hashline::testing::history
