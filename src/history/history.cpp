#include "hashline/history/history.hpp"

#include <algorithm>

#include "hashline/record/weave_observe.hpp"
#include "hashline/record/weave_select.hpp"
#include "reconcile.hpp"

namespace hashline {
namespace {

void note_moves(Chains& chains, HeadMoves& moved, RenameFinder& renames) {
  constexpr std::ptrdiff_t kRecentMoves = 16;
  const Repository& repository = chains.locked().repository();
  std::vector<HeadMove>& moves = moved.moves;
  if (moves.empty()) return;
  if (chains.all().empty() && chains.files().files_in(ChainFiles::Folder::by_path).empty()) {
    // With no edit open, only a recent reset can matter, and what follows it.
    const auto recent = moves.end() - std::min(kRecentMoves, std::ssize(moves));
    moves.erase(moves.begin(),
                std::ranges::find(recent, moves.end(), HeadMove::Kind::reset, &HeadMove::kind));
  }
  add_changes(repository, moves);
  for (const HeadMove& move : moves) {
    if (move.kind == HeadMove::Kind::commit) {
      note_commit(chains, move);
      continue;
    }
    // HEAD may come to hold an edit in other ways, which shows only against what it was before.
    chains.load_all();
    std::vector<Chain*> fresh = every(chains);
    std::erase_if(fresh, [](const Chain* chain) { return chain->weave.key(View::head) != 0; });
    const Entries before = commit_entries(repository, move.from, all_paths(fresh));
    for (const Found& found : find_files(chains.locked().git(), fresh, View::head, before)) {
      update_view(chains.locked(), found, View::head);
    }
    if (move.kind == HeadMove::Kind::reset) note_reset(chains, move, renames);
  }
}

PathSet stashed_paths(const ChainFiles& files) {
  PathSet paths;
  for (const std::string& file : files.files_in(ChainFiles::Folder::stashed)) {
    for (const Weave& weave : ChainFiles::load_stashed(file).value_or(StashedEdits{}).weaves) {
      for (RepoPath& path : paths_of(weave)) paths.insert(std::move(path));
    }
  }
  return paths;
}

void update_head(Chains& chains) {
  if (every(chains).empty()) return;
  GitState& git = chains.locked().git();
  git.expect_entries(all_paths(every(chains)));
  update_views(chains, View::head, head_entries(git));
}

/// To git, a file that is moved to an ignored path is deleted.
std::vector<Transition> without_ignored(GitState& git, std::vector<Transition> transitions) {
  PathSet made;
  for (const Transition& transition : transitions) {
    if (transition.to && transition.to != transition.from) made.insert(*transition.to);
  }
  const PathSet ignored = made.empty() ? made : git.ignored(made);
  for (Transition& transition : transitions) {
    if (!transition.to || !ignored.contains(*transition.to)) continue;
    transition = {transition.from,
                  std::nullopt,
                  transition.before,
                  FileState{},
                  {Hunk{transition.before.lines().all(), {}}}};
  }
  std::erase_if(transitions, [](const Transition& one) { return !one.from && !one.to; });
  return transitions;
}

}  // namespace

Changes Choice::changes_in(const Weave& weave) const {
  Changes changes = changes_of(weave, edits);
  if (!hunk) return changes;
  const std::vector<RepoPath> paths = paths_of(weave);
  for (ChangeNumber change = 1; change < changes.size(); ++change) {
    changes[change] = changes[change] && paths.front() == hunk->path &&
                      weave.changes[change].serial == hunk->serial;
  }
  return changes;
}

History::History(LockedWorktree& locked, const Scope& scope) : locked_(locked), chains_(locked) {
  const std::optional<HeadMark> mark = chains_.files().mark();
  HeadMoves moved = head_moves_since(locked.repository(), mark);
  scope.paths ? chains_.load(*scope.paths) : chains_.load_all();
  chains_.load(stashed_paths(chains_.files()));
  if (!mark) migrate(chains_);
  if (mark != moved.end) chains_.note(chains_.files().append_for(moved.end));
  RenameFinder renames(locked, moved.moves.empty() ? std::nullopt : moved.moves.front().from);
  note_moves(chains_, moved, renames);

  const bool hidden = work_may_be_hidden(locked.repository());
  const PathSet editing = scope.writes ? scope.paths.value_or(PathSet{}) : PathSet{};
  update_head(chains_);
  note_worktree(chains_, renames, hidden ? &editing : nullptr);
  put_aside_ = note_unstashed(chains_, hidden);
  update_head(chains_);
  for (Chain* chain : every(chains_)) {
    if (chain->changed) catch_up(chain->weave, View::head);
  }
  if (!every(chains_).empty()) update_views(chains_, View::index, index_entries(locked.git()));
  open_ = settle_edits(chains_, moved.end, hidden, put_aside_);
  for (std::size_t place = 0; place < open_.size(); ++place) places_[open_[place].edit.id] = place;
  try {
    chains_.save();
  } catch (const Error&) {
    // On a full disk one can still look. The next command finds the same again.
    if (scope.writes) throw;
  }
}

const OpenEdit* History::find(EditId id) const {
  const auto place = places_.find(id);
  return place == places_.end() ? nullptr : &open_[place->second];
}

Chain& History::chain_for(const RepoPath& path, Place place) {
  Chain* chain = chains_.at(path, view_of(place));
  if (chain != nullptr && !chain->weave.parts.empty()) return *chain;
  if (chain == nullptr) chain = &chains_.add({});
  chain->weave = start_weave(path, worktree_state(locked_, path));
  // A path that another file has left is that file's in HEAD and the index.
  const bool is_vacated =
      chains_.at(path, View::head) != nullptr && !path_in(chain->weave, View::worktree);
  GitState& git = locked_.git();
  update_view(locked_, {chain, path, is_vacated ? std::nullopt : git.head_entry(path)}, View::head);
  const bool is_taken = chains_.at(path, View::index) != nullptr && is_vacated;
  update_view(locked_, {chain, path, is_taken ? std::nullopt : index_entries(git)(path)},
              View::index);
  chain->head_changed = false;
  return *chain;
}

std::vector<Transition> History::change_view(
    View view, const Choice& choice, const std::function<void(Weave&, const Changes&)>& change) {
  GitState& git = locked_.git();
  std::vector<Transition> transitions;
  for (Chain* chain : every(chains_)) {
    Weave& weave = chain->weave;
    const Changes changes = choice.changes_in(weave);
    const auto first = std::ranges::find(changes, true);
    if (first == changes.end()) continue;
    const bool is_first_time = exact_.emplace(chain, view).second;
    if (view == View::planned && is_first_time) copy_view(weave, View::head, view);
    FileState before;
    if (const auto path = path_in(weave, view); path && view != View::worktree && is_first_time) {
      before =
          git.state(*path, view == View::index ? index_entries(git)(*path) : git.head_entry(*path));
      observe(weave, view, *path, before);
    }
    change(weave, changes);
    if (view != View::planned) chain->changed = true;
    std::optional<Transition> made = difference(weave, View::scratch, view);
    if (!made) continue;
    if (!made->from && view != View::worktree && is_first_time && git.index_entry(*made->to) &&
        text_state(git, *made->to, git.index_entry(*made->to)).text == nullptr) {
      throw Inseparable(weave.part_of(static_cast<ChangeNumber>(first - changes.begin())).edit.id,
                        *made->to, "makes a file that is there already");
    }
    if (before.exists()) made->after.encoding = (made->before = before).encoding;
    weave.key(view) = kUnnamedVersion;
    transitions.push_back(*std::move(made));
  }
  return transitions;
}

std::vector<Transition> History::add_to(View view, const Choice& choice) {
  dropping_.clear();
  return without_ignored(locked_.git(),
                         change_view(view, choice, [&](Weave& weave, const Changes& changes) {
                           const std::optional<RepoPath> path = path_in(weave, view);
                           if (apply_changes(weave, view, changes)) {
                             dropping_.insert(path.value_or(paths_of(weave).front()));
                           }
                         }));
}

std::vector<Transition> History::take_out_of(View view, const Choice& choice) {
  return change_view(view, choice, [&](Weave& weave, const Changes& changes) {
    copy_view(weave, view, View::scratch);
    revert_changes(weave, view, changes);
  });
}

void History::note_stored(View view, std::span<const Transition> transitions) {
  for (const Transition& transition : transitions) {
    Chain* chain = chains_.at(transition.path(), view);
    if (chain == nullptr) continue;
    chain->weave.key(view) =
        version_key(transition.path(), transition.after.id, transition.after.executable);
    chain->changed = true;
  }
}

void History::pass_over(const EditSet& edits) {
  // What they destroyed comes back beside lines that may be in no commit, so those are kept too.
  Fate fate = fate_of(
      chains_, [&](Chain& chain) { return changes_of(chain.weave, edits); }, View::worktree,
      nullptr);
  fate.commit = locked_.git().head();
  chains_.note(std::move(fate));
  chains_.close(edits);
  chains_.save();
}

void History::disown(const Choice& choice) {
  Fate fate{Fate::Kind::superseded};
  for (const OpenEdit& open : open_) {
    if (open.destroys && choice.edits.contains(open.edit.id))
      fate.edits.push_back({open.edit.id, true});
  }
  chains_.note(std::move(fate));
  chains_.close([&](Chain& chain) { return choice.changes_in(chain.weave); });
  chains_.save();
}

std::vector<Choice::Hunk> History::hunks_of(EditId id) {
  std::vector<Choice::Hunk> hunks;
  for (const Chain* chain : every(chains_)) {
    const Weave& weave = chain->weave;
    for (ChangeNumber change = 1; change < weave.changes.size(); ++change) {
      if (weave.part_of(change).edit.id == id)
        hunks.push_back({paths_of(weave).front(), weave.changes[change].serial});
    }
  }
  std::ranges::stable_sort(hunks, std::less<>(), &Choice::Hunk::path);
  return hunks;
}

std::vector<Transition> History::effect_of(const Choice& choice) {
  std::vector<Transition> transitions;
  for (const Chain* chain : every(chains_)) {
    if (auto effect = hashline::effect_of(chain->weave, choice.changes_in(chain->weave))) {
      transitions.push_back(*std::move(effect));
    }
  }
  return transitions;
}

bool is_caught_up(LockedWorktree& locked) {
  const ChainFiles files(locked.workspace().state());
  const std::optional<HeadMark> mark = files.mark();
  return mark && files.files_in(ChainFiles::Folder::moved).empty() &&
         files.files_in(ChainFiles::Folder::stashed).empty() &&
         head_moves_since(locked.repository(), mark).end == *mark;
}

void note_own_commit(LockedWorktree& locked, const HeadMove& commit) {
  Chains chains(locked);
  const HeadMoves moved = head_moves_since(locked.repository(), chains.files().mark(), commit.to);
  // After a hook that made commits of its own, the next command catches up.
  if (moved.moves.size() != 1 || moved.moves.front().to != commit.to) return;
  note_commit(chains, commit);
  chains.note(chains.files().append_for(moved.end));
  chains.save();
}

}  // namespace hashline
