#pragma once

#include "file_job.hpp"

namespace hashline {

/// The file's next version, in memory. Throws a refusal, about which `job` then says more.
PlannedFile plan_file(FileJob& job);

}  // namespace hashline
