// `review`, which asks as `git add -p` does.

#include <deque>

#include "hashline/commit/commit.hpp"
#include "hashline/os/fd.hpp"
#include "hashline/render/review.hpp"
#include "hashline/review/undo.hpp"
#include "hashline/text/strings.hpp"
#include "selectors.hpp"

namespace hashline::cli {
namespace {

constexpr std::string_view kHelp =
    "y - stage it\n"
    "n - leave it as it is\n"
    "u - undo it\n"
    "m - mark it as mine, so that it is no agent's edit any more\n"
    "s - split it: a turn into edits, an edit into hunks\n"
    "q - quit, and leave the rest as it is\n";

/// Nothing at the end of the input.
std::optional<std::string> read_answer() {
  std::string line;
  // Byte by byte, so that the rest of the input stays for whoever reads it next.
  for (std::array<char, 1> byte{}; read_some(kStandardInput, byte) == 1; line += byte[0]) {
    if (byte[0] == '\n') return to_lower(trim(line));
  }
  return line.empty() ? std::nullopt : std::optional(to_lower(trim(line)));
}

class Review {
 public:
  explicit Review(Context& context)
      : out_(context.out), workspace_(context.workspace()), style_(context.review_style()) {}

  void run(const Selector& selector) {
    for (OpenTurn& turn : open_turns(workspace_, selector))
      pieces_.push_back({std::move(turn.edits)});
    if (pieces_.empty()) out_.write("no open edits\n");
    for (; !pieces_.empty() && !quits_; ++done_) {
      const PieceView view = view_piece(workspace_, pieces_.front());
      pieces_.pop_front();
      if (view.changes.empty()) continue;
      out_.write(render_piece(view, style_));
      while (!ask(view)) {
      }
      out_.write("\n");
    }
  }

 private:
  /// False where the question stands.
  bool ask(const PieceView& view) {
    const std::string_view kind = view.piece.hunk                ? "hunk"
                                  : view.piece.edits.size() == 1 ? "edit"
                                                                 : "turn";
    out_.write(
        style_.paint(Style::Colour::bold,
                     formatted("({}/{}) Stage this {} [y,n,u,m,{}q,?]? ", done_ + 1,
                               done_ + 1 + pieces_.size(), kind, view.parts.empty() ? "" : "s,")));
    out_.finish();
    const std::string answer = read_answer().value_or("q");
    try {
      return act(answer.size() == 1 ? answer.front() : '?', view);
    } catch (const Error& error) {
      if (!error.is_refusal()) throw;
      out_.write(render_error(error, Access::writing, style_));
      return false;
    }
  }

  bool act(char answer, const PieceView& view) {
    if (answer == 'y') {
      stage_edits(workspace_, view.piece.selector());
    } else if (answer == 'u') {
      out_.write(render_outcome(undo_edits(workspace_, view.piece.selector(), {}), style_));
    } else if (answer == 'm') {
      disown(workspace_, view.piece);
    } else if (answer == 's' && !view.parts.empty()) {
      pieces_.insert(pieces_.begin(), view.parts.begin(), view.parts.end());
      --done_;
    } else if (answer == 'q') {
      quits_ = true;
    } else if (answer != 'n') {
      out_.write(kHelp);
      return false;
    }
    return true;
  }

  Output& out_;
  Workspace& workspace_;
  Style style_;
  std::deque<Piece> pieces_;
  std::ptrdiff_t done_ = 0;
  bool quits_ = false;
};

Exit run_review(Context& context) {
  Review(context).run(selector_of(context));
  return Exit::done;
}

}  // namespace

Subcommand review_command() {
  return {"review",
          "go through open edits, and stage, undo or keep each",
          "[OPTION...] [EDIT...] [-- PATH...]",
          with_selectors({kColorOption}),
          run_review,
          Access::writing};
}

}  // namespace hashline::cli
