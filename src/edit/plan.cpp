#include "hashline/edit/plan.hpp"

#include <algorithm>
#include <map>

#include "hashline/os/files.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/workspace/page.hpp"
#include "hashline/workspace/showing.hpp"
#include "plan_file.hpp"
#include "refusal_rows.hpp"

namespace hashline {
namespace {

constexpr std::size_t kMostProblems = 5;

struct FileRequest {
  Request request;
  ConfinedPath file;
};

/// Edits to one file all refer to one snapshot, in however many requests they come.
void merge(Request& into, Request more) {
  const auto is_whole_file = [](const Request& request) {
    return request.remove || request.content;
  };
  if (is_whole_file(into) || is_whole_file(more) || (into.move && more.move)) {
    throw Error(Code::overlap, "two requests change this file, and they cannot both hold");
  }
  if (into.tag != more.tag) {
    throw Error(Code::bad_request, "two requests for this file have different tags",
                "all edits of a transaction refer to the file as it was read");
  }
  std::ranges::move(more.edits, std::back_inserter(into.edits));
  if (more.move) into.move = more.move;
  into.force = into.force && more.force;
}

/// A name that ends like a tag is a name when such a file exists.
void prefer_literal_path(Request& request, const PlanOptions& options) {
  const std::optional<std::string>& literal = request.literal_path;
  if (!literal ||
      !can_reach(literal->starts_with('/') ? *literal : options.base + '/' + *literal)) {
    return;
  }
  request.path = *literal;
  request.tag.reset();
}

std::vector<FileRequest> jobs_for(LockedWorktree& locked, std::vector<Request> requests,
                                  const PlanOptions& options) {
  std::vector<FileRequest> jobs;
  std::map<RepoPath, std::size_t> by_path;
  for (Request& request : requests) {
    prefer_literal_path(request, options);
    ConfinedPath file = confine(locked.repository(), request.path, options.base);
    const auto [known, is_new] = by_path.try_emplace(file.path, jobs.size());
    try {
      if (!is_new) {
        merge(jobs[known->second].request, std::move(request));
      } else {
        jobs.push_back({std::move(request), std::move(file)});
      }
    } catch (const Error& error) {
      throw Refusal({{error, jobs[known->second].file.shown}}, {});
    }
  }
  return jobs;
}

/// For a refusal whose rows do not show all of its unseen lines in full.
void say_what_is_left_to_read(Problem& problem, std::size_t page_size) {
  const Lines& lines = problem.excerpt->version->lines();
  const LineSet left =
      problem.unseen.without(unclipped(lines, problem.excerpt->rows, kLongestRowInPassing));
  if (left.empty()) return;
  const auto any_longer = [&](std::size_t size) {
    return unclipped(lines, left, size).size() < left.size();
  };
  std::string hint = problem.error.hint();
  hint += formatted("{}not all of that is shown here: read {} first", hint.empty() ? "" : "\n",
                    lines_named(left.extent()));
  if (page_size != SIZE_MAX && any_longer(kLongestRowOnPage)) {
    hint += ", and a line that is clipped there on its own";
  }
  if (any_longer(longest_row_alone(page_size))) {
    hint += "\na line that is too long for that goes only if the edit is forced";
  }
  problem.error = {problem.error.code(), problem.error.what(), hint};
}

}  // namespace

void check_new_paths(LockedWorktree& locked, const std::vector<PlannedFile>& planned, Place place) {
  PathSet made;
  for (const PlannedFile& file : planned) {
    if ((file.from && !file.is_move()) || made.insert(file.to->path).second) continue;
    throw Refusal({{{Code::exists, "two requests make this file"}, file.to->shown}}, {});
  }
  for (const RepoPath& path : made) {
    for (RepoPath folder = path; folder.text.find('/') != std::string::npos;) {
      folder.text = parent_of(folder.text);
      const auto status = place == Place::worktree
                              ? stat_if_exists(absolute_path(locked.repository(), folder))
                              : std::nullopt;
      if (!made.contains(folder) && (!status || status->is_folder())) continue;
      const Error error(Code::exists,
                        formatted("{} is a file, not a folder",
                                  in_quotes(shown_path(locked.repository(), folder))));
      throw Refusal({{error, shown_path(locked.repository(), path)}}, {});
    }
  }
}

std::vector<PlannedFile> plan_requests(LockedWorktree& locked, std::vector<Request> requests,
                                       const PlanOptions& options) {
  const std::vector<FileRequest> jobs = jobs_for(locked, std::move(requests), options);
  std::vector<PlannedFile> planned;
  std::vector<Problem> problems;
  std::map<const FileRequest*, Request> corrected;
  for (const FileRequest& job : jobs) {
    FileJob planning(locked, options, job.request, job.file);
    try {
      planned.push_back(plan_file(planning));
    } catch (const Error& failure) {
      if (!failure.is_refusal()) throw;
      const auto* about_edit = dynamic_cast<const EditError*>(&failure);
      const bool names_edit = about_edit != nullptr && !job.request.edits.empty();
      problems.push_back({failure, job.file.shown,
                          names_edit ? std::optional(about_edit->edit) : std::nullopt,
                          excerpt_for(planning, failure), unseen_lines(planning, failure)});
      if (planning.retry) corrected[&job] = *planning.retry;
      if (problems.size() == kMostProblems) break;
    }
  }
  if (problems.empty()) {
    check_new_paths(locked, planned, options.place);
    return planned;
  }

  std::vector<Request> retry;
  if (planned.size() + corrected.size() == jobs.size()) {
    for (const FileRequest& job : jobs) {
      retry.push_back(corrected.contains(&job) ? corrected[&job] : job.request);
    }
  }
  fit_problems(problems, locked.workspace().settings().page_size);
  for (Problem& problem : problems) {
    if (options.author == Author::file) problem.excerpt.reset();
    if (!problem.excerpt) continue;
    note_shown(locked, *problem.excerpt, SeenLines::Occasion::aside, kLongestRowInPassing);
    say_what_is_left_to_read(problem, locked.workspace().settings().page_size);
  }
  locked.seen_store().save();
  throw Refusal(std::move(problems),
                options.author == Author::agent ? std::move(retry) : std::vector<Request>{});
}

PlannedFile plan_transition(LockedWorktree& locked, const Transition& transition,
                            const DocumentSource& source) {
  const Repository& repository = locked.repository();
  PlannedFile planned{
      .executable = (transition.to ? transition.after : transition.before).executable,
      .changes_mode = transition.changes_mode(),
      .splices =
          splices_between(transition.before.lines(), transition.after.lines(), transition.hunks),
      .hunks = transition.hunks,
      .format = locked.workspace().settings().format};
  if (transition.from) {
    planned.from = known_path(repository, *transition.from);
    const std::optional<Document> document = source(*planned.from);
    if (!document || document->version->lines().bytes() != transition.before.lines().bytes()) {
      throw Error(Code::stale, formatted("{} changed meanwhile", in_quotes(planned.from->shown)));
    }
    planned.before = document->version;
  }
  if (transition.to) {
    planned.to = known_path(repository, *transition.to);
    planned.after = encode_version(transition.after.text, transition.after.encoding,
                                   repository.format(), planned.to->shown);
  }
  return planned;
}

}  // namespace hashline
