#include "hashline/git/index.hpp"

#include <cctype>

#include "hashline/git/hooks.hpp"
#include "hashline/git/objects.hpp"
#include "hashline/text/strings.hpp"
#include "private_index.hpp"

namespace hashline {
namespace {

/// git matches every entry against every pathspec, so for many it is cheaper to list all.
void add_pathspecs(Arguments& arguments, const PathSet& paths) {
  constexpr std::size_t kMostPathspecs = 100;
  if (paths.size() > kMostPathspecs) return;
  arguments.emplace_back("--");
  for (const RepoPath& path : paths) arguments.push_back(literal_pathspec(path));
}

std::uint32_t parse_mode(std::string_view text) {
  return static_cast<std::uint32_t>(parse_number(text, 8).value_or(0));
}

std::optional<Entry> entry_of(std::string_view mode, std::string_view id) {
  return parse_mode(mode) == 0 ? std::nullopt
                               : std::optional(Entry{parse_mode(mode), expect_id(id)});
}

/// The index is a private copy, of which `post-index-change` need not hear.
Process start_update(const Repository& repository, const std::string& index_file,
                     const Arguments& options) {
  Arguments arguments{"update-index"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  return Process(repository.command(
      std::move(arguments), private_index_environment(index_file, without_hooks(repository))));
}

void run_update(const Repository& repository, const std::string& index_file,
                const Arguments& options, std::span<const std::string> operands) {
  constexpr std::size_t kMostOperands = 400;
  for (std::size_t first = 0; first < operands.size(); first += kMostOperands) {
    const auto part = operands.subspan(first, std::min(kMostOperands, operands.size() - first));
    Arguments arguments = options;
    arguments.insert(arguments.end(), part.begin(), part.end());
    const Finished finished = start_update(repository, index_file, arguments).finish();
    if (finished.status == 0) continue;
    const bool about_path = finished.errors.find("cannot add") != std::string::npos;
    throw Error(about_path ? Code::conflict : Code::fatal,
                about_path ? "the index has a file where the edit needs a folder, or the reverse"
                           : git_failure(finished).what(),
                about_path ? std::string(trim(finished.errors)) : "");
  }
}

}  // namespace

Process list_index(const Repository& repository, const PathSet& paths) {
  Arguments arguments{"ls-files", "--stage", "-v", "-z"};
  add_pathspecs(arguments, paths);
  return Process(repository.command(std::move(arguments)));
}

std::map<RepoPath, IndexEntry> parse_index_entries(std::string_view listing) {
  std::map<RepoPath, IndexEntry> entries;
  for (std::string_view record : split(listing, '\0')) {
    const auto flag = static_cast<unsigned char>(take_until(record, ' ').front());
    const Entry entry{parse_mode(take_until(record, ' ')), expect_id(take_until(record, ' '))};
    const bool unmerged = take_until(record, '\t') != "0";
    entries[{std::string(record)}] = {entry, unmerged, std::toupper(flag) == 'S',
                                      std::islower(flag) != 0};
  }
  return entries;
}

std::map<RepoPath, Entry> tree_entries(const Repository& repository, const ObjectId& commit,
                                       const PathSet& paths) {
  Arguments arguments{"ls-tree", "-r", "-z", commit.hex()};
  add_pathspecs(arguments, paths);
  const std::string listing = repository.run(std::move(arguments));
  std::map<RepoPath, Entry> entries;
  for (std::string_view record : split(listing, '\0')) {
    const std::uint32_t mode = parse_mode(take_until(record, ' '));
    take_until(record, ' ');
    const Entry entry{mode, expect_id(take_until(record, '\t'))};
    entries[{std::string(record)}] = entry;
  }
  return entries;
}

Process diff_index(const Repository& repository, const std::string& tree,
                   const std::string& index_file) {
  return Process(repository.command({"diff-index", "--cached", "--raw", "-z", "--no-renames",
                                     "--ignore-submodules=none", tree, "--"},
                                    private_index_environment(index_file)));
}

EntryChanges parse_raw_diff(std::string_view& output) {
  EntryChanges changes;
  while (output.starts_with(':')) {
    const std::vector<std::string_view> fields = split(take_until(output, '\0').substr(1), ' ');
    changes[{std::string(take_until(output, '\0'))}] = {entry_of(fields.at(0), fields.at(2)),
                                                        entry_of(fields.at(1), fields.at(3)),
                                                        fields.at(4) == "U"};
  }
  return changes;
}

EntryChanges compare_index(const Repository& repository, const ObjectId& tree,
                           const std::string& index_file) {
  const std::string output = output_of(diff_index(repository, tree.hex(), index_file));
  std::string_view records = output;
  return parse_raw_diff(records);
}

EntryChanges compare_trees(const Repository& repository, const ObjectId& before,
                           const ObjectId& after) {
  const std::string output =
      repository.run({"diff-tree", "-r", "--raw", "-z", "--no-renames", "--ignore-submodules=none",
                      before.hex(), after.hex(), "--"});
  std::string_view records = output;
  return parse_raw_diff(records);
}

void update_index(const Repository& repository, const std::string& index_file,
                  const EntryUpdates& updates, const std::map<RepoPath, IndexEntry>& flagged) {
  Arguments removed;
  Arguments added;
  Arguments skipped;
  Arguments assumed;
  for (const auto& [path, entry] : updates) {
    if (!entry) {
      removed.push_back(path.text);
      continue;
    }
    added.insert(added.end(),
                 {"--cacheinfo", formatted("{:o},{},{}", entry->mode, entry->id.hex(), path.text)});
    const auto old = flagged.find(path);
    if (old != flagged.end() && old->second.skip_worktree) skipped.push_back(path.text);
    if (old != flagged.end() && old->second.assume_unchanged) assumed.push_back(path.text);
  }
  run_update(repository, index_file, {"--force-remove", "--"}, removed);
  run_update(repository, index_file, {"--add"}, added);
  run_update(repository, index_file, {"--skip-worktree", "--"}, skipped);
  run_update(repository, index_file, {"--assume-unchanged", "--"}, assumed);
}

void overwrite_index(const Repository& repository, const std::string& index_file,
                     const EntryUpdates& updates, const EntryUpdates& replaced) {
  if (updates.empty()) return;
  const std::string no_id(empty_tree(repository.format()).hex().size(), '0');
  std::string removals;
  std::string additions;
  const auto record = [&](const RepoPath& path, const std::optional<Entry>& entry, int stage) {
    return formatted("{:o} {} {}\t{}", entry ? entry->mode : 0, entry ? entry->id.hex() : no_id,
                     stage, path.text) +
           '\0';
  };
  for (const auto& [path, entry] : updates) {
    const auto old = replaced.find(path);
    const bool protects = old != replaced.end() && old->second;
    // git remembers the sides of a conflict that it removes, and from 2.38 on prunes none of them.
    if (protects) removals += record(path, old->second, 2);
    if (protects || !entry) removals += record(path, std::nullopt, 0);
    if (entry) additions += record(path, entry, 0);
  }
  output_of(start_update(repository, index_file, {"-z", "--index-info"}), removals + additions);
}

Process start_status(const Repository& repository) {
  return Process(
      repository.command({"--no-optional-locks", "status", "--porcelain=v2", "-z", "--branch",
                          "--no-ahead-behind", "--untracked-files=all", "--no-renames"}));
}

StatusListing parse_status(std::string_view listing) {
  StatusListing status;
  // The records are laid out as git-status(1) says.
  for (std::string_view record : split(listing, '\0')) {
    const std::string_view kind = take_until(record, ' ');
    if (kind == "#") {
      if (take_until(record, ' ') == "branch.oid") status.head = ObjectId::parse(record);
      continue;
    }
    std::vector<std::string_view> fields(kind == "1" ? 7 : kind == "u" ? 9 : 0);
    for (std::string_view& field : fields) field = take_until(record, ' ');
    EntryChange& change = status.paths[{std::string(record)}];
    if (kind == "1") change = {entry_of(fields[2], fields[5]), entry_of(fields[3], fields[6])};
    if (kind == "u") change.unmerged = true;
  }
  return status;
}

PathSet uncommitted_paths(const Repository& repository) {
  return paths_in(parse_status(output_of(start_status(repository))).paths);
}

}  // namespace hashline
