#pragma once

#include "hashline/record/weave.hpp"

namespace hashline {

/// For each part, the view that shows how it now stands: the working tree or the index.
std::vector<View> sources_of(const Weave& weave);

}  // namespace hashline
