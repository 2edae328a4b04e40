#include "trees.hpp"

#include <algorithm>

#include "hashline/record/weave_observe.hpp"
#include "hashline/record/weave_packing.hpp"
#include "hashline/text/hash.hpp"

namespace hashline {
namespace {

FileState if_text(FileState state) {
  return state.id ? std::move(state) : FileState{};
}

/// A hash of each word with the one before it, which a change of layout leaves as it is.
std::vector<std::uint64_t> word_pairs(std::string_view text) {
  const auto is_letter = [](unsigned char c) { return c > 127 || std::isalnum(c) != 0; };
  std::vector<std::uint64_t> pairs;
  std::uint64_t last = 0;
  for (const auto* word = text.begin();
       (word = std::find_if(word, text.end(), is_letter)) != text.end();) {
    const auto* end = std::find_if_not(word, text.end(), is_letter);
    const std::uint64_t hash = hash_bytes({std::exchange(word, end), end});
    pairs.push_back(hash + 3 * std::exchange(last, hash));
  }
  return pairs;
}

/// The path that a view had, or that it most likely has where nothing is known of it yet.
RepoPath usual_path(const Weave& weave, View view) {
  const View known = weave.key(view) != 0 ? view : View::head;
  return path_in(weave, known).value_or(paths_of(weave).back());
}

}  // namespace

Entries head_entries(GitState& git) {
  return [&git](const RepoPath& path) { return git.head_entry(path); };
}

Entries index_entries(GitState& git) {
  return [&git](const RepoPath& path) {
    const auto change = git.staged().find(path);
    if (change == git.staged().end()) return git.index_entry(path);
    return change->second.unmerged ? change->second.before : change->second.after;
  };
}

Entries commit_entries(const Repository& repository, const std::optional<ObjectId>& commit,
                       PathSet paths) {
  return [&repository, commit, paths = std::move(paths),
          entries =
              std::make_shared<std::optional<std::map<RepoPath, Entry>>>()](const RepoPath& path) {
    if (!*entries) {
      entries->emplace();
      try {
        if (commit) *entries = tree_entries(repository, *commit, paths);
      } catch (const Error&) {
        // The reflog may name a commit that was pruned.
      }
    }
    const auto found = (*entries)->find(path);
    return found == (*entries)->end() ? std::nullopt : std::optional(found->second);
  };
}

std::uint64_t Found::key() const {
  return version_key(path, entry ? std::optional(entry->id) : std::nullopt,
                     entry && entry->mode == kExecutableMode);
}

std::vector<Found> find_files(GitState& git, std::span<Chain* const> chains, View view,
                              const Entries& entries) {
  std::vector<Found> claims;
  std::map<RepoPath, std::size_t> rivals;
  std::map<const Chain*, std::size_t> choices;
  std::vector<Found> found;
  std::map<const Chain*, std::size_t> places;
  for (Chain* chain : chains) {
    const std::vector<RepoPath> paths = paths_of(chain->weave);
    if (paths.empty()) continue;
    places[chain] = found.size();
    found.push_back({chain, paths.front()});
    for (const RepoPath& path : paths) {
      const std::optional<Entry> entry = entries(path);
      if (!entry) continue;
      claims.push_back({chain, path, entry});
      ++rivals[path];
      ++choices[chain];
    }
  }
  std::multimap<double, const Found*, std::greater<>> by_fit;
  for (const Found& claim : claims) {
    const Weave& weave = claim.chain->weave;
    const bool is_known = std::ranges::find(weave.keys, claim.key()) != weave.keys.end();
    const bool is_plain = rivals[claim.path] == 1 && choices[claim.chain] == 1;
    const double fit = is_plain || is_known
                           ? 1
                           : likeness(weave, text_state(git, claim.path, claim.entry).lines());
    by_fit.emplace(fit + (claim.path == usual_path(weave, view) ? 0.01 : 0), &claim);
  }
  for (const auto& [fit, claim] : by_fit) {
    Found& own = found[places[claim->chain]];
    if (!own.entry && rivals.erase(claim->path) > 0) own = *claim;
  }
  return found;
}

FileState text_state(GitState& git, const RepoPath& path, const std::optional<Entry>& entry) {
  try {
    return if_text(git.state(path, entry));
  } catch (const Error& error) {
    if (error.code() != Code::too_large) throw;
    return {};
  }
}

FileState worktree_state(LockedWorktree& locked, const RepoPath& path) {
  return if_text(worktree_tree(locked)(path));
}

std::optional<FileState> readable_state(LockedWorktree& locked, const RepoPath& path) {
  try {
    return worktree_state(locked, path);
  } catch (const Error&) {
    return std::nullopt;
  }
}

FileState stashed_state(GitState& git, const ObjectId& stash, const RepoPath& path,
                        bool executable) {
  std::optional<Object> blob = git.objects().find(stash.hex() + ':' + path.text);
  // Untracked files are in a stash's third parent.
  if (!blob) blob = git.objects().find(stash.hex() + "^3:" + path.text);
  if (!blob || blob->type != "blob") return {};
  return text_state(git, path, Entry{executable ? kExecutableMode : kFileMode, blob->id});
}

std::optional<RepoPath> existing_path(LockedWorktree& locked, const Weave& weave) {
  for (RepoPath& path : paths_of(weave)) {
    if (worktree_state(locked, path).exists()) return std::move(path);
  }
  return std::nullopt;
}

void update_view(LockedWorktree& locked, const Found& found, View view, bool passed_through) {
  Weave& weave = found.chain->weave;
  const std::uint64_t key = found.key();
  if (view == View::index && weave.key(View::head) == key) {
    found.chain->changed |= weave.key(view) != key;
    return copy_view(weave, View::head, view);
  }
  if (weave.key(view) == key) return;
  const bool is_first = view == View::head && weave.key(view) == 0;
  found.chain->changed = true;
  found.chain->head_changed |= view == View::head && !is_first;
  for (const View known : {View::planned, View::index, View::worktree}) {
    if (!is_first && weave.key(known) == key) return copy_view(weave, known, view);
  }
  const auto file = [&] { return text_state(locked.git(), found.path, found.entry); };
  if (is_first) {
    weave.start_key == key ? observe_start(weave, view)
                           : observe_older(weave, view, found.path, file());
    copy_view(weave, View::head, View::last_head);
  } else if (passed_through) {
    observe_commit(weave, view, found.path, file(),
                   readable_state(locked, found.path).value_or(FileState{}).lines());
  } else {
    observe(weave, view, found.path, file());
  }
  weave.key(view) = key;
}

void update_views(Chains& chains, View view, const Entries& entries) {
  for (const Found& found : find_files(chains.locked().git(), every(chains), view, entries)) {
    update_view(chains.locked(), found, view);
  }
}

std::vector<Chain*> every(Chains& chains) {
  std::vector<Chain*> all;
  for (Chain& chain : chains.all()) {
    if (!chain.weave.parts.empty()) all.push_back(&chain);
  }
  return all;
}

PathSet all_paths(std::span<Chain* const> chains) {
  PathSet paths;
  for (const Chain* chain : chains) {
    for (RepoPath& path : paths_of(chain->weave)) paths.insert(std::move(path));
  }
  return paths;
}

EditSet edits_back(GitState& git, const Weave& kept, Weave now, const Entries& base) {
  Chain chain{std::move(now)};
  const Found found = find_files(git, std::array{&chain}, View::head, base).front();
  observe_older(chain.weave, View::head, found.path, text_state(git, found.path, found.entry));
  copy_view(chain.weave, View::head, View::last_head);
  if (!shows_edits(chain.weave, kept.parts.size())) return {};
  const std::vector<Standing> earlier = standings(kept);
  const std::vector<Standing> later = standings(chain.weave);
  EditSet back;
  for (std::size_t part = 0; part < earlier.size(); ++part) {
    if (earlier[part].present && later[part].present && later[part].damage <= earlier[part].damage)
      back.insert(kept.parts[part].edit.id);
  }
  return back;
}

double likeness(const Weave& weave, const Lines& lines) {
  std::unordered_set<std::uint64_t> known;
  std::string text;
  for (const WeaveLine& line : weave.lines) text.append(line.text) += '\n';
  for (const std::uint64_t pair : word_pairs(text)) known.insert(pair);
  const std::vector<std::uint64_t> pairs = word_pairs(lines.bytes());
  const auto shared =
      std::ranges::count_if(pairs, [&](std::uint64_t pair) { return known.contains(pair); });
  return pairs.empty() ? 0 : static_cast<double>(shared) / static_cast<double>(pairs.size());
}

std::optional<Weave> closed_weave(LockedWorktree& locked, const Fate::File& file) {
  if (!file.blob) return unpack_weave(file.weave);
  if (!has_blob(locked.repository(), *file.blob)) return std::nullopt;
  try {
    const FileState state = text_state(locked.git(), file.path, Entry{kFileMode, *file.blob});
    return unpack_weave(file.weave, state.text);
  } catch (const Error&) {
    // A filter may give another text by now.
    return std::nullopt;
  }
}

}  // namespace hashline
