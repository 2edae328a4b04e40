#include "hashline/record/weave_credit.hpp"

namespace hashline {
namespace {

/// For a line that only one of HEAD and `view` holds.
bool is_by_edit(const WeaveLine& line, View view) {
  return line.in(view) ? line.added_by != 0 && !line.reworked : line.removed_by != 0;
}

}  // namespace

Credit credit_in(const Weave& weave, View view) {
  const bool is_new = !path_in(weave, View::head);
  Credit credit;
  std::size_t at = 0;
  for (const WeaveLine& line : weave.lines) {
    const bool is_shown = line.in(view) && line.kind == WeaveLine::Kind::text;
    at += is_shown ? 1 : 0;
    if (line.in(view) == line.in(View::head)) continue;
    const bool by_edit = is_by_edit(line, view);
    credit.has_edits |= by_edit || line.reworked;
    if (line.kind == WeaveLine::Kind::executable) {
      credit.has_other_mode |= !by_edit && !is_new;
    } else {
      credit.has_other_changes |= !by_edit;
    }
    if (is_shown) (by_edit ? credit.by_edits : credit.by_others).add({at - 1, at});
  }
  return credit;
}

std::optional<Transition> edits_alone(Weave weave, View view) {
  for (WeaveLine& line : weave.lines) {
    const bool follows = line.kind == WeaveLine::Kind::executable || is_by_edit(line, view);
    line.set(View::scratch, line.in(follows ? view : View::head));
    line.set_crlf(View::scratch, line.crlf_in(line.in(View::head) ? View::head : view));
  }
  return difference(weave, View::head, View::scratch);
}

}  // namespace hashline
