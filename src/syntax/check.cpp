#include "hashline/syntax/check.hpp"

#include <algorithm>
#include <set>

#include "blame.hpp"
#include "hashline/text/format.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "json.hpp"
#include "language_row.hpp"
#include "layout.hpp"
#include "second_opinion.hpp"
#include "unseen_macros.hpp"
#include "words.hpp"

namespace hashline {
namespace {

using syntax::Fault;
using syntax::JsonDialect;
using syntax::Lexed;

/// A notebook is large for the pictures in it.
constexpr std::size_t kMaxNotebookSize = 8 * kMiB;

bool is_notebook(std::string_view path) {
  return to_lower(path).ends_with(".ipynb");
}

const Language* checked_language(std::string_view path) {
  return language_for(is_notebook(path) ? ".json" : path);
}

std::string cause_of(const Fault& fault) {
  if (fault.kind == Fault::Kind::unclosed) return in_quotes(fault.text) + " is never closed";
  if (fault.kind == Fault::Kind::stray) return in_quotes(fault.text) + " closes nothing";
  return fault.text;
}

bool is_suspect(const Fault& fault) {
  return fault.kind == Fault::Kind::suspect;
}

/// The lines that start a merge conflict or a Markdown code fence, outside strings and comments.
std::vector<Fault> pasted_marks(const Lines& lines, const Lexed& lexed) {
  std::vector<Fault> faults;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const std::size_t at = lines.offset(line);
    const bool is_fence = lines.bytes().substr(at).starts_with("```");
    if (!is_fence && !lines.bytes().substr(at).starts_with("<<<<<<< ")) continue;
    const syntax::Literal* literal = syntax::literal_at(lexed.literals, at);
    // Where backticks quote, a fence starts with an empty string.
    if (literal != nullptr && (literal->begin != at || literal->end != at + 2)) continue;
    faults.push_back(
        {literal != nullptr ? Fault::Kind::suspect : Fault::Kind::rule, at,
         is_fence ? "this line is a Markdown code fence" : "this line is a merge conflict marker"});
  }
  return faults;
}

class Check {
 public:
  Check(const Language& language, const TextChange& change) : language_(language), change_(change) {
    if (language_name(language) == "JSON") {
      dialect_ = syntax::json_dialect(change.path, change.after.bytes());
    }
  }

  std::optional<SyntaxError> run() {
    std::optional<Lexed> after = lexed(change_.after, dialect_);
    if (!after) return std::nullopt;
    if (after->faults.empty()) {
      return after->lopsided_macros.empty() ? syntax::missing_comma(language_, change_, *after)
                                            : broken_macro(*after);
    }
    if (dialect_ == JsonDialect::unknown && had_json_extensions()) {
      dialect_ = JsonDialect::with_comments;
      return run();
    }
    const std::optional<Lexed> before = lexed(change_.before, dialect_);
    if (!before || after->faults.size() <= before->faults.size()) return std::nullopt;

    const bool proven = std::ranges::all_of(before->faults, is_suspect) &&
                        !std::ranges::all_of(after->faults, is_suspect) &&
                        !macros_may_explain(*before, *after);
    if (proven) std::erase_if(after->faults, is_suspect);
    if (grammar_overrules(after->faults.front())) return std::nullopt;
    const Fault fault = syntax::fault_to_blame(change_, *before, *after);
    return SyntaxError{std::min(change_.after.line_at(fault.at), change_.after.size() - 1),
                       cause_of(fault), proven};
  }

 private:
  std::optional<Lexed> lexed(const Lines& lines, std::optional<JsonDialect> dialect) const {
    std::optional<Lexed> lexed = syntax::lex(language_, lines.bytes());
    if (!lexed) return std::nullopt;
    const std::vector<Fault> marks = pasted_marks(lines, *lexed);
    if (dialect) {
      std::vector<Fault> more = syntax::json_faults(lines.bytes(), *lexed, *dialect);
      std::ranges::move(more, std::back_inserter(lexed->faults));
    }
    lexed->faults.insert(lexed->faults.begin(), marks.begin(), marks.end());
    return lexed;
  }

  bool macros_may_explain(const Lexed& before, const Lexed& after) const {
    const auto is_bracket = [](const Fault& fault) {
      return fault.text.size() == 1 &&
             (fault.kind == Fault::Kind::unclosed || fault.kind == Fault::Kind::stray);
    };
    return after.preprocessed ||
           (language_.has_macros && std::ranges::all_of(after.faults, is_bracket) &&
            syntax::changes_bracket_macros(change_, before, after));
  }

  /// A macro may be meant to open a bracket for another, but hardly one that balanced before.
  std::optional<SyntaxError> broken_macro(const Lexed& after) const {
    const std::optional<Lexed> before = syntax::lex(language_, change_.before.bytes());
    if (!before) return std::nullopt;
    const std::set old(before->lopsided_macros.begin(), before->lopsided_macros.end());
    const auto macro = std::ranges::find_if(
        after.lopsided_macros, [&](std::string_view line) { return !old.contains(line); });
    if (macro == after.lopsided_macros.end() ||
        change_.before.bytes().find(*macro) == std::string_view::npos) {
      return std::nullopt;
    }
    const auto position = static_cast<std::size_t>(macro->data() - change_.after.bytes().data());
    return SyntaxError{change_.after.line_at(position), "this macro's brackets no longer balance"};
  }

  /// A file that had comments or trailing commas has a reader that takes them.
  bool had_json_extensions() const {
    const std::optional<Lexed> lenient = lexed(change_.before, JsonDialect::with_comments);
    const std::optional<Lexed> strict = lexed(change_.before, JsonDialect::unknown);
    return lenient && strict && lenient->faults.size() < strict->faults.size();
  }

  /// Where a lexer has to guess, as at a slash, a text that the grammar reads is valid.
  bool grammar_overrules(const Fault& fault) const {
    const std::string_view name = language_name(language_);
    // Grammars read an `end` too many as a name, and do not compare the names of tags or
    // here-documents. They read code fences as strings.
    const std::string_view text = change_.after.bytes().substr(fault.at);
    const bool is_blind_spot =
        text.starts_with('<') || text.starts_with("```") ||
        (fault.kind == Fault::Kind::stray && syntax::Words("Ruby Bash").has(name));
    const bool can_tell =
        !is_blind_spot && syntax::Words("JavaScript TypeScript TSX Swift YAML Ruby Bash").has(name);
    return can_tell && syntax::grammar_reads(language_, change_.after).value_or(false);
  }

  const Language& language_;
  const TextChange& change_;
  std::optional<JsonDialect> dialect_;
};

}  // namespace

std::string SyntaxError::describe(std::string_view culprit_adds) const {
  return proven ? formatted("{}, so {} a syntax error", cause, culprit_adds)
                : formatted("{}, though the code may be valid", cause);
}

bool has_syntax_check(std::string_view path) {
  return checked_language(path) != nullptr;
}

std::optional<SyntaxError> added_error(const TextChange& change) {
  const Language* language = checked_language(change.path);
  if (language == nullptr || change.splices.empty()) return std::nullopt;
  const std::size_t size = std::max(change.before.bytes().size(), change.after.bytes().size());
  if (size > (is_notebook(change.path) ? kMaxNotebookSize : kMaxSyntaxCheckSize))
    return std::nullopt;
  return Check(*language, change).run();
}

}  // namespace hashline
