#include "hashline/text/object_id.hpp"

// The direct digest calls of this API level need no provider set-up, which takes milliseconds.
#define OPENSSL_API_COMPAT 10100
#include <openssl/sha.h>

#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

template <typename Context, std::size_t kSize>
std::string blob_digest(std::string_view bytes, int (*start)(Context*),
                        int (*update)(Context*, const void*, std::size_t),
                        int (*finish)(unsigned char*, Context*)) {
  const std::string header = "blob " + std::to_string(bytes.size());
  Context context;
  start(&context);
  update(&context, header.c_str(), header.size() + 1);
  update(&context, bytes.data(), bytes.size());
  std::string digest(kSize, '\0');
  finish(reinterpret_cast<unsigned char*>(digest.data()), &context);
  return to_hex(digest);
}

}  // namespace

std::optional<ObjectId> ObjectId::parse(std::string_view hex) {
  if ((hex.size() != 40 && hex.size() != 64) || !is_hex(hex)) return std::nullopt;
  // A journal holds very many, so this spares them `to_lower`'s call for each digit.
  std::string digits(hex);
  for (char& digit : digits) digit |= 0x20;
  return ObjectId(std::move(digits));
}

ObjectId ObjectId::of_blob(std::string_view bytes, ObjectFormat format) {
  if (format == ObjectFormat::sha1) {
    return ObjectId(
        blob_digest<SHA_CTX, SHA_DIGEST_LENGTH>(bytes, SHA1_Init, SHA1_Update, SHA1_Final));
  }
  return ObjectId(blob_digest<SHA256_CTX, SHA256_DIGEST_LENGTH>(bytes, SHA256_Init, SHA256_Update,
                                                                SHA256_Final));
}

std::optional<Tag> Tag::parse(std::string_view text) {
  if ((text.size() == kShortLength && is_hex(text)) || ObjectId::parse(text)) {
    return Tag(to_lower(text));
  }
  return std::nullopt;
}

std::string Tag::shown() const {
  return is_full() ? digits_ : to_upper(digits_);
}

}  // namespace hashline
