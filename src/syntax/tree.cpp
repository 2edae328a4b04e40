#include "hashline/syntax/tree.hpp"

#include <algorithm>

#include "budget.hpp"
#include "survey.hpp"

namespace hashline {
namespace {

std::uint32_t narrow(std::size_t value) {
  return static_cast<std::uint32_t>(value);
}

TSPoint advanced(TSPoint point, std::string_view text) {
  const std::size_t last_line = text.rfind('\n') + 1;
  if (last_line == 0) return {point.row, point.column + narrow(text.size())};
  return {point.row + narrow(std::ranges::count(text, '\n')), narrow(text.size() - last_line)};
}

TSInputEdit edit_for(const Lines& before, const Splice& splice) {
  // The end of the text is on the last line, unless a line end comes between.
  const std::size_t line = std::min(before.line_at(splice.offset),
                                    before.size() - (before.lacks_final_newline() ? 1 : 0));
  const TSPoint start{narrow(line), narrow(splice.offset - (line == 0 ? 0 : before.offset(line)))};
  return {.start_byte = narrow(splice.offset),
          .old_end_byte = narrow(splice.offset + splice.removed.size()),
          .new_end_byte = narrow(splice.offset + splice.inserted.size()),
          .start_point = start,
          .old_end_point = advanced(start, splice.removed),
          .new_end_point = advanced(start, splice.inserted)};
}

}  // namespace

std::optional<SyntaxTree> SyntaxTree::parse(const Language& language, const Lines& lines) {
  return parse(language, lines, nullptr);
}

std::optional<SyntaxTree> SyntaxTree::parse(const Language& language, const Lines& lines,
                                            const TSTree* edited) {
  if (!syntax::is_small_enough(language, lines)) return std::nullopt;
  SyntaxTree parsed;
  parsed.language_ = &language;
  parsed.survey_ = std::make_shared<const syntax::Survey>(language, lines);
  const syntax::Survey& survey = *parsed.survey_;
  parsed.tree_ = survey.simplified
                     ? syntax::parse_within_budget(language, survey.simplified->lines(), nullptr)
                     : syntax::parse_within_budget(language, lines, edited);
  return parsed.tree_ ? std::optional(parsed) : std::nullopt;
}

bool SyntaxTree::has_errors() const {
  return ts_node_has_error(ts_tree_root_node(raw()));
}

std::optional<SyntaxTree> SyntaxTree::reparse(const Lines& before, const Lines& after,
                                              std::span<const Splice> splices) const {
  // A change to one tag or macro may change what is masked elsewhere.
  if (survey_->simplified) return parse(*language_, after);
  const std::unique_ptr<TSTree, decltype(&ts_tree_delete)> edited(ts_tree_copy(raw()),
                                                                  ts_tree_delete);
  // Last first, so that the positions of the others still hold.
  std::for_each(splices.rbegin(), splices.rend(), [&](const Splice& splice) {
    const TSInputEdit edit = edit_for(before, splice);
    ts_tree_edit(edited.get(), &edit);
  });
  return parse(*language_, after, edited.get());
}

}  // namespace hashline
