#include "hashline/patch/seen_lines.hpp"

#include <algorithm>
#include <bitset>
#include <utility>

#include "hashline/diff/line_map.hpp"

namespace hashline {
namespace {

constexpr std::size_t kMaxEpochs = 8;
constexpr std::size_t kMaxVersions = 16;
constexpr std::size_t kMaxDisplaced = 2048;

/// Calls `visit` with each of `rows` that now has a displaced anchor, and with that entry.
template <typename Visit>
void visit_holders(const Version& version, const LineSet& rows, Epoch& epoch, Visit visit) {
  std::bitset<1U << 16> maybe;
  for (const Displaced& entry : epoch.displaced) maybe.set(entry.anchor.value % maybe.size());
  const Anchors& anchors = version.anchors();
  for (const LineSpan& span : rows.spans()) {
    for (std::size_t line = span.begin; line < span.end; ++line) {
      if (!maybe[anchors[line].value % maybe.size()]) continue;
      const auto entry = std::ranges::lower_bound(epoch.displaced, anchors[line], std::less<>(),
                                                  &Displaced::anchor);
      if (entry != epoch.displaced.end() && entry->anchor == anchors[line]) visit(line, *entry);
    }
  }
}

void drop_displaced_shown_in(const Version& version, const LineSet& rows, Epoch& epoch) {
  if (epoch.displaced.empty()) return;
  std::vector<Anchor> shown;
  visit_holders(version, rows, epoch,
                [&](std::size_t /*line*/, Displaced& entry) { shown.push_back(entry.anchor); });
  std::sort(shown.begin(), shown.end());
  std::erase_if(epoch.displaced, [&](const Displaced& entry) {
    return std::binary_search(shown.begin(), shown.end(), entry.anchor);
  });
}

/// Moves each seen line's anchor along with the line, or among the displaced.
void follow_seen(const Version& before, const Version& after, const LineMap& map, Epoch& epoch) {
  const Anchors& old_anchors = before.anchors();
  const Anchors& new_anchors = after.anchors();
  const LineSet was_seen = std::exchange(epoch.seen, {});
  auto run = map.runs().begin();
  LineSpan kept;
  const auto displace = [&epoch](const Displaced& entry) {
    // One too many is enough to have them all dropped.
    if (epoch.displaced.size() <= kMaxDisplaced) epoch.displaced.push_back(entry);
  };
  for (const LineSpan& span : was_seen.spans()) {
    for (std::size_t line = span.begin; line < std::min(span.end, old_anchors.size()); ++line) {
      while (run != map.runs().end() && run->from + run->size <= line) ++run;
      if (run == map.runs().end() || line < run->from) {
        displace({old_anchors[line], map.stretch_at(line).after.begin, true});
        continue;
      }
      const std::size_t now = run->to + line - run->from;
      if (old_anchors[line] != new_anchors[now]) {
        displace({old_anchors[line], now});
      } else if (kept.end == now) {
        ++kept.end;
      } else {
        epoch.seen.add(std::exchange(kept, {now, now + 1}));
      }
    }
  }
  epoch.seen.add(kept);
}

void note_contests(const Version& after, Epoch& epoch) {
  std::ranges::sort(epoch.displaced, std::less<>(), &Displaced::anchor);
  visit_holders(after, LineSet(after.lines().all()), epoch, [](std::size_t line, Displaced& entry) {
    entry.contested = entry.contested || entry.intact_line() != line;
  });
}

}  // namespace

LineSet unclipped(const Lines& lines, const LineSet& rows, std::size_t longest_row) {
  if (longest_row == SIZE_MAX) return rows;
  LineSet whole;
  for (const LineSpan& span : rows.spans()) {
    for (std::size_t line = span.begin; line < span.end; ++line) {
      if (lines.text(line).size() <= longest_row) whole.add({line, line + 1});
    }
  }
  return whole;
}

const Displaced* Epoch::find_displaced(Anchor anchor) const {
  const auto entry = std::ranges::lower_bound(displaced, anchor, std::less<>(), &Displaced::anchor);
  return entry != displaced.end() && entry->anchor == anchor ? &*entry : nullptr;
}

const ShownVersion* Epoch::find_version(const ObjectId& id) const {
  const auto found = std::find_if(versions.rbegin(), versions.rend(),
                                  [&](const ShownVersion& shown) { return shown.id == id; });
  return found == versions.rend() ? nullptr : &*found;
}

Epoch& SeenLines::enter(const Version& version) {
  if (!epochs_.empty() && epochs_.back().version() == version.id()) return epochs_.back();
  steady_ = epochs_.empty() ? LineSet(version.lines().all()) : LineSet();
  read_ = {};
  Epoch epoch;
  epoch.versions.push_back({version.id()});
  epoch.is_start = epochs_.empty();
  return add(std::move(epoch));
}

Epoch& SeenLines::add(Epoch epoch) {
  if (epochs_.size() == kMaxEpochs) {
    if (!dropped_) {
      dropped_ = std::move(epochs_.front());
      dropped_->seen = {};
      dropped_->displaced.clear();
    }
    epochs_.erase(epochs_.begin());
  }
  return epochs_.emplace_back(std::move(epoch));
}

void SeenLines::take_over(const SeenLines& other) {
  if (epochs_.empty()) {
    *this = other;
    return;
  }
  // What was shown of the file that had this path must not pass for this one's.
  if (!dropped_) dropped_ = other.dropped_;
  for (const Epoch& epoch : other.epochs_) add(epoch);
  steady_ = {};
  read_ = {};
  was_read_ = was_read_ || other.was_read_;
}

SeenLines SeenLines::of_new_file(const Version& version) {
  SeenLines shown;
  shown.enter(version).versions.back().known.add(version.lines().all());
  shown.worked_on_ = true;
  shown.was_read_ = true;
  return shown;
}

void SeenLines::name_from_elsewhere(const Version& version) {
  Epoch& epoch = enter(version);
  epoch.from_elsewhere = true;
  // The agent had its anchors from somewhere, and may have kept any of them.
  if (epoch.is_start) epoch.seen.add(version.lines().all());
}

void SeenLines::show(const Version& version, const LineSet& rows, RowFormat format,
                     Occasion occasion, std::size_t longest_row) {
  if (!std::exchange(meaning_is_new_, false) || occasion != Occasion::aside) meaning_.reset();
  Epoch& epoch = enter(version);
  LineSet& known = epoch.versions.back().known;
  if (occasion == Occasion::read && std::exchange(epoch.from_elsewhere, false)) {
    epoch.seen = epoch.seen.intersection(known);
  }
  known.add(unclipped(version.lines(), rows, longest_row));
  if (format != RowFormat::line) {
    epoch.seen.add(rows);
    drop_displaced_shown_in(version, rows, epoch);
  }
  if (occasion == Occasion::read) {
    read_.add(rows);
    if (read_.covers(version.lines().all())) {
      Epoch whole = std::move(epoch);
      *this = {};
      Epoch& fresh = enter(version);
      fresh.seen = std::move(whole.seen);
      fresh.versions.back() = std::move(whole.versions.back());
      fresh.is_start = whole.is_start || fresh.versions.back().known.covers(version.lines().all());
    }
    worked_on_ = true;
  }
  was_read_ = was_read_ || occasion == Occasion::read || occasion == Occasion::search;
  only_asides_ = only_asides_ && occasion == Occasion::aside;
  saw_bare_numbers_ = saw_bare_numbers_ || format == RowFormat::line;
}

void SeenLines::edit(const Version& before, const Version& after, std::span<const Hunk> hunks) {
  if (epochs_.empty()) name_from_elsewhere(before);
  Epoch& epoch = enter(before);
  worked_on_ = true;

  const LineMap map = LineMap::around(hunks, before.lines().size());
  for (Displaced& entry : epoch.displaced) {
    const std::optional<std::size_t> now = map.line(entry.line);
    entry.line = now.value_or(map.stretch_at(entry.line).after.begin);
    entry.gone = entry.gone || !now;
  }
  if (!epoch.seen.empty()) follow_seen(before, after, map, epoch);
  if (epoch.displaced.size() > kMaxDisplaced) {
    epoch.displaced.clear();
    epoch.incomplete = true;
  }
  if (!epoch.displaced.empty()) note_contests(after, epoch);

  LineSet written;
  for (const Hunk& hunk : hunks) written.add(hunk.after);
  written.add(map.lines(epoch.versions.back().known));
  if (epoch.versions.size() == kMaxVersions) epoch.versions.erase(epoch.versions.begin());
  epoch.versions.push_back({after.id(), std::move(written)});
  LineSet unmoved;
  for (const LineMap::Run& run : map.runs()) {
    if (run.from == run.to) unmoved.add({run.from, run.from + run.size});
  }
  steady_ = steady_.intersection(unmoved);
  read_ = {};
}

std::optional<ObjectId> SeenLines::last_version() const {
  if (epochs_.empty() || only_asides_) return std::nullopt;
  return epochs_.back().version();
}

bool SeenLines::last_wrote(const ObjectId& id) const {
  return !epochs_.empty() && epochs_.back().versions.size() > 1 && epochs_.back().version() == id;
}

std::vector<ObjectId> SeenLines::versions_named(const Tag& tag) const {
  std::vector<ObjectId> named;
  for (const Epoch& epoch : epochs_) {
    for (const auto& [id, known] : epoch.versions) {
      if (tag.names(id) && std::ranges::find(named, id) == named.end()) named.push_back(id);
    }
  }
  return named;
}

bool SeenLines::accounts_for(const std::optional<Tag>& tag) const {
  const auto is_named = [&](const ShownVersion& shown) { return !tag || tag->names(shown.id); };
  const auto epoch = std::find_if(epochs_.rbegin(), epochs_.rend(), [&](const Epoch& each) {
    return std::ranges::any_of(each.versions, is_named);
  });
  return epoch != epochs_.rend() && !epoch->from_elsewhere;
}

std::optional<std::size_t> SeenLines::last_place_of(Anchor anchor) const {
  const Displaced* entry = epochs_.empty() ? nullptr : epochs_.back().find_displaced(anchor);
  return entry != nullptr ? std::optional(entry->line) : std::nullopt;
}

void SeenLines::note_meaning(std::uint64_t request, const ObjectId& version) {
  meaning_ = {request, version};
  meaning_is_new_ = true;
}

std::optional<ObjectId> SeenLines::meaning_of(std::uint64_t request) const {
  return meaning_ && meaning_->first == request ? std::optional(meaning_->second) : std::nullopt;
}

}  // namespace hashline
