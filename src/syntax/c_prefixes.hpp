#pragma once

#include "layout.hpp"

// What may stand before a statement of C or C++. Each function gives `at` if it finds none there.

namespace hashline::syntax {

/// Past the `<...>` at `at`.
std::size_t after_angles(const Layout& layout, std::size_t at);
/// The first code from `at` on that is no attribute, `template <...>` or `requires` clause.
std::size_t after_attributes(const Layout& layout, std::size_t at);
/// Past a label, `case ...:` or `public:`.
std::size_t after_label(const Layout& layout, std::size_t at);

}  // namespace hashline::syntax
