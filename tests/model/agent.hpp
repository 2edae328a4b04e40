#pragma once

#include <map>
#include <memory>
#include <set>

#include "hashline/workspace/results.hpp"
#include "hashline/workspace/workspace.hpp"
#include "identity.hpp"

// What the model knows of an agent: exactly which lines each answer showed it.

namespace hashline::testing {

struct Row {
  std::size_t id = 0;
  std::size_t number = 0;
  std::string anchor;
};

/// What one answer showed: a run of rows of one version.
struct Sight {
  std::string header;
  std::size_t moment = 0;
  std::vector<Row> rows;
};

struct Agent {
  std::unique_ptr<Workspace> workspace;
  std::vector<Sight> sights;
  std::size_t since_whole_read = 0;
  std::string last_header;
  /// When it was first shown anything.
  std::optional<std::size_t> first_moment;
  /// By anchor, the line that it was last shown on.
  std::map<std::string, std::size_t> last_shown;
  /// The lines that it was shown or wrote.
  std::set<std::size_t> known;

  /// 0 is the latest.
  const Sight& recent_sight(std::size_t age) const {
    return sights[sights.size() - 1 - std::min(age, sights.size() - 1)];
  }

  /// `excerpt` is of `page`, which the file held at `moment`.
  void see(const Excerpt& excerpt, const Page& page, std::size_t moment) {
    last_header = header_line(excerpt.file.shown, Tag(excerpt.version->id()));
    first_moment = first_moment.value_or(moment);
    for (const LineSpan& span : excerpt.rows.spans()) {
      Sight sight{last_header, moment};
      for (std::size_t line = span.begin; line < span.end; ++line) {
        sight.rows.push_back(
            {page.at(line).id, line + 1, excerpt.version->anchors()[line].shown()});
        last_shown[sight.rows.back().anchor] = page[line].id;
        known.insert(page[line].id);
      }
      sights.push_back(std::move(sight));
      ++since_whole_read;
    }
  }
};

}  // namespace hashline::testing
