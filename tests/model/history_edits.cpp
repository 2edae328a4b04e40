#include "history_edits.hpp"

#include <algorithm>

#include "hashline/text/format.hpp"

namespace hashline::testing::history {
namespace {

bool starts_with_name(const Statements& statements) {
  return !statements.empty() && statements.front().word.source == Source::file_name;
}

/// Whether the words that both files have stand in the same order.
bool agree_on_order(const File* one, const File* other) {
  if (one == nullptr || other == nullptr) return true;
  std::size_t last = 0;
  for (const Statement& statement : one->statements) {
    const std::size_t place = other->place_of(statement.word).value_or(last);
    if (place < last) return false;
    last = place;
  }
  return true;
}

}  // namespace

bool contains(const Statements& statements, Word word) {
  for (const Statement& statement : statements) {
    if (statement.word == word) return true;
  }
  return false;
}

bool Change::removes_name() const {
  return starts_with_name(removed);
}

bool Change::adds_name() const {
  return starts_with_name(added);
}

bool Change::leaves_old_name_in(const Snapshot& snapshot) const {
  return deletes_file() && snapshot.file(file) != nullptr && snapshot.file(file)->name != name;
}

bool Change::differs(const Snapshot& one, const Snapshot& other) const {
  const auto differ = [&](const Statement& statement) {
    return one.has(file, statement.word) != other.has(file, statement.word);
  };
  return std::ranges::any_of(added, differ) || std::ranges::any_of(removed, differ);
}

std::string Change::shown() const {
  return formatted("f{}: {} [{} -> {}] {}", file, above ? above->word.text() : "^",
                   words_of(removed), words_of(added), below ? below->word.text() : "$");
}

void ModelEdit::become(Standing next) {
  if (next != standing) reported.clear();
  standing = next;
}

bool ModelEdit::is_live() const {
  const bool is_away = standing == Standing::stashed || standing == Standing::discarded;
  return may_be_committed() || standing == Standing::spoiled || (is_away && reported.empty());
}

bool ModelEdit::may_be_committed() const {
  return standing == Standing::open || standing == Standing::disturbed;
}

bool ModelEdit::differs(const Snapshot& one, const Snapshot& other) const {
  return std::ranges::any_of(changes, [&](const Change& it) { return it.differs(one, other); });
}

bool ModelEdit::adds(Word word) const {
  return std::ranges::any_of(changes, [&](const Change& it) { return contains(it.added, word); });
}

bool ModelEdit::removes(Word word) const {
  return std::ranges::any_of(changes, [&](const Change& it) { return contains(it.removed, word); });
}

bool Edits::holds(const Snapshot& snapshot, std::size_t index, const Change& change) const {
  const auto is_there = [&](const Statement& it) { return snapshot.has(change.file, it.word); };
  const auto was_replaced = [&](const Statement& statement) {
    for (std::size_t later = index + 1; later < all.size(); ++later) {
      if (all[later].standing == Standing::undone) continue;
      if (all[later].standing == Standing::discarded) continue;
      for (const Change& other : all[later].changes) {
        if (contains(other.removed, statement.word) && holds(snapshot, later, other)) return true;
      }
    }
    return false;
  };
  return std::ranges::none_of(change.removed, is_there) &&
         std::ranges::all_of(change.added,
                             [&](const Statement& it) { return is_there(it) || was_replaced(it); });
}

bool Edits::holds(const Snapshot& snapshot, std::size_t index) const {
  return std::ranges::all_of(all[index].changes,
                             [&](const Change& it) { return holds(snapshot, index, it); });
}

Chosen Edits::partners(std::size_t index) const {
  Chosen found;
  for (std::size_t other = 0; other < all.size(); ++other) {
    if (other == index || !all[other].is_live()) continue;
    const auto is_shared = [&](const Statement& statement) {
      return all[other].adds(statement.word) || all[other].removes(statement.word);
    };
    for (const Change& change : all[index].changes) {
      if (std::ranges::any_of(change.added, is_shared)) found.insert(other);
      if (std::ranges::any_of(change.removed, is_shared)) found.insert(other);
    }
  }
  return found;
}

bool Edits::fits(const Change& change, const Snapshot& target, const Chosen& chosen,
                 const Snapshot& work) const {
  if (change.creates_file()) return target.file(change.file) == nullptr;
  const auto is_chosen = [&](Word word) {
    return std::ranges::any_of(chosen, [&](std::size_t edit) { return all[edit].adds(word); });
  };
  const auto is_known = [&](Word word) { return target.has(change.file, word) || is_chosen(word); };
  // A line that the user had reformatted before the edit was made is the user's.
  const auto was_known = [&](const Statement& statement) {
    return target.find(change.file, statement.word) == statement || is_chosen(statement.word);
  };

  const File* file = work.file(change.file);
  const Word name = file == nullptr ? change.name : file->name;
  const bool agent_moved_it = std::ranges::any_of(all, [&](const ModelEdit& edit) {
    return edit.standing == Standing::open && edit.adds(name);
  });
  if (!is_known(name) && !(is_known(change.name) && agent_moved_it)) return false;

  if (const File* old = target.file(change.file); old != nullptr && change.deletes_file()) {
    for (const Statement& statement : old->statements) {
      const auto removes = [&](std::size_t edit) { return all[edit].removes(statement.word); };
      if (std::ranges::none_of(chosen, removes)) return false;
    }
  }
  if (!change.removed.empty()) return std::ranges::all_of(change.removed, was_known);
  if (change.above && change.below && !was_known(*change.above) && !was_known(*change.below)) {
    return false;
  }
  // The user may also have put lines on both sides since.
  const auto first = file == nullptr ? std::nullopt : file->place_of(change.added.front().word);
  const auto last = file == nullptr ? std::nullopt : file->place_of(change.added.back().word);
  return !first || !last || *first == 0 || *last + 1 == file->statements.size() ||
         is_known(file->statements[*first - 1].word) || is_known(file->statements[*last + 1].word);
}

bool Edits::all_fit(const Chosen& chosen, const Snapshot& target, const Snapshot& work) const {
  return std::ranges::all_of(chosen, [&](std::size_t edit) {
    return std::ranges::all_of(all[edit].changes, [&](const Change& change) {
      const bool is_there_already = !change.added.empty() &&
                                    target.has(change.file, change.added.front().word) &&
                                    holds(target, edit, change);
      return is_there_already || fits(change, target, chosen, work);
    });
  });
}

void Edits::check_only_whole_edits(const Snapshot& before, const Snapshot& after,
                                   const Chosen& chosen, const Snapshot& work,
                                   const std::string& where) const {
  Chosen taken;
  const auto credit = [&](Word word, const char* complaint, const auto& explains) {
    for (auto edit = chosen.rbegin(); edit != chosen.rend(); ++edit) {
      if (all[*edit].may_be_committed() && std::ranges::any_of(all[*edit].changes, explains)) {
        taken.insert(*edit);
        return;
      }
    }
    throw Violation(where + complaint, word.text());
  };
  for (const auto& [id, file] : after.files) {
    for (const Statement& statement : file.with_name()) {
      if (before.find(id, statement.word) == statement) continue;
      credit(statement.word, " got a line that no chosen edit wrote",
             [&](const Change& change) { return contains(change.added, statement.word); });
      if (work.find(id, statement.word).value_or(statement) != statement) {
        throw Violation(where + " got a line in a layout that it no longer has",
                        statement.word.text());
      }
    }
    if (!agree_on_order(&file, before.file(id)) ||
        (agree_on_order(before.file(id), work.file(id)) && !agree_on_order(&file, work.file(id)))) {
      throw Violation(where + " got lines in the wrong place", path_of(id, file.name));
    }
  }
  for (const auto& entry : before.files) {
    const FileId id = entry.first;
    for (const Statement& statement : entry.second.with_name()) {
      if (after.has(id, statement.word)) continue;
      credit(statement.word, " lost a line that no chosen edit removed", [&](const Change& change) {
        return contains(change.removed, statement.word) ||
               (change.file == id && change.deletes_file() && after.file(id) == nullptr);
      });
    }
  }
  for (const std::size_t edit : taken) {
    for (const Change& change : all[edit].changes) {
      const bool is_due = all[edit].standing == Standing::open || holds(work, edit, change);
      if (is_due && !holds(after, edit, change) && !change.leaves_old_name_in(after)) {
        throw Violation(where + " got half an edit", formatted("E{}", all[edit].step));
      }
    }
  }
}

}  // namespace hashline::testing::history
