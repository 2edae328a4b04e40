#include "hashline/patch/unseen_guard.hpp"

#include <algorithm>
#include <utility>

#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

std::vector<const Epoch*> newest_first(const SeenLines& shown) {
  std::vector<const Epoch*> epochs;
  if (shown.dropped()) epochs.push_back(&*shown.dropped());
  for (const Epoch& epoch : shown.epochs()) epochs.push_back(&epoch);
  std::ranges::reverse(epochs);
  return epochs;
}

EditError changed_meanwhile(std::size_t index, LineSet unseen, SeenInVersion& seen) {
  const std::size_t unread = seen.unread(unseen).size();
  EditError refusal(
      {Code::stale,
       unread > 0 ? formatted("it would remove {} that you have not seen, and that someone else "
                              "may have changed",
                              counted(unread, "line"))
                  : "someone else has removed lines here since you saw them",
       "check the rows below, and keep what they did"},
      index);
  refusal.unseen = std::move(unseen);
  return refusal;
}

}  // namespace

SeenInVersion::SeenInVersion(const Version& version, const SeenLines& shown,
                             Locator::EarlierFinder earlier)
    : version_(version), shown_(shown), find_earlier_(std::move(earlier)) {
  for (const Epoch* epoch : newest_first(shown)) {
    const ShownVersion* same = epoch->find_version(version.id());
    if (same == nullptr) continue;
    known_.add(same->known);
    if (epoch->is_start) original_.add(version.lines().all());
  }
}

void SeenInVersion::excuse_longer_than(std::size_t size) {
  const LineSet all(version_.lines().all());
  known_.add(all.without(unclipped(version_.lines(), all, size)));
}

void SeenInVersion::trace() {
  if (std::exchange(traced_, true)) return;
  for (const Epoch* epoch : newest_first(shown_)) {
    if (epoch->find_version(version_.id()) != nullptr) continue;
    trace_from(epoch->versions.back(), *epoch);
    // Someone may have discarded the agent's edits, and so brought back lines that it had seen.
    if (epoch->versions.size() > 1) trace_from(epoch->versions.front(), *epoch);
  }
}

void SeenInVersion::trace_from(const ShownVersion& shown, const Epoch& epoch) {
  if (shown.known.empty() && !epoch.is_start) return;
  const std::optional<Locator::Earlier> earlier = find_earlier_(shown.id);
  if (!earlier) return;
  for (const auto& [removed, added] : earlier->map.hunks()) {
    const LineSpan around{std::max<std::size_t>(added.begin, 1) - 1,
                          std::min(added.begin + 1, version_.lines().size())};
    if (added.empty() && !known_.covers(around) &&
        !shown.known.intersection(LineSet(removed)).empty()) {
      emptied_.add({added.begin, added.begin + 1});
    }
  }
  known_.add(earlier->map.lines(shown.known));
  if (epoch.is_start) original_.add(earlier->map.lines(LineSet(earlier->version->lines().all())));
}

LineSet SeenInVersion::unread(const LineSet& lines) {
  if (!lines.without(known_).empty()) trace();
  return lines.without(known_);
}

LineSet SeenInVersion::changed_unseen(LineSpan span) {
  if (!traced_ && (known_.covers(span) || original_.covers(span))) return {};
  LineSet changed = unread(LineSet(span)).without(original_);
  changed.add(beside_removed(span));
  return changed;
}

LineSet SeenInVersion::beside_removed(LineSpan span) {
  LineSet beside;
  span.end = std::min(span.end, version_.lines().size());
  if (!traced_ && known_.covers(span)) return beside;
  trace();
  const LineSet gaps = emptied_.intersection(LineSet({span.begin + 1, span.end}));
  for (const LineSpan& gap : gaps.spans()) beside.add({gap.begin - 1, gap.end});
  return beside;
}

void refuse_unseen_changes(SeenInVersion& seen, std::span<const ResolvedEdit> edits) {
  LineSet unseen;
  std::size_t first_at_fault = 0;
  for (const ResolvedEdit& edit : edits) {
    if (unseen.empty()) first_at_fault = edit.index;
    const LineSet changed = seen.changed_unseen(edit.span);
    for (const LineSpan& span : changed.spans()) unseen.add(span);
  }
  if (!unseen.empty()) throw changed_meanwhile(first_at_fault, std::move(unseen), seen);
}

void refuse_unread_drops(SeenInVersion& seen, std::span<const Hunk> hunks) {
  LineSet dropped;
  for (const Hunk& hunk : hunks) dropped.add(hunk.before);
  if (LineSet unread = seen.unread(dropped); !unread.empty()) {
    const bool by_others = !seen.changed_unseen(unread.extent()).intersection(unread).empty();
    EditError refusal({by_others ? Code::stale : Code::unseen,
                       formatted("the new text would drop {} that you have not seen",
                                 counted(unread.size(), "line")),
                       "to change a part of the file, edit that part by its anchors"},
                      0);
    refusal.unseen = std::move(unread);
    throw EditError(refusal);
  }
  LineSet unseen;
  for (const auto& [before, after] : hunks) {
    if (after.empty()) continue;
    const LineSet beside =
        seen.beside_removed({std::max<std::size_t>(before.begin, 1) - 1, before.end + 1});
    for (const LineSpan& span : beside.spans()) unseen.add(span);
  }
  if (!unseen.empty()) throw changed_meanwhile(0, std::move(unseen), seen);
}

}  // namespace hashline
