#include "hashline/workspace/version_cache.hpp"

#include <algorithm>

#include "hashline/text/limits.hpp"

namespace hashline {
namespace {

constexpr std::size_t kMostFiles = 32;
constexpr std::size_t kBudget = 64 * kMiB;

/// Roughly the memory that an entry holds.
std::size_t cost_of(const VersionCache::Entry& entry) {
  const Lines& lines = entry.version->lines();
  const std::size_t parsed = entry.parse ? entry.parse->text->bytes().size() : 0;
  return lines.bytes().size() + lines.size() * 16 + parsed * 32;
}

bool lacks_parse(const VersionCache::Entry& entry) {
  return (!entry.parse || entry.parse->text != entry.version->text()) && !entry.parsed_ahead &&
         entry.version->lines().bytes().size() <= kMaxSyntaxCheckSize &&
         language_for(entry.path.text) != nullptr;
}

}  // namespace

const VersionCache::Entry* VersionCache::find(const RepoPath& path) const {
  const auto found = std::ranges::find(entries_, path, &Entry::path);
  return found == entries_.end() ? nullptr : &*found;
}

std::optional<KnownParse> VersionCache::parse_of(const RepoPath& path) const {
  const Entry* entry = find(path);
  return entry != nullptr ? entry->parse : std::nullopt;
}

void VersionCache::put(Entry entry) {
  if (!entry.parse) entry.parse = parse_of(entry.path);
  entries_.remove_if([&](const Entry& old) { return old.path == entry.path; });
  if (cost_of(entry) > kBudget) return;
  entries_.push_front(std::move(entry));
  trim();
}

bool VersionCache::can_parse_ahead() const {
  return std::ranges::any_of(entries_, lacks_parse);
}

void VersionCache::parse_ahead() {
  const auto entry = std::ranges::find_if(entries_, lacks_parse);
  if (entry == entries_.end()) return;
  entry->parsed_ahead = true;
  FileSyntax syntax(language_for(entry->path.text), entry->version->text(), entry->parse);
  syntax.tree();
  entry->parse = syntax.parsed();
  trim();
}

void VersionCache::trim() {
  std::size_t files = 0;
  std::size_t cost = 0;
  entries_.remove_if(
      [&](const Entry& kept) { return ++files > kMostFiles || (cost += cost_of(kept)) > kBudget; });
}

}  // namespace hashline
