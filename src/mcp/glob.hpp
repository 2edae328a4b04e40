#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hashline::mcp {

/// `a{b,c}` as `ab` and `ac`. Braces without a comma stay. Throws `too_large` above `most`.
std::vector<std::string> expand_braces(const std::string& text, std::size_t most);

bool has_wildcards(std::string_view text);

/// A pattern for absolute paths. One that matches a folder matches all that is in it.
struct Glob {
  /// The part without wildcards.
  std::string base;
  /// One for each further name in the path. `**` stands for any number of folders.
  std::vector<std::string> parts;
  bool ignore_case = false;
  /// Set for such as `*.js`, which does not mean the folder `chart.js`.
  bool only_files = false;

  bool matches(std::string_view file) const { return reaches(file, false); }
  /// Whether it could match something in `folder`, which is `base` or lies below it.
  bool may_match_in(std::string_view folder) const { return reaches(folder, true); }

 private:
  bool reaches(std::string_view path, bool is_folder) const;
};

}  // namespace hashline::mcp
