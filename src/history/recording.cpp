#include "hashline/history/recording.hpp"

#include <algorithm>

#include "hashline/store/worktree.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {
namespace {

std::uint64_t key_before(const Transition& transition) {
  return version_key(transition.from.value_or(transition.path()), transition.before.id,
                     transition.before.executable);
}

}  // namespace

Recording::Recording(LockedWorktree& locked, std::shared_ptr<History> history,
                     std::span<const Transition> transitions, Depth depth)
    : locked_(locked),
      files_(locked.workspace().state()),
      history_(std::move(history)),
      depth_(history_ ? Depth::views : depth),
      paths_(paths_in(transitions)) {
  // The chain of a moved file has to be stored where it is found under both names.
  if (std::ranges::any_of(transitions, [](const Transition& one) {
        return one.from && one.to && one.from != one.to;
      })) {
    depth_ = Depth::views;
  }
  PathSet unchained;
  for (const RepoPath& path : paths_) {
    const std::optional<std::uint64_t> tip = ChainFiles::tip_of(files_.file_for(path));
    if (tip) tips_[path] = *tip;
    if (!tip) unchained.insert(path);
  }
  if (!history_ && (depth_ == Depth::views || (!unchained.empty() && !is_caught_up(locked)))) {
    history_ = std::make_shared<History>(locked, History::Scope{paths_, true});
  }
  // The read before the edit has asked git already, and keeps no copy of an ignored file.
  for (const Transition& one : transitions) {
    if (one.before.id && locked.workspace().snapshots().has(*one.from, *one.before.id))
      unchained.erase(*one.from);
  }
  ignored_ = depth_ == Depth::views ? locked.git().ignored(unchained)
                                    : ignored_among(locked.repository(), unchained);
}

void Recording::add(const EditRecord& edit, std::span<const Transition> transitions) {
  constexpr std::size_t kMostSiblings = 16;
  const auto has_gap = [this](const Transition& transition) {
    const auto tip = tips_.find(transition.path());
    return tip != tips_.end() && tip->second != key_before(transition);
  };
  if (!history_ && std::ranges::any_of(transitions, has_gap)) {
    history_ = std::make_shared<History>(locked_, History::Scope{paths_, true});
  }
  std::vector<const Transition*> chained;
  PathSet paths;
  for (const Transition& transition : transitions) {
    if (is_ignored(transition.path()) && is_ignored(transition.from.value_or(transition.path())))
      continue;
    chained.push_back(&transition);
    paths.insert(transition.path());
  }
  Part part{{edit.id, edit.time, edit.order, edit.origin, edit.message, edit.place, edit.undoes}};
  for (const Transition* transition : chained) {
    if (paths.size() <= kMostSiblings) (part.siblings = paths)->erase(transition->path());
    add_step_for(part, *transition);
  }
}

void Recording::add(const EditRecord& undo, std::span<const Transition> transitions,
                    const Undoing& undoing) {
  Chains& chains = history_->chains();
  Fate undone{Fate::Kind::undone};
  if (undoing.redone) {
    const EditRecord& edit = *undoing.redone;
    add({edit.id, edit.time, undo.order, edit.origin, edit.message, undo.place, edit.undoes},
        undoing.steps);
    chains.note(Fate{Fate::Kind::reopened, 0, {{edit.id}}});
  } else {
    add(undo, undoing.steps);
  }
  if (undoing.redone || undoing.steps.empty()) undone.edits.push_back({undo.id});
  if (!undoing.restores_users_work) history_->note_stored(view_of(undo.place), transitions);

  chains.close([&](Chain& chain) { return undoing.cancelled.changes_in(chain.weave); });
  EditSet closed = undoing.cancelled.edits;
  for (const Chain& chain : chains.all()) {
    for (const Part& part : chain.weave.parts) closed.erase(part.edit.id);
  }
  for (const EditId id : closed) undone.edits.push_back({id});
  chains.note(std::move(undone));
}

void Recording::add_step_for(const Part& part, const Transition& transition) {
  const RepoPath path = transition.from.value_or(transition.path());
  Chain* chain = depth_ == Depth::views ? &history_->chain_for(path, part.edit.place)
                 : history_             ? history_->chains().at(path)
                                        : nullptr;
  const bool is_open = chain != nullptr && (depth_ == Depth::views || !chain->weave.parts.empty());
  const std::uint64_t tip = is_open ? chain->weave.key(view_of(part.edit.place)) : kUnnamedVersion;
  if (tip != kUnnamedVersion && tip != key_before(transition)) {
    throw Error(Code::stale,
                formatted("{} changed while the edit was being written",
                          in_quotes(shown_path(locked_.repository(), path))),
                "read it again");
  }
  Step step = Step::of(part, transition);
  if (depth_ == Depth::views) {
    add_step(chain->weave, std::move(step));
    chain->changed = true;
    return;
  }
  const bool continues = history_ ? is_open : tips_.contains(path);
  Append append{is_open ? chain->file : files_.file_for(path)};
  if (!continues) append.bytes = ChainFiles::frames_for(path, transition.before);
  append.bytes += ChainFiles::frames_for(step);
  appends_.push_back(std::move(append));
}

void Recording::add_to(Transaction& transaction) {
  if (history_) history_->chains().add_to(transaction);
  std::ranges::move(appends_, std::back_inserter(transaction.appends));
}

void Recording::note_written() {
  if (history_) history_->chains().note_saved();
}

}  // namespace hashline
