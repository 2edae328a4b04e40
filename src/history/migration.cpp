// Format 1 recorded no fates. They are worked out once, as that release did on every call: by
// taking the edits back out of the working tree, the index and HEAD, from the newest to the oldest.

#include <algorithm>

#include "hashline/diff/align.hpp"
#include "hashline/history/file_history.hpp"
#include "hashline/history/take_back.hpp"
#include "hashline/record/weave_observe.hpp"
#include "reconcile.hpp"

namespace hashline {
namespace {

/// One tree, on its way back through the edits.
class Peeler {
 public:
  explicit Peeler(Tree tree) : files_(std::move(tree)) {}

  FileState& operator[](const RepoPath& path) { return files_[path]; }

  /// Takes the change out, and returns it as it fits here. Nothing where it does not.
  std::optional<Transition> peel(const FileChange& change,
                                 const std::function<TextPtr()>& find_after) {
    const FileState now = files_[change.path()];
    if (now.exists() != change.to.has_value() ||
        (change.is_move() && files_[*change.from].exists()) ||
        (change.changes_mode && now.executable != change.executable)) {
      return std::nullopt;
    }
    const TextPtr text = now.exists() ? now.text : make_text("");
    const bool is_exact = !change.to || now.id == change.after;
    const TextPtr after = is_exact ? text : find_after();
    if (!after) return std::nullopt;
    const LineMap map = is_exact ? LineMap(0, 0) : align(after->lines(), text->lines());
    const std::optional<TakenBack> back = take_back(change, *after, map, *text);
    if (!back) return std::nullopt;
    files_[change.path()] = {};
    Transition made{change.from, change.to, {}, now, inverted(back->hunks)};
    if (change.from || !back->text->bytes().empty()) {
      made.before = {back->text, is_exact ? std::optional(change.before) : std::nullopt,
                     change.encoding,
                     change.to ? now.executable != change.changes_mode : change.executable};
    }
    if (change.from) files_[*change.from] = made.before;
    // Where others have added lines to a new file, the edit made it without them.
    if (!change.from && made.before.exists()) {
      made = {std::nullopt,
              change.to,
              {},
              {after, change.after, change.encoding, now.executable},
              hunks_of(change.splices)};
    }
    return made;
  }

 private:
  TreeOverlay files_;
};

struct Peeled {
  EditPtr edit;
  Place place = Place::worktree;
  std::vector<Transition> files;
  bool lost_file = false;
};

class Migration {
 public:
  explicit Migration(Chains& chains)
      : chains_(chains),
        locked_(chains.locked()),
        git_(locked_.git()),
        worktree_([this](const RepoPath& path) { return worktree_state(locked_, path); }),
        index_([this](const RepoPath& path) {
          return text_state(git_, path, index_entries(git_)(path));
        }),
        head_([this](const RepoPath& path) {
          return text_state(git_, path, git_.head_entry(path));
        }) {}

  void run(const std::vector<EditPtr>& edits) {
    PathSet paths;
    for (const EditPtr& edit : edits) paths.merge(edit->paths());
    git_.expect_entries(paths);
    ignored_ = git_.ignored(paths);
    for (const EditPtr& edit : edits) {
      if (!undone_.contains(edit->id)) undone_.insert(edit->undoes.begin(), edit->undoes.end());
      sort(edit);
    }
    cancel_undos(edits);
    std::uint64_t order = 0;
    std::for_each(open_.rbegin(), open_.rend(),
                  [&](const Peeled& peeled) { reopen(peeled, ++order); });
    for (const Found& found : find_files(git_, every(chains_), View::head, head_entries(git_))) {
      Weave& weave = found.chain->weave;
      observe(weave, View::head, found.path, text_state(git_, found.path, found.entry));
      copy_view(weave, View::head, View::last_head);
    }
    for (Fate* fate : {&committed_, &cancelled_, &ignored_edits_, &undos_})
      chains_.note(std::move(*fate));
  }

 private:
  bool agree(Peeler& tree, const FileChange& change) {
    PathSet paths;
    change.add_paths_to(paths);
    return std::ranges::all_of(paths, [&](const RepoPath& path) {
      return tree[path].exists() == head_[path].exists() &&
             same_lines(tree[path].lines(), head_[path].lines()) &&
             (!change.changes_mode || tree[path].executable == head_[path].executable);
    });
  }

  void sort(const EditPtr& edit) {
    Peeled peeled{edit};
    bool in_head = false;
    bool all_ignored = true;
    for (const FileChange& change : edit->files) {
      if (ignored_.contains(change.path()) &&
          ignored_.contains(change.from.value_or(change.path())))
        continue;
      all_ignored = false;
      TextPtr after;
      const auto find_after = [&] {
        if (!after)
          after = histories_.try_emplace(*change.to, locked_, *change.to)
                      .first->second.text_of(change.after);
        return after;
      };
      const bool unchanged = agree(worktree_, change);
      const bool unstaged = agree(index_, change);
      std::optional<Transition> made = worktree_.peel(change, find_after);
      std::optional<Transition> staged = index_.peel(change, find_after);
      const bool was_pending = (made && !unchanged) || (staged && !unstaged);
      // An edit that the files have been through and left behind is in no commit.
      const bool is_round_trip = !was_pending && on_round_trip(change, edit->id);
      if ((!was_pending || !change.splices.empty() || !made) && head_.peel(change, find_after)) {
        in_head = !is_round_trip;
      } else if (made && !unchanged && (edit->place == Place::worktree || !staged)) {
        peeled.files.push_back(*std::move(made));
      } else if (staged && !unstaged) {
        peeled.place = Place::index;
        peeled.files.push_back(*std::move(staged));
      } else {
        peeled.lost_file = true;
      }
    }
    if (all_ignored) ignored_edits_.edits.push_back({edit->id});
    if (!peeled.files.empty()) {
      open_.push_back(std::move(peeled));
    } else if (in_head) {
      committed_.edits.push_back({edit->id});
    }
  }

  /// Notes the edits that together lead a file back to a version that it had.
  bool on_round_trip(const FileChange& change, EditId id) {
    Way& way = ways_[change.path()];
    if (change.before == change.after) return false;
    if (way.start != change.after) way = {};
    way.start = change.before;
    way.by_result[change.after] = way.edits.size();
    way.edits.push_back(id);
    const auto trip = way.by_result.find(change.before);
    if (trip == way.by_result.end()) return false;
    round_trips_.insert(way.edits.begin() + static_cast<std::ptrdiff_t>(trip->second),
                        way.edits.end());
    return true;
  }

  /// An edit and its undo cancel out, unless the undo alone is pending.
  void cancel_undos(const std::vector<EditPtr>& edits) {
    EditSet open;
    for (const Peeled& peeled : open_) open.insert(peeled.edit->id);
    EditSet pairs;
    for (const EditPtr& undo : edits) {
      if (undo->undoes.empty() || pairs.contains(undo->id) || undone_.contains(undo->id)) continue;
      const EditId edit = undo->undoes.front();
      if (!open.contains(undo->id) || open.contains(edit)) pairs.insert({undo->id, edit});
    }
    for (const EditId id : pairs) undos_.edits.push_back({id});
    for (Peeled& peeled : open_) {
      if (pairs.contains(peeled.edit->id)) peeled.files.clear();
    }
    std::erase_if(committed_.edits,
                  [&](const Fate::Edit& edit) { return round_trips_.contains(edit.id); });
    for (const EditId id : round_trips_) {
      if (!open.contains(id)) cancelled_.edits.push_back({id});
    }
  }

  void reopen(const Peeled& peeled, std::uint64_t order) {
    Part part{*peeled.edit, std::nullopt, peeled.lost_file};
    part.edit.files.clear();
    part.edit.order = order;
    part.edit.place = peeled.place;
    if (peeled.files.size() == 1) part.siblings.emplace();
    for (const Transition& made : peeled.files) {
      const RepoPath& from = made.from.value_or(made.path());
      Chain* chain = chains_.at(from, view_of(peeled.place));
      if (chain == nullptr) chain = chains_.at(from);
      if (chain == nullptr) chain = &chains_.add(start_weave(from, made.before));
      observe(chain->weave, view_of(peeled.place), from, made.before);
      Step step = Step::of(part, made);
      step.key = kUnnamedVersion;
      add_step(chain->weave, std::move(step));
    }
  }

  /// An unbroken run of edits to one file, newest first.
  struct Way {
    std::vector<EditId> edits;
    std::map<ObjectId, std::size_t> by_result;
    ObjectId start;
  };

  Chains& chains_;
  LockedWorktree& locked_;
  GitState& git_;
  Peeler worktree_;
  Peeler index_;
  Peeler head_;
  PathSet ignored_;
  std::map<RepoPath, FileHistory> histories_;
  std::map<RepoPath, Way> ways_;
  EditSet round_trips_;
  EditSet undone_;
  std::vector<Peeled> open_;
  Fate committed_{Fate::Kind::committed};
  Fate cancelled_{Fate::Kind::cancelled};
  Fate ignored_edits_{Fate::Kind::ignored};
  Fate undos_{Fate::Kind::undone};
};

}  // namespace

void migrate(Chains& chains) {
  const Journal journal = chains.locked().workspace().journal();
  Journal::Reader reader(journal);
  std::vector<EditPtr> edits;
  for (std::optional<RecordHead> head; (head = reader.skim()) && head->format == 1;) {
    edits.push_back(journal.edit(*head));
  }
  chains.load_all();
  if (!edits.empty() && chains.all().empty()) Migration(chains).run(edits);
}

}  // namespace hashline
