#pragma once

#include "hashline/render/output.hpp"
#include "hashline/workspace/results.hpp"

namespace hashline {

/// Writes the array `lines` as text. As JSON values its rows would take hundreds of bytes each.
void write_json_rows(const Excerpt& excerpt, const Sink& sink);

}  // namespace hashline
