#include "hashline/render/review.hpp"

#include <array>
#include <ctime>

#include "hashline/diff/diff.hpp"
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
  // As in git, a tab ends a name that has a space, so that `patch` reads all of it.
  const auto label = [](const std::string& name) {
    return name.find(' ') == name.npos ? name : name + '\t';
  };
  return out +
         formatted("--- {}\n+++ {}\n", label(from ? old_name : "/dev/null"),
                   label(to ? new_name : "/dev/null")) +
         hunks;
}

}  // namespace

std::string unified_diff(const FileChange& change) {
  return file_diff(change.from, change.to, change.executable, change.changes_mode,
                   change.forgotten ? "" : unified_hunks(change));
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

std::string edits_named(std::span<const EditId> edits) {
  constexpr std::size_t kMostNamed = 4;
  if (edits.size() > kMostNamed) return counted(edits.size(), "edit");
  std::vector<std::string> names;
  for (const EditId edit : edits) names.push_back(edit.abbreviated());
  return join(names, ", ");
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
