#pragma once

#include <cstdint>

// This process.

namespace hashline {

std::uint64_t own_process_id();
std::uint64_t parent_process_id();
std::uint32_t own_user();

/// Has a closed pipe and a limit on file sizes come back as errors from `write`, after which a
/// transaction can be rolled back. Also keeps other files from taking the number of a standard
/// stream that is closed, and with it our output.
void prepare_process();

}  // namespace hashline
