#include "hashline/history/journal_query.hpp"

#include <algorithm>

#include "hashline/record/weave_select.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "trees.hpp"

namespace hashline {
namespace {

/// The first digits of an ID, with the edits found to have them.
struct Prefix {
  static constexpr std::size_t kShortest = 4;
  static constexpr std::size_t kLongest = 16;
  /// As many as commands print. The newest edit that has them is meant, however long the journal.
  static constexpr std::size_t kEnough = 8;

  explicit Prefix(std::string_view given)
      : name(given), value(parse_number(given, 16).value_or(0)) {
    if (name.size() < kShortest || !is_hex(name)) {
      throw Error(Code::bad_request, formatted("{} is not an edit's ID", in_quotes(name)),
                  "give at least four digits of one that 'git hashline log' lists");
    }
  }
  void offer(EditId id) {
    if (name.size() <= kLongest && id.value >> (4 * (kLongest - name.size())) == value &&
        !is_settled()) {
      found.insert(id);
    }
  }
  bool is_settled() const { return name.size() >= kEnough && !found.empty(); }

  std::string_view name;
  std::uint64_t value;
  EditSet found;
};

}  // namespace

JournalQuery::JournalQuery(LockedWorktree& locked, History* history)
    : history_(history), journal_(locked.workspace().journal()), reader_(journal_) {
  if (history == nullptr) return;
  const std::vector<Fate>& unsaved = history->chains().fates();
  std::for_each(unsaved.rbegin(), unsaved.rend(), [this](const Fate& fate) { note(fate); });
}

void JournalQuery::note(Fate fate) {
  const auto shared = std::make_shared<const Fate>(std::move(fate));
  for (const Fate::Edit& edit : shared->edits) fates_[edit.id].emplace_back(shared, edit);
}

void JournalQuery::add(EditPtr edit) {
  const EditId id = edit->id;
  ages_.emplace(id, edits_.size());
  LoggedEdit& entry = edits_.emplace_back(LoggedEdit{std::move(edit), EditState::superseded});
  if (auto undo = undone_by_.extract(id)) {
    entry.undone_by = undo.mapped();
  } else {
    for (const EditId undone : entry.edit->undoes) undone_by_.emplace(undone, id);
  }
  const auto fates = fates_.extract(id);
  bool decided = false;
  bool ignored = std::ranges::all_of(entry.edit->files, &FileChange::ignored);
  for (std::size_t age = 0; fates && age < fates.mapped().size(); ++age) {
    const auto& [fate, own] = fates.mapped()[age];
    if (fate->kind == Fate::Kind::reopened) break;
    ignored |= fate->kind == Fate::Kind::ignored;
    entry.destroyed |= own.destroyed;
    entry.restated |= own.restated;
    if (fate->kind == Fate::Kind::committed) entry.commits.push_back(fate);
    if (fate->kind == Fate::Kind::superseded || std::exchange(decided, true)) continue;
    entry.cancelled = fate->kind == Fate::Kind::cancelled;
    if (fate->kind == Fate::Kind::undone) entry.state = EditState::undone;
  }
  if (!entry.commits.empty() && entry.state != EditState::undone) {
    entry.state = EditState::committed;
    entry.commit = entry.commits.front()->commit;
  }
  if (ignored) entry.state = EditState::ignored;
  if (history_ == nullptr) return;
  if (history_->is_put_aside(id)) entry.state = EditState::pending;
  entry.open = history_->find(id);
  if (entry.open == nullptr) return;
  entry.state = entry.open->state;
  entry.staged = entry.open->staged;
  entry.destroyed |= entry.open->destroys;
  entry.restated |= entry.open->restated;
  entry.commit.reset();
}

const LoggedEdit* JournalQuery::at(std::size_t age) {
  while (age >= edits_.size()) {
    const std::optional<RecordHead> head = reader_.skim();
    if (!head) return nullptr;
    if (head->kind == RecordHead::Kind::fate) {
      if (std::optional<Fate> fate = journal_.fate(*head)) note(*std::move(fate));
    } else if (EditPtr edit = journal_.edit(*head)) {
      add(std::move(edit));
    } else {
      ++lost_;
    }
  }
  return &edits_[age];
}

const LoggedEdit* JournalQuery::find(EditId id) {
  while (!ages_.contains(id)) {
    if (at(edits_.size()) == nullptr) return nullptr;
  }
  return &edits_[ages_.at(id)];
}

EditSet JournalQuery::ids_named(const std::vector<std::string>& names) {
  std::vector<Prefix> prefixes(names.begin(), names.end());
  const auto offer = [&](EditId id) {
    for (Prefix& prefix : prefixes) prefix.offer(id);
  };
  if (history_ != nullptr) {
    for (const OpenEdit& open : history_->open_edits()) offer(open.edit.id);
  }
  Journal::Reader reader(journal_);
  while (!std::ranges::all_of(prefixes, &Prefix::is_settled)) {
    const std::optional<RecordHead> head = reader.skim();
    if (!head) break;
    if (head->kind == RecordHead::Kind::edit) offer(head->id);
  }
  EditSet ids;
  for (const Prefix& prefix : prefixes) {
    if (prefix.found.empty()) {
      throw Error(Code::not_found,
                  formatted("no recorded edit has the ID {}", in_quotes(prefix.name)));
    }
    if (prefix.found.size() > 1) {
      throw Error(Code::bad_request,
                  formatted("more than one edit's ID starts with {}", in_quotes(prefix.name)),
                  "give more digits");
    }
    ids.insert(*prefix.found.begin());
  }
  return ids;
}

RepoPath JournalQuery::path_now(RepoPath path, EditId since) const {
  for (std::size_t age = ages_.at(since); age-- > 0;) {
    const std::vector<FileChange>& files = edits_[age].edit->files;
    const auto change = std::ranges::find(files, path, &FileChange::from);
    if (change != files.end() && change->is_move()) path = *change->to;
  }
  return path;
}

std::vector<Transition> committed_effect(LockedWorktree& locked, const LoggedEdit& entry) {
  std::vector<Transition> effects;
  for (auto fate = entry.commits.rbegin(); fate != entry.commits.rend(); ++fate) {
    for (const Fate::File& file : (*fate)->files) {
      const std::optional<Weave> weave = closed_weave(locked, file);
      if (auto effect =
              weave ? effect_of(*weave, changes_of(*weave, {entry.edit->id})) : std::nullopt) {
        effects.push_back(*std::move(effect));
      }
    }
  }
  return effects;
}

}  // namespace hashline
