#include "hashline/store/misspelt_paths.hpp"

#include <utf8.h>

#include <algorithm>
#include <cctype>

#include "hashline/os/files.hpp"
#include "hashline/store/worktree.hpp"
#include "hashline/text/encoding.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

bool is_space(char32_t point) {
  return point == 0xA0 || (point >= 0x2000 && point <= 0x200A) || point == 0x202F ||
         point == 0x205F || point == 0x3000;
}

bool is_invisible(char32_t point) {
  return point < ' ' || (point >= 0x7F && point < 0xA0) || point == 0xAD ||
         (point >= 0x200B && point <= 0x200F) || (point >= 0x2028 && point <= 0x202E) ||
         (point >= 0x2060 && point <= 0x206F) || (point >= 0xFE00 && point <= 0xFE0F) ||
         point == 0xFEFF;
}

bool is_accent(char32_t point) {
  return (point >= 0x300 && point <= 0x36F) || point == 0x3099 || point == 0x309A;
}

/// The characters of `name` that a reader sees.
std::u32string visible(std::string_view name) {
  std::u32string points;
  if (!is_utf8(name)) return {name.begin(), name.end()};
  utf8::utf8to32(name.begin(), name.end(), std::back_inserter(points));
  std::erase_if(points, is_invisible);
  std::ranges::replace_if(points, is_space, U' ');
  points.erase(0, points.find_first_not_of(U' '));
  points.erase(points.find_last_not_of(U' ') + 1);
  return points;
}

/// Whether they read alike, given that macOS writes an accent apart from its letter.
bool look_alike(std::u32string_view left, std::u32string_view right) {
  while (!left.empty() && !right.empty()) {
    if (right.size() > 1 && is_accent(right[1])) std::swap(left, right);
    const bool apart = left.size() > 1 && is_accent(left[1]) && left[0] != right[0];
    if (left[0] != right[0] && !(apart && right[0] > 0x7F)) return false;
    right.remove_prefix(1);
    do left.remove_prefix(1);
    while (apart && !left.empty() && is_accent(left[0]));
  }
  return left.empty() && right.empty();
}

enum class Case { counts, ignored };

/// `path` with its first missing name replaced by one that is there and looks the same.
std::optional<RepoPath> lookalike(const Repository& repository, const RepoPath& path,
                                  Case letters) {
  const auto as_seen = [letters](std::string_view name) {
    return visible(letters == Case::ignored ? to_lower(name) : std::string(name));
  };
  std::string folder;
  for (std::string_view rest = path.text; !rest.empty();) {
    std::string name(take_until(rest, '/'));
    if (stat_if_exists(absolute_path(repository, {folder + name}))) {
      folder += name + '/';
      continue;
    }
    const std::u32string wanted = as_seen(name);
    for (const std::string& other : names_in(absolute_path(repository, {folder}))) {
      if ((letters == Case::counts && is_ascii(name) && trim(name) == name && is_ascii(other) &&
           trim(other) == other) ||
          !look_alike(as_seen(other), wanted)) {
        continue;
      }
      return RepoPath{folder + other + (rest.empty() ? "" : '/' + std::string(rest))};
    }
    break;
  }
  return std::nullopt;
}

/// In git's quotes where it is not ASCII, since the difference would not show otherwise.
std::string spelt_out(std::string_view path) {
  if (is_ascii(path)) return quote_path(path) == path ? in_quotes(path) : quote_path(path);
  std::string escaped;
  for (const char c : path) {
    const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
    escaped += plain ? std::string(1, c) : formatted("\\{:03o}", static_cast<unsigned char>(c));
  }
  return formatted("{}, which can be given as \"{}\"", in_quotes(path), escaped);
}

/// As in `a.c:10-20`, `a.c:10:3`, `a.c#L10-L20` and `a.c (lines 10-20)`.
bool ends_in_line_numbers(std::string_view name) {
  const std::size_t mark = name.find_first_of(":#");
  if (mark == name.npos) return name.find(" (line") != name.npos && name.ends_with(')');
  const std::string_view numbers = name.substr(mark + 1);
  return numbers.find_first_not_of("0123456789:,-LC") == numbers.npos &&
         numbers.find_first_of("0123456789") != numbers.npos;
}

bool is_variable(std::string_view name) {
  const auto is_capital = [](unsigned char c) { return std::isupper(c) != 0 || c == '_'; };
  return name.starts_with("${") || name.starts_with("$(") ||
         (name.size() > 2 && name.starts_with('%') && name.ends_with('%')) ||
         (name.size() > 1 && name.starts_with('$') &&
          std::ranges::all_of(name.substr(1), is_capital));
}

/// `missing` is the part of a path from its first name that does not exist.
const char* doubt_about_spelling(std::string_view missing) {
  const std::string_view first = missing.substr(0, missing.find('/'));
  const std::string_view last = missing.substr(missing.rfind('/') + 1);
  const auto is_enclosed = [&](std::string_view marks) {
    return missing.starts_with(marks.front()) && missing.ends_with(marks.back());
  };
  if (first.ends_with(':') && first != missing) return "it starts like a URL or a Windows drive";
  if (first.substr(std::min<std::size_t>(first.size(), 1)).starts_with(":\\") ||
      (first.find('\\') != first.npos && last.find('.') != last.npos)) {
    return "it is written as on Windows, and here '/' separates folders";
  }
  if (first.starts_with('~') && (first != missing || first == "~"))
    return "no shell expands its '~'";
  if (first != missing && is_variable(first)) return "no shell expands its variable";
  const auto has = [&](std::string_view part) { return missing.find(part) != missing.npos; };
  const bool has_choices = missing.find(',', missing.find('{')) < missing.rfind('}') && has("}");
  if (last.starts_with("*.") || has("*/") || has_choices) return "it is a pattern";
  if (first == "..." || has("/.../")) return "a part of it is left out";
  if (missing.starts_with('[') && has("](")) return "it is a Markdown link";
  if (ends_in_line_numbers(last)) return "it ends in line numbers, which are no part of a path";
  if (std::ranges::any_of(std::array{"''", "``", "<>"}, is_enclosed)) return "it stands in quotes";
  if (missing == "-") return "it names standard output";
  if (trim(last) != last || trim(first) != first) return "it starts or ends with white space";
  return nullptr;
}

/// The file that is left of a path without a mention's `@`, a diff's `a/`, a revision, or what
/// follows its name: a garbled tag, line numbers or another path.
std::optional<RepoPath> without_marks(const Repository& repository, const std::string& folder,
                                      std::string_view missing) {
  std::string_view bare = missing;
  if (bare.starts_with('@')) {
    bare.remove_prefix(1);
  } else if (bare.starts_with("a/") || bare.starts_with("b/")) {
    bare.remove_prefix(2);
  } else if (bare.starts_with("HEAD:")) {
    take_until(bare, ':');
  } else if (const std::size_t mark =
                 std::min(bare.find_first_of("#:"), bare.find_first_of(" ,(", bare.find('.')));
             mark != bare.npos) {
    bare = bare.substr(0, mark);
  }
  const RepoPath path{folder + std::string(bare)};
  const auto status =
      bare == missing ? std::nullopt : stat_if_exists(absolute_path(repository, path));
  return status && status->is_file() ? std::optional(path) : std::nullopt;
}

std::optional<std::string> doubt_about(const Repository& repository, const RepoPath& path,
                                       Case letters) {
  std::size_t start = 0;
  for (std::size_t slash = 0;
       (slash = path.text.find('/', start)) != std::string::npos &&
       stat_if_exists(absolute_path(repository, {path.text.substr(0, slash)}));) {
    start = slash + 1;
  }
  const std::string_view missing = std::string_view(path.text).substr(start);
  const char* spelling = doubt_about_spelling(missing);
  std::optional<RepoPath> meant = lookalike(repository, path, letters);
  if (!meant) meant = without_marks(repository, path.text.substr(0, start), missing);
  if (!meant) return spelling != nullptr ? std::optional<std::string>(spelling) : std::nullopt;
  return formatted("{}{}there is {}", spelling != nullptr ? spelling : "",
                   spelling != nullptr ? "; " : "", spelt_out(shown_path(repository, *meant)));
}

}  // namespace

std::optional<std::string> doubt_about_new_path(const Repository& repository,
                                                const RepoPath& path) {
  return doubt_about(repository, path, Case::counts);
}

std::string hint_for_missing(const Repository& repository, const RepoPath& path) {
  return doubt_about(repository, path, Case::ignored).value_or("");
}

}  // namespace hashline
