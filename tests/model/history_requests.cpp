#include "history_requests.hpp"

#include "hashline/text/strings.hpp"

namespace hashline::testing::history {
namespace {

constexpr std::size_t kFewestFiles = 3;
constexpr std::size_t kMostFiles = 6;

Json lines_of(const Statements& statements) {
  const std::string text = text_of(statements);
  Json lines = Json::array();
  for (const std::string_view line : split(text, '\n')) lines.push_back(line);
  return lines;
}

std::size_t start_of(const Change& change, const File& file) {
  return change.above ? file.place_of(change.above->word).value() + 1 : 0;
}

/// Agents often type the line above a change again.
Json hunk_request(const Change& change, const File& file, Dice& dice) {
  std::size_t begin = start_of(change, file);
  const std::size_t end = begin + change.removed.size();
  Statements content = change.added;
  if (dice.one_in(8) && change.above && !change.above->has_repeated_line()) {
    content.insert(content.begin(), *change.above);
    --begin;
  }
  Json place = begin == 0 ? Json("prepend") : Json{{"append", file.lines_before(begin)}};
  if (begin < end) {
    place = {{"range", {{"pos", file.lines_before(begin) + 1}, {"end", file.lines_before(end)}}}};
  }
  return {{"loc", place}, {"content", content.empty() ? Json() : lines_of(content)}};
}

Chosen open_edits(const Edits& edits) {
  Chosen open;
  for (std::size_t index = 0; index < edits.all.size(); ++index) {
    if (edits.all[index].standing == Standing::open) open.insert(index);
  }
  return open;
}

void add_request(Scene& scene, Draft& draft, FileId id, Json request) {
  draft.paths.push_back(scene.path(id));
  request["path"] = scene.path(id);
  draft.requests.push_back(std::move(request));
}

void add_hunks(Scene& scene, Draft& draft, FileId id) {
  const File& file = scene.now.work.files.at(id);
  const Edits& edits = scene.fates.edits;
  const Chosen open = open_edits(edits);
  const bool is_careless = scene.is_careless();
  const std::size_t wanted = scene.dice.one_in(4) ? 2 : 1;
  Json hunks = Json::array();
  for (int tries = 0; tries < 4 && hunks.size() < wanted; ++tries) {
    const Change change = scene.dice.new_change(id, file, Source::agent);
    if (!is_careless && !edits.fits(change, scene.now.head, open, scene.now.work)) continue;
    if (!hunks.empty()) {
      const std::size_t one = start_of(change, file);
      const std::size_t other = start_of(draft.changes.back(), file);
      if (std::max(one, other) - std::min(one, other) < 4) continue;
    }
    hunks.push_back(hunk_request(change, file, scene.dice));
    apply_change(change, draft.result.files.at(id));
    draft.changes.push_back(change);
  }
  if (!hunks.empty()) add_request(scene, draft, id, {{"edits", hunks}});
}

void add_creation(Scene& scene, Draft& draft) {
  const FileId id = 10 + scene.step;
  const File file{scene.dice.new_word(Source::file_name),
                  scene.dice.new_statements(Source::agent, 8)};
  draft.changes.push_back({.file = id, .name = file.name, .added = file.with_name()});
  draft.result.files[id] = file;
  draft.requests.push_back(at(path_of(id, file.name), "append", lines_of(file.statements)));
}

void add_move(Scene& scene, Draft& draft, FileId id) {
  File& file = draft.result.files.at(id);
  const Word name = scene.dice.new_word(Source::file_name);
  draft.changes.push_back({id, file.name, {Statement{file.name}}, {Statement{name}}});
  file.name = name;
  add_request(scene, draft, id, {{"move", path_of(id, name)}});
}

void add_deletion(Scene& scene, Draft& draft, FileId id) {
  const File& file = scene.now.work.files.at(id);
  draft.changes.push_back({id, file.name, file.with_name()});
  draft.result.files.erase(id);
  add_request(scene, draft, id, {{"delete", true}});
}

}  // namespace

Draft any_draft(Scene& scene) {
  Draft draft{.result = scene.now.work};
  std::set<FileId> taken;
  const std::size_t files = scene.now.work.files.size();
  for (std::size_t left = scene.dice.one_in(5) ? 2 : 1; left > 0; --left) {
    const std::size_t kind = scene.dice.below(80);
    const std::optional<FileId> id = scene.any_file(taken);
    if (left == 1 && (!id || (kind < 2 && files < kMostFiles))) {
      add_creation(scene, draft);
      break;
    }
    if (!id) continue;
    taken.insert(*id);
    if (kind == 2) {
      add_move(scene, draft, *id);
    } else if (kind == 3 && files > kFewestFiles) {
      add_deletion(scene, draft, *id);
    } else {
      add_hunks(scene, draft, *id);
    }
  }
  return draft;
}

}  // namespace hashline::testing::history
