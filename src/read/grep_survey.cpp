#include "grep_survey.hpp"

#include <algorithm>
#include <array>
#include <cerrno>

#include "hashline/git/attributes.hpp"
#include "hashline/os/fd.hpp"
#include "hashline/os/files.hpp"
#include "hashline/text/encoding.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

using namespace std::string_view_literals;
using Kind = ListedFile::Kind;

/// Whether a CR or a BOM could change what matches, for patterns that are not after those.
bool minds_line_ends(const SearchQuery& query) {
  const std::string all = to_lower(join(query.patterns, "\n"));
  for (const char* mention : {"\r", "\\r", "\\x0d", "\xEF\xBB\xBF", "\\xef\\xbb", "{feff}"}) {
    if (all.find(mention) != all.npos) return false;
  }
  if (query.syntax == SearchQuery::Syntax::fixed) return false;
  for (std::size_t at = 0; (at = all.find_first_of("^$.[\\", at)) != all.npos; at += 2) {
    // Escaped punctuation is plain text, and a word ends at a CR as it does at the line's end.
    if (all[at] != '\\' || std::string_view("^$.[]()\\b").find(all[at + 1]) == all.npos)
      return true;
  }
  return false;
}

std::ptrdiff_t count_controls(std::string_view bytes) {
  return std::ranges::count_if(bytes, [](unsigned char byte) { return byte < '\t'; });
}

/// Spares most binary files a question to git about their encoding.
bool may_be_wide(std::string_view head) {
  if (head.size() % 2 != 0 || !has_nul(head)) return false;
  return head.find("\n\0"sv) != head.npos || head.find("\0\n"sv) != head.npos ||
         4 * std::ranges::count(head, '\0') >= std::ssize(head);
}

/// Such a file cannot be shown, but a hit in it is worth a note.
bool is_text_but_for_nuls(std::string_view head) {
  constexpr std::ptrdiff_t kFew = 8;
  // The head may end inside a character.
  return is_utf8(head.substr(0, head.rfind('\n'))) && count_controls(head) <= kFew;
}

class Surveyor {
 public:
  Surveyor(const Repository& repository, const SearchQuery& query)
      : repository_(repository),
        query_(query),
        attributes_(repository, AttributeReader::Index::skipped),
        root_(Fd::open(repository.root(), Opening::folder)),
        minds_line_ends_(minds_line_ends(query)),
        minds_encoding_(minds_line_ends_ || !std::ranges::all_of(query.patterns, is_ascii)) {}

  Survey run(std::vector<ListedFile> files) && {
    if (query_.in_index && minds_line_ends_) find_line_ends_in_index();
    for (ListedFile& file : files) {
      if (file.kind == Kind::repository) {
        survey_.unsearched.repositories.push_back(absolute_path(repository_, file.path));
      } else if (file.kind == Kind::called_binary) {
        ++survey_.unsearched.called_binary;
      } else if (file.kind == Kind::symlink) {
        ++survey_.unsearched.symlinks;
      } else if (query_.in_index ? !survey_.as_copies.contains(file.path) : git_can_match(file)) {
        if (file.kind == Kind::overlooked)
          survey_.by_name.insert(std::move(file.path));
        else
          survey_.tracked.push_back(std::move(file.path));
      }
    }
    return std::move(survey_);
  }

 private:
  void find_line_ends_in_index() {
    const SearchQuery probe{.patterns = {"\r", std::string(kUtf8Bom)},
                            .pathspecs = query_.pathspecs,
                            .syntax = SearchQuery::Syntax::fixed,
                            .in_index = true,
                            .only_paths = true};
    HitStream found = search_tracked(repository_, probe);
    while (found.peek() != nullptr) survey_.as_copies.insert(found.pop({}).path);
  }

  /// False for a file that is dealt with here. It may mark the file as one that git overlooks.
  bool git_can_match(ListedFile& file) {
    const Fd opened = root_.open_below(file.path.text, Opening::read_no_symlink);
    if (!opened) {
      if (errno == ELOOP) ++survey_.unsearched.symlinks;
      if (errno == ENOENT && file.kind == Kind::overlooked) ++survey_.unsearched.absent;
      // git says why it cannot read a file.
      return errno == EACCES;
    }
    // git looks for a NUL in this many bytes.
    std::array<char, 8000> buffer;
    const std::ptrdiff_t got = read_some(opened.get(), buffer);
    if (got < 0) return false;
    const std::string_view head(buffer.data(), static_cast<std::size_t>(got));
    const bool is_whole = head.size() < buffer.size();
    const std::size_t size = is_whole ? head.size() : opened.size();

    if (Encoding::from_bom(head) || (may_be_wide(head) && is_converted(file.path))) {
      return copy(file.path, size);
    }
    if (has_nul(head)) {
      if (!is_text_but_for_nuls(head)) {
        ++survey_.unsearched.binary;
        return false;
      }
      file.kind = Kind::overlooked;
    } else if (minds_encoding_ && size <= kMaxFileSize) {
      const std::string all =
          is_whole || !opened.seek(0) ? "" : read_all(opened.get(), file.path.text, kMaxFileSize);
      if (needs_copy(file.path, is_whole ? head : all)) return copy(file.path, size);
    }
    survey_.largest = std::max(survey_.largest, size);
    return true;
  }

  bool needs_copy(const RepoPath& path, std::string_view bytes) {
    if (minds_line_ends_ && (bytes.starts_with(kUtf8Bom) || bytes.find('\r') != bytes.npos)) {
      return is_utf8(bytes) ? !has_nul(bytes) : count_controls(bytes) == 0;
    }
    return !is_utf8(bytes) && count_controls(bytes) == 0 && is_converted(path);
  }

  bool is_converted(const RepoPath& path) {
    return Encoding::from_attribute(attributes_.of(path).encoding).converts();
  }

  bool copy(const RepoPath& path, std::size_t size) {
    survey_.largest = std::max(survey_.largest, size);
    survey_.as_copies.insert(path);
    return false;
  }

  const Repository& repository_;
  const SearchQuery& query_;
  AttributeReader attributes_;
  Fd root_;
  bool minds_line_ends_;
  bool minds_encoding_;
  Survey survey_;
};

}  // namespace

Survey survey_files(const Repository& repository, const SearchQuery& query,
                    std::vector<ListedFile> files) {
  return Surveyor(repository, query).run(std::move(files));
}

}  // namespace hashline
