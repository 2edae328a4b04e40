#include "hashline/syntax/errors.hpp"

#include "source.hpp"

namespace hashline {

bool has_errors(const Parsed& version) {
  return version.tree.language().quirk != Quirk::kForgiving &&
         syntax::Source(version.tree, version.lines).has_errors;
}

}  // namespace hashline
