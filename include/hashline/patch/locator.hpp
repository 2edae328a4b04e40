#pragma once

#include <functional>
#include <map>

#include "hashline/diff/line_map.hpp"
#include "hashline/patch/seen_lines.hpp"
#include "hashline/text/error.hpp"

namespace hashline {

/// Whether the request named its version by a tag, or meant the one last shown.
enum class Binding { tagged, untagged };

/// Whether `line` starts with the text that came with `position`, if any did, white space aside.
bool starts_as_told(std::string_view line, const Position& position);

/// Whether an anchor without a line number has to be one that was shown.
enum class BareAnchors { must_be_shown, any };

/// Finds the lines that positions name in one version. An anchor that the agent kept from an
/// earlier version gives the line it was last shown on, or is refused; it never binds anew.
class Locator {
 public:
  /// An earlier version with the map from it to the one in hand.
  struct Earlier {
    VersionPtr version;
    LineMap map;
  };
  using EarlierFinder = std::function<std::optional<Earlier>(const ObjectId&)>;

  /// `version` and `shown` must outlive the locator. `earlier` is asked only for anchors that were
  /// not shown since the last change from outside.
  Locator(const Version& version, const SeenLines& shown, Binding binding, BareAnchors bare_anchors,
          EarlierFinder earlier);

  const Version& version() const { return version_; }

  /// Lines `first` to `last`. Throws `unknown_anchor`, `stale` or `bad_request`.
  LineSpan locate(const Position& first, const Position& last);

  /// Whether the agent could have named `line` by its anchor alone.
  bool can_name(std::size_t line);

 private:
  struct Found {
    std::size_t line = 0;
    /// Whether the anchor was shown on it.
    bool shown = true;
  };

  std::size_t find(const Position& position);
  std::size_t find_number(std::size_t number) const;
  Found find_anchor(Anchor anchor);
  std::optional<Found> find_before_outside_change(Anchor anchor, std::span<const Epoch> epochs);
  Error lost(Anchor anchor) const;

  const Version& version_;
  const SeenLines& shown_;
  Binding binding_;
  BareAnchors bare_anchors_;
  EarlierFinder find_earlier_;
  std::map<ObjectId, std::optional<Earlier>> earlier_;
};

}  // namespace hashline
