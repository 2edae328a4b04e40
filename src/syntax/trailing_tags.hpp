#pragma once

#include "construct.hpp"

namespace hashline::syntax {

/// The end of `construct` with the template tags after it that are a part of it, or nothing where
/// that is unclear. Its grammar saw blanks in their place, so only a closer can rule them out.
std::optional<std::size_t> end_with_tags(const Source& source, const Construct& construct);

}  // namespace hashline::syntax
