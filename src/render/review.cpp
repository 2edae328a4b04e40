#include "hashline/render/review.hpp"

#include <array>
#include <ctime>

#include "hashline/diff/diff.hpp"
#include "hashline/store/worktree.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

std::string file_diff(const std::optional<RepoPath>& from, const std::optional<RepoPath>& to,
                      bool executable, bool changes_mode, const std::string& hunks) {
  const std::string old_name = quote_path("a/" + (from ? from : to)->text);
  const std::string new_name = quote_path("b/" + (to ? to : from)->text);
  std::string out = formatted("diff --git {} {}\n", old_name, new_name);
  const auto mode = [](bool is_executable) { return is_executable ? "100755" : "100644"; };
  if (!from || !to)
    out += formatted("{} file mode {}\n", from ? "deleted" : "new", mode(executable));
  if (changes_mode)
    out += formatted("old mode {}\nnew mode {}\n", mode(!executable), mode(executable));
  if (from && to && from != to) {
    out +=
        formatted("rename from {}\nrename to {}\n", quote_path(from->text), quote_path(to->text));
  }
  if (hunks.empty()) return out;
  return out +
         formatted("--- {}\n+++ {}\n", from ? old_name : "/dev/null", to ? new_name : "/dev/null") +
         hunks;
}

std::string summary_of(const Repository& repository, const FileChange& change) {
  std::size_t added = 0;
  std::size_t removed = 0;
  for (const Splice& splice : change.splices) {
    added += splice.hunk.after.size();
    removed += splice.hunk.before.size();
  }
  std::string name = quote_path(shown_path(repository, change.path()));
  if (change.is_move()) {
    name = formatted("{} => {}", quote_path(shown_path(repository, *change.from)), name);
  }
  return formatted(" {}{} | +{} -{}\n", name,
                   !change.from          ? " (new)"
                   : !change.to          ? " (deleted)"
                   : change.changes_mode ? (change.executable ? " (mode +x)" : " (mode -x)")
                                         : "",
                   added, removed);
}

}  // namespace

std::string unified_diff(const FileChange& change) {
  return file_diff(change.from, change.to, change.executable, change.changes_mode,
                   unified_hunks(change));
}

std::string unified_diff(const Transition& transition) {
  return file_diff(
      transition.from, transition.to,
      (transition.to ? transition.after : transition.before).executable, transition.changes_mode(),
      unified_hunks(transition.before.lines().bytes(), transition.after.lines().bytes()));
}

std::string render_diff(std::string_view diff, const Style& style) {
  using Colour = Style::Colour;
  std::string out;
  bool in_header = false;
  for (const std::string_view line : split(diff, '\n')) {
    in_header = line.starts_with("diff --git ") || (in_header && !line.starts_with("@@"));
    const std::string text = style.plain(
        style.terminal && line.ends_with('\r') ? line.substr(0, line.size() - 1) : line);
    if (in_header) {
      out += style.paint(Colour::bold, text);
    } else if (line.starts_with("@@")) {
      out += style.paint(Colour::cyan, text);
    } else if (line.starts_with('+')) {
      out += style.paint(Colour::green, text);
    } else if (line.starts_with('-')) {
      out += style.paint(Colour::red, text);
    } else {
      out += text;
    }
    out += '\n';
  }
  return out;
}

std::string render_logged(const Repository& repository, const LoggedEdit& entry, Detail detail,
                          const Style& style) {
  const EditRecord& edit = *entry.edit;
  std::vector<std::string> marks{std::string(state_name(entry.state))};
  if (entry.undone_by && entry.state == EditState::undone) marks.clear();
  if (entry.staged) marks.emplace_back("staged");
  if (entry.undone_by) marks.push_back("undone by " + entry.undone_by->abbreviated());
  if (edit.undoes && entry.state == EditState::undone && !entry.undone_by) marks.clear();
  if (edit.undoes) marks.push_back("undoes " + edit.undoes->abbreviated());

  std::string out =
      style.paint(Style::Colour::yellow,
                  formatted("edit {} ({})", edit.id.abbreviated(), join(marks, ", "))) +
      '\n';
  if (!edit.agent.empty()) out += formatted("Agent: {}\n", one_line(edit.agent));
  out += formatted("Date:  {}\n\n", format_time(edit.time));
  if (!edit.message.empty()) out += indented(for_terminal(trim(edit.message)), "    ") + '\n';
  for (const FileChange& change : edit.files) {
    out += detail == Detail::patch ? render_diff(unified_diff(change), style)
                                   : summary_of(repository, change);
  }
  return out;
}

std::string format_time(std::uint64_t seconds) {
  const auto time = static_cast<std::time_t>(seconds);
  std::tm local{};
  localtime_r(&time, &local);
  std::array<char, 64> buffer{};
  std::string text(buffer.data(), std::strftime(buffer.data(), buffer.size(), "%FT%T%z", &local));
  return text.insert(text.size() - 2, ":");
}

}  // namespace hashline
