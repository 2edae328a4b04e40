#include "hashline/text/encoding.hpp"

#include <iconv.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include "hashline/text/error.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kBlockSize = 256;

std::optional<std::string> convert(std::string_view input, const std::string& from,
                                   const std::string& to) {
  iconv_t opened = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw Error(Code::encoding,
                formatted("iconv cannot convert {} to {}", in_quotes(from), in_quotes(to)));
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string output;
  std::array<char, 16384> buffer{};
  char* next = const_cast<char*>(input.data());
  std::size_t left = input.size();
  for (bool flushed = false; !flushed;) {
    char* out = buffer.data();
    std::size_t room = buffer.size();
    // A last call without input returns a stateful encoding to its initial state.
    flushed = left == 0;
    const std::size_t inexact =
        iconv(converter.get(), flushed ? nullptr : &next, &left, &out, &room);
    if (inexact != 0 && (inexact != SIZE_MAX || errno != E2BIG)) return std::nullopt;
    output.append(buffer.data(), out);
  }
  return output;
}

/// git matches these names in either case, with or without the first dash.
std::string canonical_name(std::string_view value) {
  std::string name = to_upper(value);
  if (name.starts_with("UTF") && !name.starts_with("UTF-")) name.insert(3, "-");
  return name == "LATIN-1" ? "ISO-8859-1" : name;
}

}  // namespace

bool is_ascii(std::string_view bytes) {
  unsigned char bits = 0;
  // The compiler takes the bytes of a whole block side by side.
  for (; bytes.size() >= kBlockSize; bytes.remove_prefix(kBlockSize)) {
    for (std::size_t byte = 0; byte < kBlockSize; ++byte) bits |= bytes[byte];
  }
  for (const unsigned char byte : bytes) bits |= byte;
  return bits < 0x80;
}

bool is_utf8(std::string_view bytes) {
  while (!bytes.empty()) {
    std::size_t size = std::min(kBlockSize, bytes.size());
    while (size < bytes.size() && (bytes[size] & 0xC0) == 0x80) ++size;
    const std::string_view block = bytes.substr(0, size);
    if (!is_ascii(block) && !utf8::is_valid(block.begin(), block.end())) return false;
    bytes.remove_prefix(size);
  }
  return true;
}

bool has_nul(std::string_view bytes) {
  return bytes.find('\0') != bytes.npos;
}

std::optional<Encoding> Encoding::from_bom(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return Encoding{"UTF-32LE"};
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return Encoding{"UTF-32BE"};
  if (bytes.starts_with("\xFF\xFE")) return Encoding{"UTF-16LE"};
  if (bytes.starts_with("\xFE\xFF")) return Encoding{"UTF-16BE"};
  return std::nullopt;
}

Encoding Encoding::from_attribute(std::string_view value) {
  std::string name = canonical_name(value);
  if (name == "UTF-8") return {};
  if (name.ends_with("-BOM")) name.resize(name.size() - 4);
  if (name == "UTF-16" || name == "UTF-32") name += "LE";
  return {name};
}

std::optional<std::string> Encoding::decode(std::string_view bytes) const {
  if (!converts()) return std::string(bytes);
  std::optional<std::string> text = convert(bytes, name, "UTF-8");
  if (!text || encode(*text) != bytes) return std::nullopt;
  return text;
}

std::optional<std::string> Encoding::encode(std::string_view text) const {
  if (!converts()) return std::string(text);
  return convert(text, "UTF-8", name);
}

bool attribute_demands_bom(std::string_view value) {
  const std::string name = canonical_name(value);
  return name == "UTF-16" || name == "UTF-32" || name.ends_with("-BOM");
}

}  // namespace hashline
