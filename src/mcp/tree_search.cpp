#include "tree_search.hpp"

#include <algorithm>
#include <filesystem>

#include "hashline/os/files.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::mcp {
namespace {

namespace fs = std::filesystem;

bool has_git_entry(const fs::path& folder) {
  return can_reach(folder / ".git");
}

class TreeSearch {
 public:
  TreeSearch(Worktrees& worktrees, Selection& selection, Grep& grep)
      : worktrees_(worktrees), selection_(selection), grep_(grep), notes_(grep.summary.notes) {}

  void run(SearchQuery query) {
    for (const std::string& base : selection_.bases()) add_base(base);
    query.from_top = true;
    // A map keeps its order as nested worktrees are added to it.
    for (const auto& [top, pathspecs] : targets_) {
      if (grep_.summary.next) return;
      query.pathspecs = pathspecs;
      // There is no other way to ask for a lock file that attributes call binary.
      query.all_as_text = std::ranges::all_of(selection_.bases(), [](const std::string& base) {
        std::error_code missing;
        return fs::is_regular_file(base, missing);
      });
      search(*worktrees_.find(top), query);
    }
    if (!grep_.summary.next) explain_gaps();
  }

 private:
  void add_base(const std::string& base) {
    if (const Workspace* workspace = worktrees_.find(base)) {
      const std::string& top = workspace->repository().root();
      targets_[top].push_back(
          base == top ? "." : literal_pathspec({fs::path(base).lexically_relative(top)}));
      return;
    }
    constexpr std::size_t kMostEntries = 100'000;
    std::size_t entries = 0;
    std::size_t loose = 0;
    std::error_code unreadable;
    for (fs::recursive_directory_iterator entry(base, fs::directory_options::skip_permission_denied,
                                                unreadable);
         entry != fs::end(entry); entry.increment(unreadable)) {
      if (++entries > kMostEntries) {
        throw Error(Code::too_large,
                    formatted("{} is no repository, and holds too many files to look for one",
                              in_quotes(base)),
                    "name a repository in 'paths'");
      }
      const std::string& path = entry->path().native();
      if (entry->is_symlink(unreadable)) {
        ++grep_.summary.unsearched.symlinks;
      } else if (!entry->is_directory(unreadable)) {
        loose += selection_.takes(path) ? 1 : 0;
      } else if (const bool wanted = selection_.may_take_from(path);
                 !wanted || has_git_entry(path)) {
        entry.disable_recursion_pending();
        if (wanted) add_nested(path, nullptr);
      }
    }
    if (loose > 0)
      notes_.push_back(formatted("not searched: {} in no repository", counted(loose, "file")));
    // This says why there is no worktree.
    if (targets_.empty() && selection_.bases().size() == 1)
      worktrees_.enter(worktrees_.shown(base));
  }

  void add_nested(const std::string& top, const Repository* outer) {
    const std::string name = in_quotes(worktrees_.shown(top));
    if (!has_git_entry(top)) {
      return notes_.push_back(
          formatted("submodule {} is not checked out, so it was not searched", name));
    }
    try {
      const Workspace* nested = worktrees_.find(top);
      // Its hits would double those of the files that the agent works on.
      if (outer != nullptr && nested->repository().common_dir() == outer->common_dir()) {
        if (targets_.contains(top)) return;
        return notes_.push_back(
            formatted("{} is another worktree; to search it, name it in 'paths'", name));
      }
      targets_[top] = {"."};
    } catch (const Error& error) {
      notes_.push_back(formatted("{} was not searched: {}", name, error.what()));
    }
  }

  void search(Workspace& workspace, const SearchQuery& query) {
    const Repository& repository = workspace.repository();
    grep_.search(workspace, query, [&](const ListedFile& file) {
      const std::string path = fs::path(repository.root()) / file.path.text;
      if (file.kind == ListedFile::Kind::repository) return selection_.may_take_from(path);
      const bool taken = selection_.takes(path);
      any_file_ = any_file_ || taken;
      return taken;
    });
    for (const std::string& top : std::exchange(grep_.summary.unsearched.repositories, {})) {
      add_nested(top, &repository);
    }
  }

  void explain_gaps() {
    constexpr const char* kWhy = "ignored files are not searched, but can be read";
    const std::vector<std::string> unmatched = selection_.unmatched();
    if (!any_file_) {
      throw Error(Code::not_found,
                  unmatched.empty()
                      ? "there is no such file to search"
                      : formatted("{} names no file to search", in_quotes(unmatched.front())),
                  notes_.empty() ? kWhy : notes_.front());
    }
    for (const std::string& path : unmatched) {
      notes_.push_back(formatted("{} names no file to search; {}", in_quotes(path), kWhy));
    }
  }

  Worktrees& worktrees_;
  Selection& selection_;
  Grep& grep_;
  std::vector<std::string>& notes_;
  /// The pathspecs for each worktree, by its top folder.
  std::map<std::string, Arguments> targets_;
  bool any_file_ = false;
};

}  // namespace

void search_worktrees(Worktrees& worktrees, Selection& selection, const SearchQuery& query,
                      Grep& grep) {
  TreeSearch(worktrees, selection, grep).run(query);
}

}  // namespace hashline::mcp
