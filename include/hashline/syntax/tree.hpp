#pragma once

#include <memory>
#include <optional>
#include <span>

#include "hashline/syntax/language.hpp"
#include "hashline/text/splice.hpp"

struct TSTree;

namespace hashline {

namespace syntax {
struct Survey;
}

/// The parse of one version of a file, with what its lexer found. Copies are cheap.
class SyntaxTree {
 public:
  /// Nothing when the text is too large or too costly to parse.
  static std::optional<SyntaxTree> parse(const Language& language, const Lines& lines);

  /// The parse of `after`, which `splices` make of this tree's text `before`, at the cost of the
  /// changed parts alone.
  std::optional<SyntaxTree> reparse(const Lines& before, const Lines& after,
                                    std::span<const Splice> splices) const;

  const Language& language() const { return *language_; }
  const TSTree* raw() const { return tree_.get(); }
  const syntax::Survey& survey() const { return *survey_; }
  /// Whether the grammar failed to read some of the text, which may be valid all the same.
  bool has_errors() const;

 private:
  /// `edited` is an earlier tree that has been told of the changes since, or null.
  static std::optional<SyntaxTree> parse(const Language& language, const Lines& lines,
                                         const TSTree* edited);
  SyntaxTree() = default;

  const Language* language_ = nullptr;
  std::shared_ptr<TSTree> tree_;
  std::shared_ptr<const syntax::Survey> survey_;
};

}  // namespace hashline
