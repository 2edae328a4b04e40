#pragma once

#include <span>
#include <string>

#include "hashline/record/tree.hpp"

namespace hashline {

/// A commit's subject line, made from the paths and the enclosing definitions.
std::string summarize(std::span<const Transition> transitions);

}  // namespace hashline
