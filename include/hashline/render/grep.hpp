#pragma once

#include <string>

#include "hashline/read/grep.hpp"
#include "hashline/render/output.hpp"

namespace hashline {

/// The header and rows, or `PATH`, or `PATH:COUNT`.
void render_matches(const FileMatches& matches, GrepReport report, const Style& style,
                    const Sink& sink);

/// What could not be searched; the first few where there is much.
std::string render_notes(const GrepSummary& summary);

/// Builds the JSON document of a search, one file at a time.
class MatchesJson {
 public:
  void add(const FileMatches& matches);
  std::string finish(const GrepSummary& summary) const;

 private:
  std::string files_;
};

}  // namespace hashline
