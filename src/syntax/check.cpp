#include "hashline/syntax/check.hpp"

#include <algorithm>

#include "blame.hpp"
#include "hashline/text/format.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "json.hpp"

namespace hashline {
namespace {

using syntax::Fault;
using syntax::JsonDialect;
using syntax::Lexed;

std::string cause_of(const Fault& fault) {
  if (fault.kind == Fault::Kind::unclosed) return in_quotes(fault.text) + " is never closed";
  if (fault.kind == Fault::Kind::stray) return in_quotes(fault.text) + " closes nothing";
  return fault.text;
}

bool is_suspect(const Fault& fault) {
  return fault.kind == Fault::Kind::suspect;
}

class Check {
 public:
  Check(const Language& language, const TextChange& change) : language_(language), change_(change) {
    if (language_name(language) == "JSON") {
      dialect_ = syntax::json_dialect(change.path, change.after.bytes());
    }
  }

  std::optional<SyntaxError> run() && {
    std::optional<Lexed> after = lexed(change_.after);
    if (!after || after->faults.empty()) return std::nullopt;
    if (dialect_ == JsonDialect::unknown && had_json_extensions()) {
      dialect_ = JsonDialect::with_comments;
      return std::move(*this).run();
    }
    const std::optional<Lexed> before = lexed(change_.before);
    if (!before || after->faults.size() <= before->faults.size()) return std::nullopt;

    const bool proven = std::ranges::all_of(before->faults, is_suspect) && !after->preprocessed &&
                        !std::ranges::all_of(after->faults, is_suspect);
    if (proven) std::erase_if(after->faults, is_suspect);
    const Fault fault = syntax::fault_to_blame(change_, *before, *after);
    return SyntaxError{std::min(change_.after.line_at(fault.at), change_.after.size() - 1),
                       cause_of(fault), proven};
  }

 private:
  std::optional<Lexed> lexed(const Lines& lines) const { return lexed(lines, dialect_); }

  std::optional<Lexed> lexed(const Lines& lines, std::optional<JsonDialect> dialect) const {
    std::optional<Lexed> lexed = syntax::lex(language_, lines.bytes());
    if (lexed && dialect) {
      std::vector<Fault> more = syntax::json_faults(lines.bytes(), *lexed, *dialect);
      std::ranges::move(more, std::back_inserter(lexed->faults));
    }
    return lexed;
  }

  /// A file that had comments or trailing commas has a reader that takes them.
  bool had_json_extensions() const {
    const std::optional<Lexed> lenient = lexed(change_.before, JsonDialect::with_comments);
    return lenient && lenient->faults.size() < lexed(change_.before).value().faults.size();
  }

  const Language& language_;
  const TextChange& change_;
  std::optional<JsonDialect> dialect_;
};

}  // namespace

std::optional<SyntaxError> added_error(const TextChange& change) {
  // A notebook is large for the pictures in it, and nothing but this check looks at its JSON.
  const bool is_notebook = to_lower(change.path).ends_with(".ipynb");
  const Language* language = language_for(is_notebook ? ".json" : change.path);
  const std::size_t size = std::max(change.before.bytes().size(), change.after.bytes().size());
  if (language == nullptr || change.splices.empty()) return std::nullopt;
  if (size > kMaxSyntaxCheckSize && !is_notebook) return std::nullopt;
  return Check(*language, change).run();
}

}  // namespace hashline
