#include <algorithm>
#include <array>

#include "hashline/edit/apply.hpp"
#include "hashline/history/journal_query.hpp"
#include "hashline/render/text.hpp"
#include "hashline/review/undo.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "tools.hpp"

namespace hashline::mcp {
namespace {

Answer answer_for(const Workspace& workspace, const EditResult& result) {
  const std::size_t page_size = workspace.settings().page_size;
  std::string outcome = render_outcome(result, {});
  if (result.commit_result.failure) {
    outcome += render_error(*result.commit_result.failure, Access::writing, {});
  }
  outcome = cut(std::move(outcome), page_size / 3);

  std::size_t warnings = 0;
  for (const FileAnswer& file : result.files) warnings += file.warnings.size();
  const std::string mark =
      formatted("[page full; the edit has {} and {} in all; read the rest for their headers]\n",
                counted(result.files.size(), "file"), counted(warnings, "warning"));
  return {cut(render_edited_files(result, {}), page_size - outcome.size(), mark) + outcome,
          result.commit_result.failure.has_value()};
}

/// One journal records an edit, and one lock guards it, so it cannot span two worktrees.
Workspace& enter_all(Worktrees& worktrees, const std::vector<Request>& requests) {
  const std::string& first = requests.front().path;
  Workspace& workspace = worktrees.enter(first);
  const auto check = [&](const std::string& path) {
    if (&path == &first || &worktrees.enter(path) == &workspace) return;
    throw Error(
        Code::bad_request,
        formatted("{} and {} are in different worktrees", in_quotes(first), in_quotes(path)),
        "one call changes one worktree; make a call for each");
  };
  for (const Request& request : requests) {
    check(request.path);
    if (request.move) check(*request.move);
  }
  return workspace;
}

Answer submit(Session& session, const std::vector<Request>& requests, const ToolArguments& given) {
  Workspace& workspace = enter_all(session.worktrees, requests);
  ApplyOptions options = ApplyOptions::from(workspace.settings());
  options.force = given.flag("force");
  options.message = given.text("message").value_or("");
  const EditResult result = apply_requests(workspace, requests, options);
  if (result.edit) session.edits.push_back({*result.edit, workspace.repository().root()});
  return answer_for(workspace, result);
}

/// Takes out the blanks of a request's own keys. Those inside its edits may mean something.
void tidy_request(Json& request) {
  if (!request.is_object()) return;
  respell(request, {&kPathSpelling, 1});
  for (const char* key : {"path", "tag", "patch", "edits", "move", "delete", "force", "message"}) {
    if (is_blank(member(request, key))) request.erase(key);
  }
}

/// Null when the worktree has gone.
Workspace* still_at(Worktrees& worktrees, const std::string& top) {
  Workspace* found = worktrees.find(top);
  return found != nullptr && found->repository().root() == top ? found : nullptr;
}

/// The newest edit of this server that is not undone, of those in `only` if that is given. Nothing
/// where it has made none.
std::optional<Session::OwnEdit> newest_own(Session& session, const Workspace* only) {
  bool any = false;
  for (auto own = session.edits.rbegin(); own != session.edits.rend(); ++own) {
    if (only != nullptr && own->worktree != only->repository().root()) continue;
    any = true;
    Workspace* workspace = still_at(session.worktrees, own->worktree);
    if (workspace == nullptr) {
      throw Error(Code::not_found,
                  formatted("the newest edit was in {}, which is no longer a worktree",
                            in_quotes(session.worktrees.shown(own->worktree))),
                  "to undo an older one, give its ID");
    }
    LockedWorktree locked(*workspace);
    JournalQuery journal(locked);
    const LoggedEdit* entry = journal.find(own->id);
    if (entry != nullptr && !entry->undone_by) return *own;
  }
  if (!any) return std::nullopt;
  throw Error(Code::not_found, "this server has no edit left to undo",
              "to undo an older one, give its ID");
}

/// The top of the worktree whose journal has the edit, of those that are open.
std::string worktree_with(Worktrees& worktrees, const std::string& name) {
  std::vector<std::string> found;
  for (const std::string& top : worktrees.opened()) {
    Workspace* workspace = still_at(worktrees, top);
    if (workspace == nullptr) continue;
    try {
      LockedWorktree locked(*workspace);
      JournalQuery(locked).ids_named({name});
      found.push_back(top);
    } catch (const Error& error) {
      if (error.code() != Code::not_found) throw;
    }
  }
  if (found.size() == 1) return found.front();
  throw Error(found.empty() ? Code::not_found : Code::bad_request,
              formatted("{} recorded edit has the ID {}", found.empty() ? "no" : "more than one",
                        in_quotes(name)),
              "if it was made in another worktree, name that in 'worktree'");
}

}  // namespace

/// Its arguments are a request in either dialect, which the decoder checks.
Answer edit_tool(Session& session, ToolArguments& given) {
  Json request = std::exchange(given.all(), Json::object());
  for (const char* key : {"force", "message", "requests"}) {
    given.all()[key] = std::move(request[key]);
    request.erase(key);
  }
  tidy_request(request);
  Json several = std::move(given.all()["requests"]);
  if (several.is_array()) {
    std::for_each(several.begin(), several.end(), tidy_request);
    std::erase(several.get_ref<Json::array_t&>(), Json::object());
  }
  if (!is_blank(several) && !request.empty()) {
    throw Error(Code::bad_request,
                formatted("{} cannot stand beside 'requests'", in_quotes(request.begin().key())));
  }
  const std::string text = std::exchange(is_blank(several) ? request : several, {}).dump();
  return submit(session, decode_requests(text), given);
}

Answer write_tool(Session& session, ToolArguments& given) {
  static constexpr std::array<Spelling, 2> kSpellings{
      {kPathSpelling, {"content", "contents file_text"}}};
  given.check_keys(kSpellings);
  const std::string target = given.required_text("path");
  std::vector<Request> requests;
  requests.push_back(write_request(target, given.required_text("content")));
  return submit(session, requests, given);
}

Answer undo_tool(Session& session, ToolArguments& given) {
  static constexpr std::array<Spelling, 1> kSpellings{{{"edit", "id edit_id"}}};
  given.check_keys(kSpellings);
  Worktrees& worktrees = session.worktrees;
  std::optional<std::string> edit = given.text("edit");
  const std::optional<std::string> named = given.text("worktree");
  Workspace* workspace = named ? &worktrees.enter(*named) : nullptr;

  if (const auto own = edit ? std::nullopt : newest_own(session, workspace)) {
    edit = own->id.hex();
    workspace = worktrees.find(own->worktree);
  } else {
    const std::string top = workspace != nullptr ? workspace->repository().root()
                            : edit               ? worktree_with(worktrees, *edit)
                                                 : worktrees.start();
    const auto is_named = [&](const Session::OwnEdit& made) {
      return edit && made.worktree == top && made.id.hex().starts_with(*edit);
    };
    // Another's edit may touch any file of its worktree, so all of that must be served.
    workspace =
        std::ranges::any_of(session.edits, is_named) ? worktrees.find(top) : &worktrees.enter(top);
  }
  Selector selector;
  if (edit) selector.edits = {*edit};
  const Settings& settings = workspace->settings();
  Answer answer =
      answer_for(*workspace, undo_edits(*workspace, selector, {settings.stage, settings.commit}));
  workspace->tidy_up();
  return answer;
}

}  // namespace hashline::mcp
