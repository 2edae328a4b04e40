#include "history_tree.hpp"

#include <algorithm>
#include <cstdlib>

#include "hashline/text/format.hpp"

namespace hashline::testing::history {
namespace {

constexpr std::string_view kLetters = "buan";

bool is_block(Word word) {
  return word.number % 5 == 0;
}

bool has_blank_line(Word word) {
  return word.number % 5 == 1;
}

/// The word that ends at the first digits of `text`.
Word first_word(std::string_view text) {
  const std::size_t digits = text.find_first_of("0123456789");
  const std::size_t source =
      digits == text.npos || digits == 0 ? text.npos : kLetters.find(text[digits - 1]);
  if (source == text.npos) throw Garbled("a stray line");
  Word word{static_cast<Source>(source)};
  for (std::size_t at = digits; at < text.size() && text[at] >= '0' && text[at] <= '9'; ++at) {
    word.number = word.number * 10 + (text[at] - '0');
  }
  return word;
}

Statement take_statement(std::string_view& bytes) {
  for (Statement statement{first_word(bytes)}; statement.layout < kLayouts; ++statement.layout) {
    if (const std::string text = statement.text(); bytes.starts_with(text)) {
      bytes.remove_prefix(text.size());
      return statement;
    }
  }
  throw Garbled("a stray or missing line");
}

}  // namespace

std::string Word::text() const {
  return kLetters[static_cast<std::size_t>(source)] + std::to_string(number);
}

std::string Statement::text() const {
  const bool is_tight = layout == 0;
  const std::string call = is_tight ? formatted("{0}('x{1}',y{1})", word.text(), word.number)
                                    : formatted("{0}(\"x{1}\",{2}y{1})", word.text(), word.number,
                                                layout == 3 ? "\n    " : " ");
  const char* indent = layout == 2 ? "  " : "";
  if (is_block(word)) {
    return is_tight ? formatted("if({}){{\n}}\n", call)
                    : formatted("{}if ({}) {{\n}}\n", indent, call);
  }
  return formatted("{}{}{}\n{}", indent, call, is_tight ? "" : ";",
                   has_blank_line(word) ? "\n" : "");
}

bool Statement::has_repeated_line() const {
  return is_block(word) || has_blank_line(word);
}

std::string text_of(const Statements& statements) {
  std::string text;
  for (const Statement& statement : statements) text += statement.text();
  return text;
}

std::string words_of(const Statements& statements) {
  std::string words;
  for (const Statement& statement : statements) {
    words += (words.empty() ? "" : " ") + statement.word.text();
    words.append(static_cast<std::size_t>(statement.layout), '\'');
  }
  return words;
}

std::optional<std::size_t> File::place_of(Word word) const {
  const Statement* all = statements.data();
  for (std::size_t place = 0, count = statements.size(); place < count; ++place) {
    if (all[place].word.number == word.number && all[place].word == word) return place;
  }
  return std::nullopt;
}

std::size_t File::lines_before(std::size_t place) const {
  std::size_t lines = place;
  for (std::size_t above = 0; above < place; ++above) {
    if (statements[above].has_repeated_line()) ++lines;
    if (statements[above].layout == 3) ++lines;
  }
  return lines;
}

Statements File::with_name() const {
  Statements all{Statement{name}};
  all.insert(all.end(), statements.begin(), statements.end());
  return all;
}

std::string path_of(FileId file, Word name) {
  return formatted("f{}-{}.js", file, name.text());
}

void Snapshot::add(std::string_view path, std::string_view bytes) {
  if (!path.starts_with('f') || !path.ends_with(".js")) throw Garbled("a stray file");
  File file{first_word(path.substr(path.find('-')))};
  for (std::string_view rest = bytes; !rest.empty();) {
    const Statement statement = take_statement(rest);
    if (file.place_of(statement.word)) throw Garbled("a line twice");
    file.statements.push_back(statement);
  }
  const FileId id = std::stoi(std::string(path.substr(1)));
  if (!files.emplace(id, std::move(file)).second) throw Garbled("a file twice");
}

const File* Snapshot::file(FileId id) const {
  const auto found = files.find(id);
  return found == files.end() ? nullptr : &found->second;
}

std::optional<Statement> Snapshot::find(FileId id, Word word) const {
  const File* found = file(id);
  if (found == nullptr) return std::nullopt;
  if (found->name == word) return Statement{word};
  const std::optional<std::size_t> place = found->place_of(word);
  return place ? std::optional(found->statements[*place]) : std::nullopt;
}

bool Snapshot::agrees_on(FileId id, const Snapshot& other) const {
  const File* ours = file(id);
  const File* theirs = other.file(id);
  return ours == nullptr || theirs == nullptr ? ours == theirs : *ours == *theirs;
}

std::string Snapshot::shown() const {
  std::string text;
  for (const auto& [id, file] : files) {
    text += formatted("  {}: {}\n", path_of(id, file.name), words_of(file.statements));
  }
  return text;
}

}  // namespace hashline::testing::history
