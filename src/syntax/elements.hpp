#pragma once

#include "construct.hpp"

namespace hashline::syntax {

/// Whether an HTML element is just one tag, like `<br>`.
bool is_void_element(const Source& source, const Node& element);

/// Whether `node` is an HTML element that only what follows it ends, as `<li>` may be.
bool lacks_end_tag(const Source& source, const Node& node);

/// Whether the indentation or a template's branches speak against the extent of an HTML element.
/// Its grammar takes any text for valid, and pairs tags as best it can.
bool is_doubtful_element(const Source& source, const Construct& construct);

}  // namespace hashline::syntax
