#include "hashline/text/version.hpp"

namespace hashline {

Version::Version(TextPtr text, ObjectFormat format, Encoding encoding, std::string encoded)
    : text_(std::move(text)),
      encoding_(std::move(encoding)),
      encoded_(std::move(encoded)),
      format_(format) {}

Version::Version(TextPtr text, ObjectId id, Encoding encoding)
    : text_(std::move(text)),
      encoding_(std::move(encoding)),
      format_(id.format()),
      id_(std::move(id)) {}

const ObjectId& Version::id() const {
  if (!id_) id_ = ObjectId::of_blob(file_bytes(), format_);
  return *id_;
}

bool Version::is_utf8() const {
  if (!is_utf8_) is_utf8_ = hashline::is_utf8(text_->bytes());
  return *is_utf8_;
}

const Anchors& Version::anchors() const {
  if (!anchors_) anchors_.emplace(lines());
  return *anchors_;
}

}  // namespace hashline
