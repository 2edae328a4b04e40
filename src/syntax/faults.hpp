#pragma once

#include <string>

#include "hashline/syntax/errors.hpp"

namespace hashline::syntax {

/// One syntax error.
struct TreeFault {
  /// Never empty.
  LineSpan lines;
  /// Equal for errors that the same construct causes wherever it is used.
  std::string signature;
};

/// The errors in a version, ordered by their first line, at a cost that depends on their number
/// more than on the size of the file.
std::vector<TreeFault> faults_in(const Parsed& version);

}  // namespace hashline::syntax
