// Shows the syntax layer's answers to the scripts in this folder. Each line of standard input is a
// JSON request, answered by one line of JSON. Lines count from 1 and ranges include both ends.
//
//   {"path": P, "text": T} -> {"errors": bool, "outline": [...], "blocks": [...], "hints": {...}}
//
// A block is [first deleted line, first replaced line, last line], or the reason for its refusal.
// `hints` has the ranges that refusals offer, by line. A definition is [depth, name, first line,
// last line or null].
//
//   {"path": P, "text": T, "edits": [...]} -> {"added": line or null, "cause": C, "proven": bool}
//
// An edit is [index of its first line, number of lines removed, [new lines]]. Both answers also
// have the file's "language". A file without one gets null.

#include <iostream>
#include <nlohmann/json.hpp>

#include "hashline/syntax/block.hpp"
#include "hashline/syntax/check.hpp"
#include "hashline/syntax/outline.hpp"

namespace hashline {
namespace {

using nlohmann::json;

json describe_blocks(const SyntaxTree& tree, const Lines& lines) {
  json blocks = json::array();
  json hints = json::object();
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const auto found = find_block(tree, lines, line);
    if (const Block* block = std::get_if<Block>(&found)) {
      blocks.push_back({block->deleted.begin + 1, block->replaced.begin + 1, block->replaced.end});
    } else {
      const auto& [reason, range] = std::get<NoBlock>(found);
      blocks.push_back(reason);
      if (range) hints[std::to_string(line + 1)] = {range->begin + 1, range->end};
    }
  }
  json definitions = json::array();
  for (const Definition& each : outline(tree, lines)) {
    definitions.push_back({each.depth, each.name, each.lines.begin + 1,
                           each.is_measured ? json(each.lines.end) : json()});
  }
  return {{"errors", tree.has_errors()},
          {"outline", definitions},
          {"blocks", blocks},
          {"hints", hints}};
}

json describe_check(std::string_view path, const Lines& before, const json& requested) {
  std::vector<LineEdit> edits;
  for (const json& edit : requested) {
    const std::size_t first = edit.at(0);
    edits.push_back({{first, first + edit.at(1).get<std::size_t>()},
                     edit.at(2).get<std::vector<std::string>>()});
  }
  const std::vector<Splice> splices = make_splices(before, edits);
  const std::string new_text = apply_splices(before.bytes(), splices);

  json result{{"added", nullptr}};
  if (const auto error = added_error({path, before, Lines(new_text), splices})) {
    result.update({{"added", error->line + 1}, {"cause", error->cause}, {"proven", error->proven}});
  }
  return result;
}

json answer(const json& request) {
  const std::string path = request.at("path");
  const Language* language = language_for(path);
  if (language == nullptr) return nullptr;
  const std::string text = request.at("text");
  const Lines lines(text);
  json result;
  if (request.contains("edits")) {
    result = describe_check(path, lines, request["edits"]);
  } else if (const std::optional<SyntaxTree> tree = SyntaxTree::parse(*language, lines)) {
    result = describe_blocks(*tree, lines);
  } else {
    return nullptr;
  }
  result["language"] = language_name(*language);
  return result;
}

}  // namespace
}  // namespace hashline

int main() try {
  std::ios::sync_with_stdio(false);
  for (std::string line; std::getline(std::cin, line);) {
    std::cout << hashline::answer(nlohmann::json::parse(line)) << std::endl;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
