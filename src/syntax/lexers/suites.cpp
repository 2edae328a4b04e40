#include "suites.hpp"

#include <utility>

#include "../words.hpp"
#include "hashline/text/format.hpp"
#include "hashline/text/quote.hpp"

namespace hashline::syntax {
namespace {

constexpr Words kHeaders = "if elif else for while try except finally with def class async";
/// The other keywords that may start a statement, and those that may follow a name.
constexpr Words kLeaders =
    "return import from assert raise del global nonlocal yield await not lambda match case type "
    "lazy print exec";
constexpr Words kJoiners = "if and or not in is";

/// Python takes a tab to the next multiple of eight.
std::size_t width(std::string_view indentation) {
  std::size_t columns = 0;
  for (const char byte : indentation) columns += byte == '\t' ? 8 - columns % 8 : 1;
  return columns;
}

/// The statements that a clause may follow. Empty for all but clauses.
Words heads_of(std::string_view keyword) {
  if (keyword == "elif") return "if elif";
  if (keyword == "else") return "if elif for while except async";
  if (keyword == "except") return "try except";
  if (keyword == "finally") return "try except else";
  return {};
}

Fault lacks_body(const Statement& header) {
  return {Fault::Kind::rule, header.at, "no indented block follows this line"};
}

}  // namespace

void Suites::add(const Statement& statement) {
  enter_level_of(statement);
  const Statement previous = std::exchange(levels_.back().latest, statement);
  const Words heads = heads_of(statement.keyword);
  if (!heads.empty() && !heads.has(previous.keyword)) {
    faults_.push_back(
        {Fault::Kind::rule, statement.at,
         formatted("'{}' continues no statement at its indentation", statement.keyword)});
  }
  check_sequence(previous, statement.keyword);
  check_alone(statement);
}

void Suites::enter_level_of(const Statement& statement) {
  const auto complain = [&](const char* cause) {
    faults_.push_back({Fault::Kind::rule, statement.at, cause});
  };
  const Statement previous = levels_.back().latest;
  const std::string_view outer = levels_.back().indentation;
  const std::size_t columns = width(statement.indentation);
  const bool is_deeper = columns > width(outer);
  if (is_deeper) {
    // A header without its colon has a fault of its own.
    if (previous.last != ':' && (previous.has_colon || !kHeaders.has(previous.keyword))) {
      complain("this line is indented, but no block opens above it");
    }
    if (statement.indentation.size() <= outer.size()) {
      complain("the indentation mixes tabs and spaces");
    }
    return levels_.push_back({statement.indentation, {}});
  }

  if (previous.last == ':') faults_.push_back(lacks_body(previous));
  for (; columns < width(levels_.back().indentation); levels_.pop_back()) {
    check_sequence(levels_.back().latest, "");
  }
  if (columns > width(levels_.back().indentation)) {
    complain("the indentation matches no enclosing block");
    levels_.push_back({statement.indentation, {}});
  } else if (statement.indentation.size() != levels_.back().indentation.size()) {
    complain("the indentation mixes tabs and spaces");
  }
}

void Suites::check_sequence(const Statement& previous, std::string_view next) {
  if (previous.keyword == "try" && next != "except" && next != "finally") {
    faults_.push_back(
        {Fault::Kind::rule, previous.at, "'try' has no 'except' or 'finally' at its indentation"});
  } else if (previous.keyword == "@" && !Words("@ def class async").has(next)) {
    faults_.push_back(
        {Fault::Kind::rule, previous.at, "no definition follows the decorator at its indentation"});
  }
}

void Suites::check_alone(const Statement& statement) {
  static constexpr Bytes kOperators = "=+-/%&|^<>~@";
  const bool is_header = kHeaders.has(statement.keyword);
  if (is_header && !statement.has_colon) {
    faults_.push_back({Fault::Kind::rule, statement.at,
                       formatted("'{}' has no colon to open its block", statement.keyword)});
  } else if (statement.last == ':' && !is_header && !Words("match case").has(statement.keyword)) {
    faults_.push_back(
        {Fault::Kind::suspect, statement.at,
         "this line ends with a colon, but starts with no keyword that takes a block"});
  } else if (!statement.second.empty() && !is_header && !kLeaders.has(statement.keyword) &&
             !kJoiners.has(statement.second)) {
    faults_.push_back(
        {Fault::Kind::suspect, statement.at,
         formatted("{} is no keyword, but a word follows it", in_quotes(statement.keyword))});
  } else if (kOperators.has(statement.last)) {
    faults_.push_back({Fault::Kind::suspect, statement.at,
                       formatted("the statement ends with '{}'", statement.last)});
  }
}

std::vector<Fault> Suites::faults() && {
  if (levels_.back().latest.last == ':') faults_.push_back(lacks_body(levels_.back().latest));
  for (; !levels_.empty(); levels_.pop_back()) check_sequence(levels_.back().latest, "");
  return std::move(faults_);
}

}  // namespace hashline::syntax
