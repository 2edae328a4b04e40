#include "answer.hpp"

#include <algorithm>

#include "hashline/workspace/page.hpp"
#include "hashline/workspace/showing.hpp"

namespace hashline {
namespace {

FileAnswer::Kind kind_of(const PlannedFile& file) {
  using Kind = FileAnswer::Kind;
  if (!file.from) return Kind::created;
  if (!file.to) return Kind::deleted;
  if (file.is_move()) return Kind::moved;
  return file.changes_something() ? Kind::edited : Kind::unchanged;
}

}  // namespace

FileAnswer answer_for(const PlannedFile& file, bool only_check) {
  FileAnswer answer{.kind = kind_of(file),
                    .hunks = file.hunks,
                    .warnings = file.warnings,
                    .carried = file.carried};
  if (file.changes_mode) answer.executable = file.executable;
  if (only_check || !file.to) {
    answer.excerpt = {file.from.value_or(file.file()), file.before, {}, file.format};
    if (file.is_move()) answer.other_path = file.to->shown;
    return answer;
  }
  answer.excerpt = {*file.to, file.after, {}, file.format};
  if (file.is_move()) answer.other_path = file.from->shown;
  const Lines& lines = file.after->lines();
  for (const Hunk& hunk : file.hunks) add_rows_around(hunk.after, lines, answer.excerpt.rows);
  for (const Warning& warning : file.warnings) {
    answer.excerpt.rows.add({warning.line, std::min(warning.line + 1, lines.size())});
  }
  return answer;
}

void note_written(LockedWorktree& locked, const PlannedFile& file, const Excerpt& excerpt,
                  Writer writer) {
  if (!file.to) return;
  SeenLines& shown = locked.seen_store().of(file.to->path);
  if (file.is_move()) shown.take_over(locked.seen_store().of(file.from->path));
  if (writer == Writer::agent && !file.from) {
    shown = SeenLines::of_new_file(*file.after);
  }
  if (writer == Writer::agent && file.from && !file.splices.empty()) {
    shown.edit(*file.before, *file.after, hunks_of(file.splices));
  }
  shown.show(*file.after, excerpt.rows, excerpt.format,
             writer == Writer::agent ? SeenLines::Occasion::edit : SeenLines::Occasion::aside,
             kLongestRowInPassing);
}

}  // namespace hashline
