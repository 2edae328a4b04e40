#pragma once

#include <vector>

#include "rpc.hpp"

namespace hashline::mcp {

inline constexpr const char* kListRoots = "roots/list";

/// The local paths in the result of `roots/list`, without symlinks. Those that do not exist are
/// left out.
std::vector<std::string> root_paths(const Json& result);

}  // namespace hashline::mcp
