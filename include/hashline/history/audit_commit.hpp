#pragma once

#include "hashline/git/history.hpp"
#include "hashline/git/objects.hpp"
#include "hashline/record/audit.hpp"

namespace hashline {

/// Holds a commit against its trailers.
Audit audit(const Repository& repository, ObjectReader& objects, const Commit& commit);

}  // namespace hashline
