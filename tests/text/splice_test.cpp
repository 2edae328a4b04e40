#include "hashline/text/splice.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cstdlib>

namespace hashline {
namespace {

/// The plain model: a BOM, a list of lines with their ends, and whether the last end is left out.
struct Model {
  struct Line {
    std::string text;
    std::string end;
  };
  std::string bom;
  std::vector<Line> lines;
  bool open_end = false;

  std::string bytes() const {
    std::string all = bom;
    for (const Line& line : lines) all += line.text + line.end;
    if (open_end && !lines.empty() && !lines.back().text.empty()) {
      all.resize(all.size() - lines.back().end.size());
    }
    return all;
  }
};

std::string any_text() {
  std::string text = *rc::gen::resize(
      3, rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab}\r\t\xE9\xFF"))));
  return text.ends_with('\r') ? text + 'a' : text;
}

std::size_t up_to(std::size_t most) {
  return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, most + 1));
}

Model any_file() {
  Model file{.bom = up_to(3) == 0 ? std::string(kUtf8Bom) : ""};
  file.lines.resize(up_to(8));
  for (Model::Line& line : file.lines) line = {any_text(), up_to(1) == 0 ? "\n" : "\r\n"};
  file.open_end = !file.lines.empty() && !file.lines.back().text.empty() && up_to(1) == 0;
  if (file.open_end) {
    file.lines.back().end = file.lines.size() > 1 ? file.lines[file.lines.size() - 2].end : "\n";
  }
  return file;
}

std::vector<LineEdit> any_edits(std::size_t size) {
  std::vector<LineEdit> edits;
  for (std::size_t left = 1 + up_to(2), next = 0; left > 0; --left) {
    const std::size_t begin = next + up_to(size - next);
    next = begin + up_to(std::min<std::size_t>(size - begin, 3));
    std::vector<std::string> content(up_to(3));
    std::ranges::generate(content, any_text);
    edits.push_back({{begin, next}, content});
  }
  return edits;
}

Model edited(Model file, std::vector<LineEdit> edits) {
  const std::vector<Model::Line> old = file.lines;
  for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) {
    auto& [span, content] = *edit;
    for (; !span.empty() && !content.empty() && content.front() == old[span.begin].text;
         ++span.begin) {
      content.pop_front();
    }
    for (; !span.empty() && !content.empty() && content.back() == old[span.end - 1].text;
         --span.end) {
      content.pop_back();
    }
    std::vector<Model::Line> fresh;
    for (const std::string_view text : content) {
      const std::size_t like = span.empty() ? std::max<std::size_t>(span.begin, 1) - 1
                                            : std::min(span.begin + fresh.size(), span.end - 1);
      fresh.push_back({std::string(text), old.empty() ? "\n" : old[like].end});
    }
    const auto first = file.lines.begin() + static_cast<std::ptrdiff_t>(span.begin);
    file.lines.insert(file.lines.erase(first, first + static_cast<std::ptrdiff_t>(span.size())),
                      fresh.begin(), fresh.end());
  }
  return file;
}

TEST(Splices, AgreeWithAListOfLinesAndCanBeTakenBack) {
  setenv("RC_PARAMS", "seed=7 max_success=5000", 0);
  EXPECT_TRUE(rc::check([] {
    const Model file = any_file();
    const std::string before = file.bytes();
    const std::vector<LineEdit> edits = any_edits(file.lines.size());
    const std::vector<Splice> splices = make_splices(Lines(before), edits);
    RC_ASSERT(splices_fit(before, splices));
    const std::string after = apply_splices(before, splices);
    RC_ASSERT(after == edited(file, edits).bytes());
    RC_ASSERT(hunks_fit(Lines(before), Lines(after), splices));
    RC_ASSERT(apply_splices(after, invert(splices)) == before);
    RC_ASSERT(apply_splices(before, splices_between(Lines(before), Lines(after),
                                                    hunks_of(splices))) == after);
  }));
}

}  // namespace

}  // namespace hashline
