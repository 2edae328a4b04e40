#include "hashline/history/credits.hpp"

#include <algorithm>

#include "hashline/record/weave_observe.hpp"
#include "trees.hpp"

namespace hashline {
namespace {

/// `chains` are copies, whose views it changes.
std::vector<FileCredit> credits_in(LockedWorktree& locked, std::list<Chain> chains,
                                   const EntryChanges& changes) {
  GitState& git = locked.git();
  const auto side = [&](std::optional<Entry> EntryChange::*which) -> Entries {
    return [&git, &changes, which](const RepoPath& path) {
      const auto change = changes.find(path);
      return change == changes.end() ? git.head_entry(path) : change->second.*which;
    };
  };
  std::vector<Chain*> all;
  for (Chain& chain : chains) all.push_back(&chain);
  for (const Found& found : find_files(git, all, View::head, side(&EntryChange::before))) {
    update_view(locked, found, View::head);
  }
  std::vector<FileCredit> credits;
  for (const Found& found : find_files(git, all, View::planned, side(&EntryChange::after))) {
    update_view(locked, found, View::planned, true);
    Weave& weave = found.chain->weave;
    const RepoPath path =
        found.entry ? found.path : path_in(weave, View::head).value_or(found.path);
    Credit credit = credit_in(weave, View::planned);
    if (!credit.has_edits || !changes.contains(path)) continue;
    credits.push_back({path, std::move(credit), edits_alone(std::move(weave), View::planned)});
  }
  return credits;
}

bool is_among(const Weave& weave, const EntryChanges& changes) {
  return std::ranges::any_of(paths_of(weave),
                             [&](const RepoPath& path) { return changes.contains(path); });
}

}  // namespace

std::vector<FileCredit> credits_of(History& history, const EntryChanges& changes) {
  std::list<Chain> copies;
  for (const Chain* chain : every(history.chains())) {
    if (is_among(chain->weave, changes)) copies.push_back({chain->weave});
  }
  return credits_in(history.chains().locked(), std::move(copies), changes);
}

std::vector<FileCredit> credits_of_commit(LockedWorktree& locked, const EntryChanges& changes,
                                          std::uint64_t since) {
  const Journal journal = locked.workspace().journal();
  Journal::Reader reader(journal);
  std::list<Chain> chains;
  for (std::optional<RecordHead> head; (head = reader.skim()) && head->time >= since;) {
    const std::optional<Fate> fate =
        head->kind == RecordHead::Kind::fate ? journal.fate(*head) : std::nullopt;
    for (const Fate::File& file : fate.value_or(Fate{}).files) {
      const auto later = std::ranges::find(
          chains, file.path, [](const Chain& chain) { return paths_of(chain.weave).back(); });
      if (later == chains.end() && !changes.contains(file.path)) continue;
      std::optional<Weave> weave = closed_weave(locked, file);
      if (!weave) continue;
      if (later == chains.end()) {
        chains.push_back({*std::move(weave)});
      } else {
        join(*weave, later->weave);
        later->weave = *std::move(weave);
      }
    }
  }
  return credits_in(locked, std::move(chains), changes);
}

}  // namespace hashline
