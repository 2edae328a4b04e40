# The program carries the scripts of hooks/, so that `install` needs no file beside it.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS hooks/pre-commit hooks/commit-msg)
file(READ hooks/pre-commit pre_commit)
file(READ hooks/commit-msg commit_msg)
file(CONFIGURE OUTPUT generated/hook_scripts.hpp @ONLY CONTENT [[
#pragma once

namespace hashline {
inline constexpr const char* kPreCommitScript = R"script(@pre_commit@)script";
inline constexpr const char* kCommitMsgScript = R"script(@commit_msg@)script";
}
]])
set_source_files_properties(src/install/hooks.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated)
