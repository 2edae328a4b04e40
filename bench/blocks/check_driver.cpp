// Shows the syntax check's answers to the scripts in this folder. Each line of standard input is a
// JSON request, answered by one line of JSON.
//
//   {"path": P, "text": T, "edits": [...]} -> {"added": line or null, "cause": C, "proven": bool}
//
// An edit is [index of its first line, number of lines removed, [new lines]]. The answer's line
// counts from 1, and it also has the file's "language". A file without one gets null.

#include <iostream>
#include <nlohmann/json.hpp>

#include "hashline/syntax/check.hpp"
#include "hashline/syntax/language.hpp"

namespace hashline {
namespace {

using nlohmann::json;

json answer(const json& request) {
  const std::string path = request.at("path");
  const Language* language = language_for(path);
  if (language == nullptr) return nullptr;
  std::vector<LineEdit> edits;
  for (const json& edit : request.at("edits")) {
    const std::size_t first = edit.at(0);
    edits.push_back({{first, first + edit.at(1).get<std::size_t>()},
                     edit.at(2).get<std::vector<std::string>>()});
  }
  const std::string old_text = request.at("text");
  const Lines before(old_text);
  const std::vector<Splice> splices = make_splices(before, edits);
  const std::string new_text = apply_splices(old_text, splices);

  json result{{"language", language_name(*language)}, {"added", nullptr}};
  if (const auto error = added_error({path, before, Lines(new_text), splices})) {
    result.update({{"added", error->line + 1}, {"cause", error->cause}, {"proven", error->proven}});
  }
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
