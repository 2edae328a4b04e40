#pragma once

#include "history_scene.hpp"

namespace hashline::testing::history {

/// An edit that an agent is about to send.
struct Draft {
  std::vector<Change> changes;
  /// One for each file, with no tag: the agent has to read `paths` first.
  Json requests = Json::array();
  Words paths;
  /// The working tree that it must give.
  Snapshot result;
};

/// Changes one or two files in one or two places each, or creates, moves or deletes one. It may
/// have no changes.
Draft any_draft(Scene& scene);

}  // namespace hashline::testing::history
