#include "worktrees.hpp"

#include <algorithm>
#include <filesystem>

#include "hashline/os/files.hpp"
#include "hashline/store/worktree.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::mcp {

namespace fs = std::filesystem;

Worktrees::Worktrees(ServerOptions options)
    : options_(std::move(options)),
      start_(options_.directory.empty() ? fs::current_path() : fs::canonical(options_.directory)) {
  open_home();
}

void Worktrees::begin_call(std::size_t page_size, Roots ask) {
  page_size_ = page_size;
  ask_roots_ = std::move(ask);
  roots_.reset();
}

void Worktrees::act_for(Identity caller, SeenStore::Kept seen) {
  caller_ = std::move(caller);
  seen_ = seen;
}

const std::vector<std::string>& Worktrees::roots() {
  if (!roots_) roots_ = ask_roots_();
  return *roots_;
}

std::string Worktrees::shown(const std::string& path) const {
  return fs::path(path).lexically_relative(start_);
}

std::unique_ptr<Workspace> Worktrees::workspace_for(Repository repository) const {
  repository.start_at(start_);
  Settings settings = options_.settings(repository.config());
  return std::make_unique<Workspace>(std::move(repository), std::move(settings), Caller::server);
}

void Worktrees::open_home() {
  try {
    home_ = workspace_for(Repository::discover(options_.directory));
    no_home_.reset();
  } catch (const Error& error) {
    no_home_ = error;
  }
}

Workspace& Worktrees::open(const std::string& top) {
  const std::string link_path = top + "/.git";
  std::string link = fs::is_regular_file(link_path) ? read_if_readable(link_path).value_or("") : "";
  const auto known = others_.find(top);
  if (known != others_.end() && known->second.link == link) return *known->second.workspace;

  Repository repository = Repository::discover(top);
  if (repository.root() != top) {
    throw Error(Code::outside_worktree, formatted("{} has a .git, but git takes it for no worktree",
                                                  in_quotes(shown(top))));
  }
  std::unique_ptr<Workspace> workspace = workspace_for(std::move(repository));
  Opened& opened = others_[top];
  if (current_ == opened.workspace.get()) current_ = nullptr;
  opened = {std::move(link), std::move(workspace)};
  return *opened.workspace;
}

bool Worktrees::in_linked_worktree(const std::string& path) {
  const Repository& own = home_->repository();
  const std::string listing = own.run({"worktree", "list", "--porcelain"});
  return std::ranges::any_of(split(listing, '\n'), [&](std::string_view line) {
    if (take_until(line, ' ') != "worktree") return false;
    std::error_code missing;
    const std::string top = fs::canonical(line, missing);
    // git goes on listing a worktree whose folder was deleted, and may hold something else now.
    return !missing && is_within(path, top) && stat_if_exists(top + "/.git") &&
           open(top).repository().common_dir() == own.common_dir();
  });
}

std::string Worktrees::admit(std::string_view given) {
  std::string path = resolve_path(given, start_);
  if (path.size() > 1 && path.ends_with('/')) path.pop_back();
  const auto holds = [&](const std::string& folder) { return is_within(path, folder); };
  if (holds(start_)) return path;
  if (!home_) find(start_);
  if (home_ && (holds(home_->repository().root()) || in_linked_worktree(path))) return path;
  if (std::ranges::any_of(roots(), holds)) return path;
  throw Error(Code::outside_worktree,
              formatted("{} is outside the folders that this server serves", in_quotes(given)),
              formatted("those are {}, its repository's worktrees and the client's roots",
                        in_quotes(start_)));
}

Workspace* Worktrees::find(const std::string& path) {
  Workspace* found = nullptr;
  for (fs::path folder = path; found == nullptr; folder = folder.parent_path()) {
    const bool is_home = home_ && folder == home_->repository().root();
    if (is_home || can_reach(folder / ".git")) {
      // The start folder's repository may have been made or mended since the server started.
      if (!home_ && is_within(start_, folder.native())) {
        open_home();
        return home_ && is_within(path, home_->repository().root()) ? find(path) : nullptr;
      }
      found = is_home ? home_.get() : &open(folder);
    } else if (folder == folder.root_path()) {
      return nullptr;
    }
  }
  found->set_page_size(page_size_);
  found->act_for(caller_, seen_);
  return found;
}

Workspace& Worktrees::enter(std::string_view given) {
  const std::string path = admit(given);
  Workspace* found = find(path);
  if (found == nullptr && no_home_ && is_within(path, start_)) {
    throw Error(no_home_->code(),
                formatted("{} is in no worktree: {}", in_quotes(given), no_home_->what()),
                formatted("paths are relative to {}", in_quotes(start_)));
  }
  if (found == nullptr) {
    throw Error(Code::outside_worktree, formatted("{} is in no worktree", in_quotes(given)));
  }
  if (current_ != nullptr && current_ != found) current_->cache() = {};
  return *(current_ = found);
}

std::vector<std::string> Worktrees::opened() const {
  std::vector<std::string> tops;
  if (home_) tops.push_back(home_->repository().root());
  for (const auto& [top, other] : others_) tops.push_back(top);
  return tops;
}

}  // namespace hashline::mcp
