#include "hashline/history/retention.hpp"

#include <algorithm>

#include "hashline/os/files.hpp"
#include "hashline/store/worktree.hpp"
#include "reconcile.hpp"

namespace hashline {
namespace {

constexpr std::uint64_t kDay = std::uint64_t{24} * 3600;

EditSet open_and_stashed(History& history) {
  EditSet edits;
  for (const OpenEdit& open : history.open_edits()) edits.insert(open.edit.id);
  for (const std::string& file : history.chains().files().files_in(ChainFiles::Folder::stashed)) {
    for (const Weave& weave : ChainFiles::load_stashed(file).value_or(StashedEdits{}).weaves) {
      for (const Part& part : weave.parts) edits.insert(part.edit.id);
    }
  }
  return edits;
}

void prune(LockedWorktree& locked, std::uint64_t oldest) {
  History history(locked, {.writes = true});
  const EditSet open = open_and_stashed(history);
  const Journal journal = locked.workspace().journal();
  // Some room is left, so that this is not due again at once.
  const std::uint64_t limit = locked.workspace().settings().keep_size;
  const std::uint64_t room = journal.size() > limit ? limit - limit / 8 : UINT64_MAX;
  std::uint64_t used = 0;
  EditSet destroyers;
  EditSet recent;
  journal.rewrite([&](const RecordHead& head) -> std::optional<std::string> {
    const bool is_fate = head.kind == RecordHead::Kind::fate;
    // An edit's age counts from when it was closed.
    const bool is_old = head.time < oldest && !recent.contains(head.id);
    if (is_fate && !is_old) {
      for (const Fate::Edit& edit : journal.fate(head).value_or(Fate{}).edits) {
        recent.insert(edit.id);
        if (edit.destroyed) destroyers.insert(edit.id);
      }
    }
    if (!is_fate && open.contains(head.id)) return std::nullopt;
    if (!is_old && (head.precious || destroyers.contains(head.id))) return std::nullopt;
    // One huge edit must not push out all the others.
    used += std::min(journal.size(head), limit / 4);
    return is_old || used > room ? std::optional<std::string>("") : std::nullopt;
  });
}

class Eraser {
 public:
  Eraser(LockedWorktree& locked, std::vector<RepoPath> places)
      : locked_(locked), journal_(locked.workspace().journal()), places_(std::move(places)) {}

  Forgotten run() && {
    History history(locked_, {.writes = true});
    erase_chains(history.chains());
    journal_.rewrite([this](const RecordHead& head) { return erased(head); });
    for (const RepoPath& path : met_) locked_.seen_store().of(path) = {};
    locked_.seen_store().save();
    // Snapshots do not say whose they are, and are only a cache.
    locked_.workspace().snapshots().clear();
    locked_.workspace().cache() = {};
    return result_;
  }

 private:
  bool is_meant(const RepoPath& path) const {
    return met_.contains(path) || std::ranges::any_of(places_, [&](const RepoPath& place) {
             return path.is_under(place);
           });
  }

  bool is_meant(const Weave& weave) {
    const std::vector<RepoPath> paths = paths_of(weave);
    if (std::ranges::none_of(paths, [this](const RepoPath& path) { return is_meant(path); }))
      return false;
    met_.insert(paths.begin(), paths.end());
    return true;
  }

  /// What is left of an edit in its other files must not be committed as if it were all.
  void erase_chains(Chains& chains) {
    EditSet cut;
    chains.close([&](Chain& chain) {
      const bool meant = is_meant(chain.weave);
      for (const Part& part : chain.weave.parts) {
        if (meant) cut.insert(part.edit.id);
      }
      return Changes(chain.weave.changes.size(), meant);
    });
    for (Chain* chain : every(chains)) {
      for (Part& part : chain->weave.parts) part.in_doubt |= cut.contains(part.edit.id);
    }
    result_.open = cut.size();
    chains.save();
    for (const std::string& file : chains.files().files_in(ChainFiles::Folder::stashed)) {
      const StashedEdits stashed = ChainFiles::load_stashed(file).value_or(StashedEdits{});
      if (std::ranges::any_of(stashed.weaves,
                              [this](const Weave& weave) { return is_meant(weave); })) {
        remove_file(file);
      }
    }
  }

  std::optional<std::string> erased(const RecordHead& head) {
    const auto names_meant = [this](std::string_view path) {
      return is_meant(RepoPath{std::string(path)});
    };
    if (head.paths.empty() && is_meant(RepoPath{})) return "";
    if (std::ranges::none_of(head.paths, names_meant)) return std::nullopt;
    if (head.kind == RecordHead::Kind::fate) {
      std::optional<Fate> fate = journal_.fate(head);
      if (!fate || is_meant(RepoPath{})) return "";
      std::erase_if(fate->files, [this](const Fate::File& file) { return is_meant(file.path); });
      return journal_.frame(*fate);
    }
    ++result_.edits;
    const EditPtr stored = journal_.edit(head);
    if (!stored) return "";
    EditRecord edit = *stored;
    for (FileChange& change : edit.files) {
      if (!is_meant(change.path()) && !is_meant(change.from.value_or(change.path()))) continue;
      change.add_paths_to(met_);
      change.splices.clear();
      change.surroundings.clear();
      change.forgotten = true;
    }
    return std::ranges::all_of(edit.files, &FileChange::forgotten) ? "" : journal_.frame(edit);
  }

  LockedWorktree& locked_;
  Journal journal_;
  std::vector<RepoPath> places_;
  PathSet met_;
  Forgotten result_;
};

}  // namespace

void prune_history_if_due(Workspace& workspace) {
  const Journal journal = workspace.journal();
  const std::uint64_t now = seconds_now();
  if (!workspace.state().writable() || journal.pruned_at() + kDay > now) return;
  try {
    LockedWorktree locked(workspace);
    const Settings& settings = workspace.settings();
    const std::uint64_t oldest = now - std::min(now / kDay, settings.keep_days) * kDay;
    if (journal.size() > settings.keep_size || journal.oldest_time().value_or(now) < oldest) {
      prune(locked, oldest);
    }
    journal.note_pruned();
  } catch (const Error&) {
    // The caller's own work is done, and the next edit tries again.
  }
}

Forgotten forget_history(Workspace& workspace, const std::vector<std::string>& paths) {
  LockedWorktree locked(workspace);
  if (!workspace.state().writable()) {
    throw Error(Code::fatal, "the git directory is read-only, so nothing can be erased");
  }
  std::vector<RepoPath> places(paths.empty() ? 1 : 0);
  for (const std::string& path : paths) places.push_back(confine(locked.repository(), path).path);
  return Eraser(locked, std::move(places)).run();
}

}  // namespace hashline
