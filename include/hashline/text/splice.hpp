#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hashline/text/lines.hpp"

namespace hashline {

/// Lines of one version, and the lines that stand in their place in the next.
struct Hunk {
  LineSpan before;
  LineSpan after;

  bool operator==(const Hunk&) const = default;
};

/// What an agent asks for: these lines (without line ends) in place of `span`.
struct LineEdit {
  LineSpan span;
  LineList lines;
};

/// A change to the byte. `offset` is where `removed` starts in the version before.
///
/// A list of splices is in file order, without overlaps, and all of it refers to one version. The
/// bytes are those of the hunk's lines, except at the end of a file without a final newline, where
/// they may start with the line end of the line before, and at the start, where they may hold a
/// BOM.
struct Splice {
  Hunk hunk;
  std::size_t offset = 0;
  std::string removed;
  std::string inserted;

  bool operator==(const Splice&) const = default;
};

/// The smallest splices that make `edits`, which are in file order and do not overlap. New lines
/// take the line end of the lines they replace or sit beside, and a missing final newline stays
/// missing. Edits that change nothing give no splice.
std::vector<Splice> make_splices(const Lines& lines, std::span<const LineEdit> edits);

/// The splices between two known versions that differ only in `hunks`, the BOM and line ends.
std::vector<Splice> splices_between(const Lines& before, const Lines& after,
                                    std::span<const Hunk> hunks);

/// Whether `bytes` holds what each splice removes, where the splice says.
bool splices_fit(std::string_view bytes, std::span<const Splice> splices);

/// Whether the splices' line numbers are those of these two versions. Stored splices are checked
/// before their lines are relied on.
bool hunks_fit(const Lines& before, const Lines& after, std::span<const Splice> splices);

/// The version after. The splices must fit.
std::string apply_splices(std::string_view bytes, std::span<const Splice> splices);

/// The splices that lead back from the version after.
std::vector<Splice> invert(std::span<const Splice> splices);
std::vector<Hunk> inverted(std::vector<Hunk> hunks);

std::vector<Hunk> hunks_of(std::span<const Splice> splices);

}  // namespace hashline
