#pragma once

#include "source.hpp"

namespace hashline::syntax {

/// The start of the doc comment of the code from `top` on, or `top` if it has none. `head` is where
/// that code goes on after its attributes.
std::size_t before_doc_comment(const Source& source, std::size_t top, std::size_t head);

}  // namespace hashline::syntax
