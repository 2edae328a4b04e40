#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "hashline/store/journal.hpp"

namespace hashline {

/// The ages of the edits whose IDs start with `names`, oldest first, from one pass over the
/// journal. Throws `not_found` or `bad_request`.
std::set<std::size_t, std::greater<>> ages_named(Journal::Reader reader,
                                                 const std::vector<std::string>& names);

}  // namespace hashline
