#include "hashline/patch/file_syntax.hpp"

#include <utility>

#include "hashline/diff/diff.hpp"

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

}  // namespace hashline
