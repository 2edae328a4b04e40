#include "hashline/patch/file_syntax.hpp"

#include <algorithm>
#include <utility>

#include "hashline/diff/diff.hpp"
#include "hashline/text/limits.hpp"

namespace hashline {

FileSyntax::FileSyntax(const Language* language, TextPtr text, std::optional<KnownParse> known)
    : language_(language), text_(std::move(text)), known_(std::move(known)) {
  if (known_ && known_->text == text_) tree_ = known_->tree;
}

std::optional<SyntaxTree> FileSyntax::parse(const Lines& lines) const {
  if (!known_) return SyntaxTree::parse(*language_, lines);
  const Lines& old = known_->text->lines();
  const Hunk difference = outer_difference(old, lines);
  const std::vector<Splice> splices = splices_between(old, lines, {&difference, 1});
  return splices.empty() ? known_->tree : known_->tree.reparse(old, lines, splices);
}

std::optional<KnownParse> FileSyntax::parsed() const {
  return tree_ ? std::optional(KnownParse{*tree_, text_}) : std::nullopt;
}

const SyntaxTree* FileSyntax::tree() {
  if (!tree_ && language_ != nullptr && !std::exchange(tried_, true)) {
    tree_ = parse(text_->lines());
  }
  return tree_ ? &*tree_ : nullptr;
}

std::variant<Block, NoBlock> FileSyntax::block_at(std::size_t line) {
  if (language_ == nullptr) return NoBlock{"blocks are not supported for this type of file"};
  if (tree() == nullptr) return NoBlock{"the file is too large or too deeply nested to parse"};
  return find_block(*tree(), text_->lines(), line);
}

FileSyntax::Outcome FileSyntax::try_splices(const Lines& after, std::span<const Splice> splices) {
  const Lines& before = text_->lines();
  if (language_ == nullptr || splices.empty()) return {};
  if (std::max(before.bytes().size(), after.bytes().size()) > kMaxSyntaxCheckSize) return {};

  if (provably_adds_no_error(*language_, before, after, splices)) return {};

  Outcome outcome{.tree = tree_ ? tree_->reparse(before, after, splices) : parse(after)};
  if (!outcome.tree || !has_errors({*outcome.tree, after})) return outcome;
  if (!tree_) tree_ = outcome.tree->reparse(after, before, invert(splices));
  if (tree_) {
    outcome.added_error = first_added_error({*tree_, before}, {*outcome.tree, after}, splices);
  }
  return outcome;
}

}  // namespace hashline
