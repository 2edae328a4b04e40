#pragma once

#include <stdexcept>
#include <string_view>

// Each target feeds any bytes to one parser and checks what must hold of the result. A refusal is
// fine; anything that a target throws is a fault.

namespace hashline::fuzz {

void requests(std::string_view input);
void rows(std::string_view input);
void trailers(std::string_view input);
void journal(std::string_view input);
void exports(std::string_view input);
void messages(std::string_view input);
/// Each line is a tool's name and its arguments, for a server in a real repository.
void calls(std::string_view input);
void proofs(std::string_view input);

}  // namespace hashline::fuzz

#define HASHLINE_REQUIRE(condition) \
  ((condition) ? void() : throw std::logic_error("does not hold: " #condition))
