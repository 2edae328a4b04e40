#pragma once

#include <span>

#include "hashline/patch/resolve.hpp"

namespace hashline {

/// In a long file, an anchor with one wrong digit often names another line. This throws `EditError`
/// with `near_miss` where an anchor one digit away, which the agent was shown too, fits an edit far
/// better than the one that it gave. Similarity only ever refuses an edit; it never places one.
void refuse_near_misses(std::span<const Edit> edits, std::span<const ResolvedEdit> resolved,
                        Locator& locator);

}  // namespace hashline
