#include "hashline/history/chains.hpp"

#include <algorithm>

#include "hashline/os/files.hpp"

namespace hashline {

void Chains::load_file(const std::string& file) {
  if (!tried_.insert(file).second) return;
  ChainFiles::Loaded loaded = ChainFiles::load(file);
  if (loaded.weave) {
    chains_.push_back({*std::move(loaded.weave), file, loaded.had_steps});
  } else if (stat_if_exists(file)) {
    remove_file(file);
  }
}

/// Whether an edit has a file that was not found under the name that it had.
bool Chains::lacks_parts() const {
  ByEdit<std::size_t> found;
  for (const Chain& chain : chains_) {
    for (const Part& part : chain.weave.parts) ++found[part.edit.id];
  }
  return std::ranges::any_of(chains_, [&](const Chain& chain) {
    return std::ranges::any_of(chain.weave.parts, [&](const Part& part) {
      return !part.siblings || found[part.edit.id] <= part.siblings->size();
    });
  });
}

void Chains::load(const PathSet& paths) {
  constexpr std::size_t kMostToTry = 256;
  if (has_all_) return;
  if (paths.size() > kMostToTry) return load_all();
  const std::size_t known = chains_.size();
  if (!std::exchange(has_moved_, true)) {
    for (const std::string& file : files_.files_in(ChainFiles::Folder::moved)) load_file(file);
  }
  for (const RepoPath& path : paths) load_file(files_.file_for(path));
  if (chains_.size() == known) return;
  // The list grows meanwhile.
  for (auto chain = std::next(chains_.begin(), static_cast<std::ptrdiff_t>(known));
       chain != chains_.end(); ++chain) {
    for (const RepoPath& path : paths_of(chain->weave)) load_file(files_.file_for(path));
    for (const Part& part : chain->weave.parts) {
      for (const RepoPath& path : part.siblings.value_or(PathSet{}))
        load_file(files_.file_for(path));
    }
  }
  if (lacks_parts()) load_all();
}

void Chains::load_all() {
  if (std::exchange(has_all_, true)) return;
  for (const auto folder : {ChainFiles::Folder::moved, ChainFiles::Folder::by_path}) {
    for (const std::string& file : files_.files_in(folder)) load_file(file);
  }
}

Chain& Chains::add(Weave weave) {
  return chains_.emplace_back(Chain{.weave = std::move(weave), .changed = true});
}

Chain* Chains::at(const RepoPath& path, View view) {
  Chain* gone = nullptr;
  for (Chain& chain : chains_) {
    const auto marks = chain.weave.mark_lines();
    if (std::ranges::find(marks, path.text, &WeaveLine::text) == marks.end()) continue;
    const std::optional<RepoPath> now = path_in(chain.weave, view);
    if (now == path) return &chain;
    if (!now && paths_of(chain.weave).front() == path) gone = &chain;
  }
  return gone;
}

void Chains::note(Fate fate) {
  fate.time = seconds_now();
  if (!fate.edits.empty()) fates_.push_back(std::move(fate));
}

void Chains::close(const std::function<Changes(Chain&)>& changes_in) {
  EditSet cut;
  for (Chain& chain : chains_) {
    const Changes changes = changes_in(chain);
    if (std::ranges::find(changes, true) == changes.end()) continue;
    for (ChangeNumber change = 1; change < changes.size(); ++change) {
      if (changes[change]) cut.insert(chain.weave.part_of(change).edit.id);
    }
    forget_changes(chain.weave, changes);
    chain.changed = true;
  }
  for (Chain& chain : chains_) {
    for (Part& part : chain.weave.parts) {
      if (cut.contains(part.edit.id)) chain.changed = part.split = true;
    }
  }
}

void Chains::close(const EditSet& edits) {
  if (!edits.empty()) close([&](Chain& chain) { return changes_of(chain.weave, edits); });
}

std::string Chains::file_for(const Chain& chain) const {
  if (chain.weave.parts.empty()) return {};
  const std::vector<RepoPath> paths = paths_of(chain.weave);
  std::string by_path = files_.file_for(paths.front());
  if (paths.size() == 1 && (chain.file == by_path || !stat_if_exists(by_path))) return by_path;
  const std::string moved = files_.moved_file_for(chain.weave);
  return parent_of(chain.file) == parent_of(moved) ? chain.file : moved;
}

void Chains::add_to(Transaction& transaction) {
  const std::size_t first = transaction.appends.size();
  for (const Fate& fate : fates_) transaction.records += locked_.workspace().journal().frame(fate);
  std::ranges::move(std::exchange(appends_, {}), std::back_inserter(transaction.appends));
  std::set<std::string> taken;
  for (Chain& chain : chains_) {
    if (!std::exchange(chain.changed, false)) continue;
    std::string file = file_for(chain);
    if (!file.empty() && !taken.insert(file).second) file = files_.moved_file_for(chain.weave);
    if (!chain.file.empty() && chain.file != file) {
      transaction.appends.push_back({chain.file, ChainFiles::frames_for_end()});
    }
    // A move or a commit leaves lines behind that no view holds.
    forget_changes(chain.weave, Changes(chain.weave.changes.size()));
    if (!file.empty()) transaction.appends.push_back({file, ChainFiles::frames_for(chain.weave)});
    chain.file = file;
  }
  for (const Append& append : std::span(transaction.appends).subspan(first)) {
    renewed_[append.path] = append.bytes.size();
  }
}

void Chains::note_saved() {
  for (const auto& [file, size] : std::exchange(renewed_, {})) files_.compact(file, size);
  fates_.clear();
}

void Chains::save() {
  const StateDir& state = locked_.workspace().state();
  if (!state.writable()) return;
  Transaction transaction;
  add_to(transaction);
  if (transaction.appends.empty() && transaction.records.empty()) return;
  commit_transaction(locked_.repository(), state, transaction);
  note_saved();
}

}  // namespace hashline
