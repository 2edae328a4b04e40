#pragma once

#include <string>

#include "hashline/install/install.hpp"

namespace hashline {

/// A line for each step, with the text to add where one is left to the user.
std::string render_setup(const Setup& setup);

/// One JSON document, with a final newline.
std::string to_json(const Setup& setup);

}  // namespace hashline
