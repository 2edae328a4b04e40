#pragma once

#include "hashline/edit/apply.hpp"
#include "history_fixture.hpp"

namespace hashline::testing {

/// For edits that have a session, a turn and a prompt.
class Turns : public History {
 protected:
  /// One edit of these lines. Returns its ID as commands print it.
  std::string edit_in(const Origin& origin, const std::string& name, const std::vector<int>& lines,
                      const std::string& message = {}) const {
    Json request{{"path", repo.view(name).header}};
    for (const int line : lines) {
      request["patch"].push_back(
          {{"old_range", {line, line}}, {"new_lines", Words{formatted("agent {}", line)}}});
    }
    Workspace workspace(Repository::discover(repo.directory()), {.origin = origin});
    // The file was read by another session.
    const EditResult result = apply_requests(workspace, decode_requests(request.dump()),
                                             {.force = true, .message = message});
    workspace.tidy_up();
    return result.edit.value().abbreviated();
  }

  /// Two edits in the first turn, of which one has two hunks, and one in the second.
  Words two_turns() const {
    return {edit_in(first_turn, "a.txt", {3, 13}, "Fix the parser"),
            edit_in(first_turn, "b.txt", {5}), edit_in(second_turn, "a.txt", {25}, "Add a test")};
  }

  /// Of all edits, oldest first.
  Words states() const {
    Words all;
    for (const std::string& id : listed()) all.push_back(state(id));
    return all;
  }

  const Origin first_turn{"codex", "s1", "t1", "gpt", "hashline", "Make it parse"};
  const Origin second_turn{"codex", "s1", "t2", "gpt", "hashline", "Now test it"};
  const Origin other_session{"claude", "s2"};
};

}  // namespace hashline::testing
