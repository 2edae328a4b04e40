#pragma once

#include "hashline/record/weave.hpp"

// What the operations on a weave share.

namespace hashline {

inline constexpr std::array kMarkKinds{WeaveLine::Kind::path, WeaveLine::Kind::executable,
                                       WeaveLine::Kind::bom, WeaveLine::Kind::no_final_newline};

/// New lines, each with the index of the line that it goes before, in rising order.
using Insertions = std::vector<std::pair<std::size_t, WeaveLine>>;
void insert_lines(Weave& weave, const Insertions& insertions);

/// A line that only `view` holds, as of the weave's latest step.
WeaveLine new_line(const Weave& weave, View view, std::string_view text, bool crlf);
WeaveLine& add_mark(Weave& weave, View view, WeaveLine::Kind kind, std::string_view text);
/// Puts a line into `view` or takes it out, as of the weave's latest step.
void set_held(const Weave& weave, WeaveLine& line, View view, bool held);

/// A last line without an end counts as ending like the one before it.
bool ends_with_crlf(const Lines& lines, std::size_t line);

/// Whether a line says enough to be recognised, unlike a blank one or a lone bracket.
bool has_word(std::string_view text);

/// Its words or, where it has none, its other characters.
std::unordered_set<std::string_view> words_in(std::string_view text);

using Texts = std::vector<std::string_view>;
/// The longest rising chain of pairs of equal texts that have a word and stand once in each list.
std::vector<std::pair<std::size_t, std::size_t>> unique_pairs(
    std::span<const std::string_view> left, std::span<const std::string_view> right);

}  // namespace hashline
