#pragma once

#include <string>

#include "hashline/read/read.hpp"
#include "hashline/render/output.hpp"

// Reads, edits and refusals as agents see them.

namespace hashline {

/// The header, then the rows, with `...` where some are left out between them.
void render_excerpt(const Excerpt& excerpt, const Style& style, const Sink& sink);

void render_view(const FileView& view, const Style& style, const Sink& sink);
/// What its rows do not tell; mostly nothing.
std::string render_view_note(const FileView& view);

std::string render_edit(const EditResult& result, const Style& style);
/// Its two halves: each file's answer, then the edit's ID and what was staged and committed.
std::string render_edited_files(const EditResult& result, const Style& style);
std::string render_outcome(const EditResult& result, const Style& style);

/// What was staged and committed.
std::string render_commit_result(const CommitResult& commit_result, const Style& style);

/// Whether the command could have written something, which a refusal then denies.
enum class Access { reading, writing };

/// For standard error. It shows all that a `Refusal` holds.
std::string render_error(const Error& error, Access access_kind, const Style& style);

std::string render_problem(const Problem& problem, Access access_kind, const Style& style);

}  // namespace hashline
