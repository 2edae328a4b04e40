// Edits and turns, as `log`, `status` and `review` list them.

#include <algorithm>

#include "hashline/render/review.hpp"
#include "hashline/store/worktree.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

using Colour = Style::Colour;

std::string name_of(const Repository& repository, const FileChange& change) {
  const std::string name = quote_path(shown_path(repository, change.path()));
  return change.is_move()
             ? formatted("{} => {}", quote_path(shown_path(repository, *change.from)), name)
             : name;
}

std::string stat_of(const Repository& repository, const FileChange& change, const Style& style) {
  std::size_t added = 0;
  std::size_t removed = 0;
  for (const Splice& splice : change.splices) {
    added += splice.hunk.after.size();
    removed += splice.hunk.before.size();
  }
  return formatted(" {}{} | {} {}\n", name_of(repository, change),
                   !change.from          ? " (new)"
                   : !change.to          ? " (deleted)"
                   : change.changes_mode ? (change.executable ? " (mode +x)" : " (mode -x)")
                                         : "",
                   style.paint(Colour::green, formatted("+{}", added)),
                   style.paint(Colour::red, formatted("-{}", removed)));
}

std::string marks_of(const LoggedEdit& entry) {
  const EditRecord& edit = *entry.edit;
  std::vector<std::string> marks;
  if (entry.state != EditState::undone || (!entry.undone_by && edit.undoes.empty()))
    marks.emplace_back(state_name(entry.state));
  if (entry.staged) marks.emplace_back("staged");
  if (entry.destroyed && entry.state != EditState::undone)
    marks.emplace_back("removed uncommitted work");
  if (entry.undone_by) marks.push_back("undone by " + entry.undone_by->abbreviated());
  if (!edit.undoes.empty()) marks.push_back("undoes " + edits_named(edit.undoes));
  return join(marks, ", ");
}

std::string title_of(const Repository& repository, const EditRecord& edit) {
  constexpr std::size_t kMostNamed = 3;
  std::string_view message = trim(edit.message);
  if (!message.empty()) return one_line(take_until(message, '\n'));
  if (edit.files.size() > kMostNamed) return counted(edit.files.size(), "file");
  std::vector<std::string> names;
  for (const FileChange& change : edit.files) names.push_back(name_of(repository, change));
  return join(names, ", ");
}

std::string head_of(const LoggedEdit& entry, const Style& style) {
  const EditRecord& edit = *entry.edit;
  const Origin& origin = edit.origin;
  std::string out = style.paint(Colour::yellow,
                                formatted("edit {} ({})", edit.id.abbreviated(), marks_of(entry))) +
                    '\n';
  if (!origin.agent.empty()) out += formatted("Agent: {}\n", one_line(origin.agent));
  if (!origin.via.empty() && origin.via != "hashline")
    out += formatted("Tool:  {}\n", one_line(origin.via));
  if (entry.commit) out += formatted("In:    {}\n", entry.commit->abbreviated());
  out += formatted("Date:  {}\n\n", format_time(edit.time));
  if (!edit.message.empty()) out += indented(for_terminal(trim(edit.message)), "    ") + '\n';
  return out;
}

/// As many characters as a selector needs.
std::string short_id(const std::string& id) {
  constexpr std::size_t kLongest = 13;
  return one_line(id.size() > kLongest && is_utf8(id.substr(0, kLongest)) ? id.substr(0, kLongest)
                                                                          : id);
}

/// In characters, not bytes.
std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

std::string file_row(const ChangedFile& file, const Style& style) {
  std::vector<std::string> parts;
  for (const EditState state : {EditState::pending, EditState::reworked}) {
    const auto count = std::ranges::count(file.edits, state, &std::pair<EditId, EditState>::second);
    if (count > 0)
      parts.push_back(style.paint(state == EditState::pending ? Colour::green : Colour::yellow,
                                  formatted("{} {}", count, state_name(state))));
  }
  std::vector<std::string> agents;
  for (const std::string& agent : file.agents) {
    if (!agent.empty()) agents.push_back(one_line(agent));
  }
  if (!agents.empty()) parts.back() += formatted(" ({})", join(agents, ", "));
  if (file.yours) parts.push_back(style.paint(Colour::red, "yours"));
  return join(parts, ", ");
}

}  // namespace

std::string render_turn(const Origin& origin, const Style& style) {
  std::string who = origin.agent.empty() ? "an unnamed agent" : one_line(origin.agent);
  if (!origin.model.empty()) who += formatted(" ({})", one_line(origin.model));
  if (!origin.session.empty()) who += ", session " + short_id(origin.session);
  if (!origin.turn.empty()) who += ", turn " + short_id(origin.turn);
  return style.paint(Colour::cyan, who) +
         (origin.prompt.empty() ? "" : ": " + one_line(origin.prompt));
}

void render_log(const Repository& repository, std::span<const LoggedEdit> edits,
                const LogFormat& format, const Style& style, const Sink& sink) {
  std::optional<TurnKey> turn;
  for (const LoggedEdit& entry : edits) {
    const EditRecord& edit = *entry.edit;
    std::string out = turn && !format.oneline ? "\n" : "";
    // Without a session there is no more to say than each edit does.
    if (std::exchange(turn, turn_key(edit.origin)) != turn_key(edit.origin) &&
        (!edit.origin.session.empty() || (format.oneline && !edit.origin.agent.empty()))) {
      out += formatted("# {}\n", render_turn(edit.origin, style));
    }
    out += format.oneline
               ? formatted("{} ({}) {}\n", style.paint(Colour::yellow, edit.id.abbreviated()),
                           marks_of(entry), title_of(repository, edit))
               : head_of(entry, style);
    for (const FileChange& change : edit.files) {
      if (format.stat || (!format.oneline && !format.patch))
        out += stat_of(repository, change, style);
    }
    for (const FileChange& change : edit.files) {
      if (format.patch) out += render_diff(unified_diff(change), style);
    }
    sink(out);
  }
}

std::string render_status(const Repository& repository, const Status& status, const Style& style) {
  constexpr std::size_t kWidest = 48;
  if (status.files.empty()) return "no open edits, and nothing else to commit\n";
  std::vector<std::string> names;
  std::size_t width = 0;
  for (const ChangedFile& file : status.files) {
    names.push_back(quote_path(shown_path(repository, file.path)));
    width = std::min(kWidest, std::max(width, width_of(names.back())));
  }
  std::string out = "Changed files:\n";
  for (std::size_t index = 0; index < names.size(); ++index) {
    names[index].append(width - std::min(width, width_of(names[index])), ' ');
    out += formatted("    {}  {}\n", names[index], file_row(status.files[index], style));
  }
  if (!status.turns.empty()) out += "\nOpen turns:\n";
  for (const OpenTurn& turn : status.turns) {
    out += formatted("    {}\n        {} in {}", render_turn(turn.origin(), style),
                     counted(turn.edits.size(), "edit"), counted(turn.files, "file"));
    const auto staged = std::ranges::count(turn.edits, true, &OpenEdit::staged);
    if (staged > 0) out += formatted(", {} staged", staged);
    out += formatted(", until {}\n", format_time(turn.edits.back().edit.time));
    for (const OpenEdit& open : turn.edits) {
      if (open.state != EditState::pending)
        out += formatted("        edit {} is {}\n", open.edit.id.abbreviated(),
                         state_name(open.state));
      if (open.destroys)
        out += formatted("        edit {} removed uncommitted work\n", open.edit.id.abbreviated());
    }
  }
  return out;
}

std::string render_piece(const PieceView& view, const Style& style) {
  std::string out;
  if (!view.piece.hunk)
    out += formatted("# {}\n", render_turn(view.piece.edits.front().edit.origin, style));
  for (const OpenEdit& open : view.piece.edits) {
    std::string_view message = trim(open.edit.message);
    out +=
        style.paint(Colour::yellow, formatted("edit {} ({}{}{})", open.edit.id.abbreviated(),
                                              state_name(open.state), open.staged ? ", staged" : "",
                                              open.destroys ? ", removed uncommitted work" : ""));
    if (!message.empty()) out += ' ' + one_line(take_until(message, '\n'));
    out += '\n';
  }
  for (const Transition& change : view.changes) out += render_diff(unified_diff(change), style);
  return out;
}

}  // namespace hashline
