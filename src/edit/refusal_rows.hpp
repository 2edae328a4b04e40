#pragma once

#include "file_job.hpp"

namespace hashline {

/// The lines that the agent has to see before the request can succeed.
const LineSet& unseen_lines(const FileJob& job, const Error& failure);

/// The file as it is, with the rows that bear on the failure; nothing when there is no file.
std::optional<Excerpt> excerpt_for(const FileJob& job, const Error& failure);

}  // namespace hashline
