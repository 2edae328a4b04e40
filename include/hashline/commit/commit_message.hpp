#pragma once

#include <string>

#include "hashline/workspace/workspace.hpp"

namespace hashline {

/// For the `commit-msg` hook: the message with trailers for the recorded edits that are staged.
std::string message_with_trailers(Workspace& workspace, const std::string& message);

}  // namespace hashline
