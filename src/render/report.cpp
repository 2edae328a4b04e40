#include "hashline/render/report.hpp"

#include <algorithm>
#include <map>

#include "hashline/render/review.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

using Level = Report::Level;

std::optional<std::size_t> from_one(std::optional<std::size_t> line) {
  return line ? std::optional(*line + 1) : std::nullopt;
}

std::string name_of(const ReplayedEdit& edit) {
  return std::string(trim(formatted("{} {}", edit.id.substr(0, 8), edit.subject)));
}

/// A mismatch in a generated file could bury the report.
std::string first_lines(std::string_view text) {
  constexpr std::size_t kMostLines = 60;
  constexpr std::size_t kLongestLine = 400;
  const std::vector<std::string_view> lines = split(text, '\n');
  std::string out;
  for (const std::string_view line : std::span(lines).first(std::min(lines.size(), kMostLines))) {
    out +=
        formatted("{}{}\n", line.substr(0, std::min(line.find_last_not_of('\r') + 1, kLongestLine)),
                  line.size() > kLongestLine ? "..." : "");
  }
  return lines.size() > kMostLines
             ? out + formatted("... {} more\n", counted(lines.size() - kMostLines, "line"))
             : out;
}

}  // namespace

std::string Report::Note::headline() const {
  if (path.empty()) return one_line(message);
  return formatted("{}{}: {}", quote_path(path), line ? formatted(":{}", *line) : "",
                   one_line(message));
}

Report report_of(const Verification& verification) {
  Report report{"git hashline verify"};
  std::map<std::string, Report::Case> cases;
  for (const std::string& path : verification.checked) cases[path] = {path, "ok"};
  for (const Complaint& complaint : verification.complaints) {
    Report::Case& found = cases[complaint.path];
    const Level level = complaint.fails ? Level::failure : Level::warning;
    if (level > found.level) {
      found = {complaint.path, complaint.code, level, std::move(found.notes)};
    }
    found.notes.push_back({level, complaint.path, from_one(complaint.line), complaint.problem,
                           first_lines(complaint.detail)});
  }
  for (auto& [path, found] : cases) report.cases.push_back(std::move(found));
  if (!verification.ok()) report.summary = "git hashline verify failed";
  return report;
}

Report report_of(const RangeReplay& replay) {
  Report report{.title = "git hashline replay", .lists_passes = true};
  std::map<CommitStatus, std::size_t> counts;
  const auto level_of = [&](CommitStatus status) {
    return replay.fails(status)               ? Level::failure
           : status == CommitStatus::replayed ? Level::pass
                                              : Level::warning;
  };
  for (const ReplayedCommit& commit : replay.commits) {
    ++counts[commit.status];
    Report::Case& added = report.cases.emplace_back(
        Report::Case{formatted("{} {}", commit.id.abbreviated(), commit.subject),
                     std::string(status_name(commit.status)), level_of(commit.status)});
    for (const Finding& finding : commit.findings) {
      added.notes.push_back({level_of(finding.status), finding.path.value_or(RepoPath{}).text,
                             from_one(finding.line), finding.problem, first_lines(finding.diff)});
    }
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts) {
    parts.push_back(formatted("{} {}", count, status_name(status)));
  }
  report.summary =
      counted(replay.commits.size(), "commit") + (parts.empty() ? "" : ": " + join(parts, ", "));
  if (counts.contains(CommitStatus::mismatch)) {
    report.hints.emplace_back(
        "if the change is meant, 'git hashline commit --amend' makes HEAD's record say so");
    report.hints.emplace_back(
        "for a whole branch: git rebase --keep-base --exec 'git hashline commit --amend' BASE");
  }
  return report;
}

Report report_of(const FileReplay& replay, const std::string& file_name) {
  Report report{"git hashline replay"};
  for (const ReplayedEdit& edit : replay.edits) {
    report.cases.push_back({name_of(edit), edit.carried ? "carried" : "replayed",
                            edit.carried ? Level::warning : Level::pass});
  }
  for (const FileReplay::Failure& failure : replay.failures) {
    const std::string name = failure.edit ? formatted("{} (line {} of {})", name_of(*failure.edit),
                                                      failure.edit->line, file_name)
                                          : "the end state";
    report.cases.push_back(
        {name,
         "mismatch",
         Level::failure,
         {{Level::failure, failure.path.value_or(RepoPath{}).text, std::nullopt,
           formatted("{} ({})", failure.error.what(), code_name(failure.error.code())),
           first_lines(failure.detail)}}});
    if (!failure.error.hint().empty()) report.hints.push_back(failure.error.hint());
  }
  report.summary = formatted("{} replayed, in {}; {}", counted(replay.edits.size(), "edit"),
                             counted(replay.results.size(), "file"),
                             replay.written ? "written" : "nothing was written");
  return report;
}

std::string render_report(const Report& report, const Style& style) {
  using Colour = Style::Colour;
  // A CI log obeys commands wherever they stand in a line, and escape sequences too.
  const auto inert = [](std::string text) {
    for (std::size_t at = 0; (at = text.find("##[", at)) != text.npos;) text.insert(at += 2, " ");
    return text;
  };
  std::string out;
  for (const Report::Case& entry : report.cases) {
    if (entry.level == Level::pass && !report.lists_passes) continue;
    const Colour colour = entry.level == Level::pass      ? Colour::green
                          : entry.level == Level::warning ? Colour::yellow
                                                          : Colour::red;
    out += formatted("{} {}\n", style.paint(colour, formatted("{:10}", entry.status)),
                     inert(one_line(entry.name)));
    for (const Report::Note& note : entry.notes) {
      out += inert(formatted("  {}: {}\n", note.level == Level::failure ? "error" : "warning",
                             note.headline()));
      out += indented(render_diff(inert(for_terminal(note.detail)), style), "  | ");
    }
  }
  if (!report.summary.empty()) out += report.summary + '\n';
  for (const std::string& hint : report.hints) {
    out += formatted("hint: {}\n", inert(one_line(hint)));
  }
  return out;
}

}  // namespace hashline
