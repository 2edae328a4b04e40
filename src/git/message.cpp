#include "hashline/git/message.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "commit_options.hpp"
#include "hashline/os/fd.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

using MessageLines = std::vector<std::string_view>;

constexpr std::string_view kScissors = " ------------------------ >8 ------------------------";

/// What starts a comment for git's reader of trailers. git is asked, since only newer ones know
/// `core.commentString`.
std::string configured_mark(const Repository& repository) {
  const Config& config = repository.config();
  if (!config.get("core.commentchar") && !config.get("core.commentstring")) return "#";
  const std::string empty_comment = repository.run({"stripspace", "--comment-lines"}, "\n");
  return empty_comment.substr(0, empty_comment.find('\n'));
}

/// The mark that `core.commentChar=auto` chose: the first that starts no line of the given message.
std::string chosen_mark(std::string_view message, bool has_status, const CommitOptions& options) {
  constexpr std::string_view kMarks = "#;@!$%^&|:";
  const MessageLines lines = split(message, '\n');
  // The status that git writes for an editor has lines with nothing but the mark.
  std::string_view shown;
  for (const std::string_view line : lines) {
    if (!has_status || line.empty() || kMarks.find(line.front()) == kMarks.npos) continue;
    if (trim(line).size() == 1 || line.substr(1) == kScissors) shown = line.substr(0, 1);
    if (line.substr(1) == kScissors) break;
  }
  if (!shown.empty()) return std::string(shown);
  for (const char mark : options.gives_message ? kMarks : "") {
    if (std::ranges::none_of(lines,
                             [mark](std::string_view line) { return line.starts_with(mark); })) {
      return {mark};
    }
  }
  return "#";
}

std::string template_text(const Repository& repository, const CommitOptions& options) {
  std::filesystem::path path = repository.root();
  if (options.template_file) {
    const char* prefix = std::getenv("GIT_PREFIX");
    path = path / (prefix != nullptr ? prefix : "") / *options.template_file;
  } else if (repository.config().get("commit.template")) {
    const Finished expanded =
        Process(repository.command({"config", "--type=path", "commit.template"})).finish();
    path /= trim(expanded.output);
  }
  const Fd file = is_regular_file(path) ? Fd::open(path, Opening::read) : Fd();
  return file ? read_all(file.get(), path.string()) : "";
}

/// The lines that the cleanup keeps, without the blank ones at either end.
MessageLines kept_lines(std::string_view text, const std::string& mark, bool strips_comments) {
  MessageLines kept;
  const std::string scissors = mark + std::string(kScissors);
  for (const std::string_view line : split(text, '\n')) {
    if (line == scissors) break;
    const bool leading_blank = kept.empty() && trim(line).empty();
    if (!leading_blank && !(strips_comments && line.starts_with(mark))) kept.push_back(line);
  }
  while (!kept.empty() && trim(kept.back()).empty()) kept.pop_back();
  return kept;
}

bool is_blank(std::string_view line) {
  return trim(line).empty();
}

/// Whether git takes the message for empty, or for a template that was not filled in.
bool is_refused(MessageLines lines, MessageLines form) {
  std::erase_if(lines, is_blank);
  std::erase_if(form, is_blank);
  const auto [rest, unmatched] =
      std::ranges::mismatch(lines, form, [](std::string_view a, std::string_view b) {
        return a.starts_with(b.substr(0, b.find_last_not_of(" \t\r") + 1)) && trim(a) == trim(b);
      });
  return std::all_of(unmatched == form.end() ? rest : lines.begin(), lines.end(),
                     [](std::string_view line) { return line.starts_with("Signed-off-by: "); });
}

/// git decides, since its rules depend on its version and on the `trailer.*` settings.
bool has_trailers(const Repository& repository, const MessageLines& lines) {
  if (std::ranges::none_of(lines, is_blank)) return false;
  std::string text;
  for (const std::string_view line : lines) text.append(line) += '\n';
  return !repository.run({"interpret-trailers", "--parse", "--no-divider"}, text).empty();
}

/// Drops what git passes over below the trailers: comments, and a list of conflicts.
void drop_footnotes(MessageLines& lines, const std::string& mark) {
  std::size_t text_lines = 0;
  bool in_conflicts = false;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    if (is_blank(lines[at]) || lines[at].starts_with(mark)) continue;
    in_conflicts = lines[at] == "Conflicts:" || (in_conflicts && lines[at].starts_with('\t'));
    if (!in_conflicts) text_lines = at + 1;
  }
  if (text_lines > 0) lines.resize(text_lines);
}

}  // namespace

MessageCleanup cleanup_for_hook(const Repository& repository, std::string_view message) {
  const Config& config = repository.config();
  const CommitOptions options = options_of_running_commit();
  const char* editor = std::getenv("GIT_EDITOR");
  const bool edited = editor == nullptr || std::string_view(editor) != ":";
  const std::string mode =
      options.cleanup.value_or(config.get("commit.cleanup").value_or("default"));

  MessageCleanup cleanup{.strips_comments = mode == "strip" || (mode == "default" && edited)};
  if (to_lower(
          config.get("core.commentstring").value_or(config.get("core.commentchar").value_or(""))) ==
      "auto")
    cleanup.mark = chosen_mark(message, edited, options);
  if (options.allows_empty_message || mode == "verbatim") return cleanup;
  if (!options.gives_message) {
    cleanup.blank_form = template_text(repository, options);
  } else if (edited && message.starts_with("amend! ")) {
    cleanup.blank_form = take_until(message, '\n');
  }
  return cleanup;
}

std::string append_trailers(const Repository& repository, std::string_view message,
                            std::string_view trailers, const MessageCleanup& cleanup) {
  const std::string comment = configured_mark(repository);
  const std::string& mark = cleanup.mark.empty() ? comment : cleanup.mark;
  MessageLines lines = kept_lines(message, mark, cleanup.strips_comments);
  if (trailers.empty() ||
      is_refused(lines, kept_lines(cleanup.blank_form, mark, cleanup.strips_comments))) {
    return std::string(message);
  }
  bool joins = has_trailers(repository, lines);
  if (joins) drop_footnotes(lines, comment);
  // Where a colon makes no trailer, ours would spoil the others, so they go above them.
  if (joins &&
      repository.config().get("trailer.separators").value_or(":").find(':') == std::string::npos) {
    while (lines.size() > 1 && !is_blank(lines.back())) lines.pop_back();
    while (is_blank(lines.back())) lines.pop_back();
    joins = false;
  }
  const auto end = static_cast<std::size_t>(lines.back().end() - message.begin());
  return formatted("{}\n{}{}{}", message.substr(0, end), joins ? "" : "\n", trailers,
                   message.substr(std::min(end + 1, message.size())));
}

}  // namespace hashline
