#include "hashline/diff/diff.hpp"

#include <dlfcn.h>
#include <git2.h>

#include <algorithm>

#include "hashline/text/error.hpp"

namespace hashline {
namespace {

// Linking to libgit2 would add it and its network libraries to the start of every command.
class Libgit2 {
 public:
  static const Libgit2& loaded() {
    static const Libgit2 library;
    return library;
  }

  void diff(std::string_view before, std::string_view after, std::uint32_t context,
            git_diff_hunk_cb on_hunk, git_diff_line_cb on_line, void* payload) const {
    git_diff_options options{};
    options.version = GIT_DIFF_OPTIONS_VERSION;
    options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC;
    options.context_lines = context;
    if (diff_buffers_(before.data(), before.size(), nullptr, after.data(), after.size(), nullptr,
                      &options, nullptr, nullptr, on_hunk, on_line, payload) != 0) {
      throw Error(Code::fatal, "libgit2 could not compare two versions");
    }
  }

 private:
  Libgit2() {
    void* handle = dlopen(HASHLINE_LIBGIT2, RTLD_LAZY);
    if (handle == nullptr) {
      throw Error(Code::fatal, formatted("cannot load libgit2: {}", dlerror()));
    }
    const auto init =
        reinterpret_cast<decltype(&git_libgit2_init)>(dlsym(handle, "git_libgit2_init"));
    diff_buffers_ = reinterpret_cast<decltype(diff_buffers_)>(dlsym(handle, "git_diff_buffers"));
    if (init == nullptr || diff_buffers_ == nullptr || init() < 0) {
      throw Error(Code::fatal, "cannot initialise libgit2");
    }
  }

  decltype(&git_diff_buffers) diff_buffers_ = nullptr;
};

/// A diff numbers an empty side by the line before it.
LineSpan span_from(int start, int count) {
  const auto begin = static_cast<std::size_t>(count == 0 ? start : start - 1);
  return {begin, begin + static_cast<std::size_t>(count)};
}

int collect_hunk(const git_diff_delta* /*delta*/, const git_diff_hunk* hunk, void* payload) {
  static_cast<std::vector<Hunk>*>(payload)->push_back(
      {span_from(hunk->old_start, hunk->old_lines), span_from(hunk->new_start, hunk->new_lines)});
  return 0;
}

struct Unified {
  SkippedLines skipped;
  std::string text;
};

int print_hunk(const git_diff_delta* /*delta*/, const git_diff_hunk* hunk, void* payload) {
  auto& unified = *static_cast<Unified*>(payload);
  unified.text +=
      formatted("@@ -{},{} +{},{} @@\n", hunk->old_start + unified.skipped.before, hunk->old_lines,
                hunk->new_start + unified.skipped.after, hunk->new_lines);
  return 0;
}

int print_line(const git_diff_delta* /*delta*/, const git_diff_hunk* /*hunk*/,
               const git_diff_line* line, void* payload) {
  std::string& text = static_cast<Unified*>(payload)->text;
  if (line->origin == ' ' || line->origin == '+' || line->origin == '-') text += line->origin;
  text.append(line->content, line->content_len);
  return 0;
}

}  // namespace

Hunk outer_difference(const Lines& before, const Lines& after) {
  LineSpan from = before.all();
  LineSpan to = after.all();
  while (!from.empty() && !to.empty() && before.text(from.begin) == after.text(to.begin)) {
    ++from.begin;
    ++to.begin;
  }
  while (!from.empty() && !to.empty() && before.text(from.end - 1) == after.text(to.end - 1)) {
    --from.end;
    --to.end;
  }
  return {from, to};
}

std::vector<Hunk> diff_lines(const Lines& before, const Lines& after) {
  const auto [from, to] = outer_difference(before, after);
  if (from.empty() && to.empty()) return {};
  if (from.empty() || to.empty() || (from.size() == 1 && to.size() == 1)) return {{from, to}};

  std::vector<Hunk> hunks;
  Libgit2::loaded().diff(before.texts(from).bytes(), after.texts(to).bytes(), 0, collect_hunk,
                         nullptr, &hunks);
  for (Hunk& hunk : hunks) {
    for (LineSpan* span : {&hunk.before, &hunk.after}) {
      *span = {span->begin + from.begin, span->end + from.begin};
    }
  }
  return hunks;
}

std::size_t lines_apart(const Lines& before, const Lines& after) {
  std::size_t count = 0;
  for (const Hunk& hunk : diff_lines(before, after)) {
    count += hunk.before.size() + hunk.after.size();
  }
  return count;
}

std::string unified_hunks(std::string_view before, std::string_view after, SkippedLines skipped) {
  Unified unified{skipped};
  if (before != after) Libgit2::loaded().diff(before, after, 3, print_hunk, print_line, &unified);
  return unified.text;
}

}  // namespace hashline
