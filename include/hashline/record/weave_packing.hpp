#pragma once

#include "hashline/record/weave.hpp"

// The stored forms of weaves and steps. Their layouts are in docs/formats.md.

namespace hashline {

/// Whether the text of the working tree's lines is stored, or is a blob that git holds.
enum class OwnText { stored, left_out };

std::string pack_weave(const Weave& weave, OwnText own_text);
/// `text` is what was left out. Throws a fatal error for malformed bytes, or another text.
Weave unpack_weave(std::string bytes, const TextPtr& text = nullptr);

std::string pack_step(const Step& step);
Step unpack_step(std::string_view bytes);

}  // namespace hashline
