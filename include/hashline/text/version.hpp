#pragma once

#include <memory>
#include <optional>

#include "hashline/text/anchors.hpp"
#include "hashline/text/encoding.hpp"
#include "hashline/text/object_id.hpp"
#include "hashline/text/text.hpp"

namespace hashline {

/// One version of a file, as agents see it: its text, with the ID and anchors that name it.
class Version {
 public:
  /// `encoded` holds the file's bytes where `encoding` converts; otherwise the text does.
  Version(TextPtr text, ObjectFormat format, Encoding encoding = {}, std::string encoded = {});
  /// A version that is in no file, and whose ID may be that of another form of the text.
  Version(TextPtr text, ObjectId id, Encoding encoding = {});
  Version(const Version&) = delete;
  Version& operator=(const Version&) = delete;

  const TextPtr& text() const { return text_; }
  const Lines& lines() const { return text_->lines(); }
  const Encoding& encoding() const { return encoding_; }
  std::string_view file_bytes() const { return encoding_.converts() ? encoded_ : text_->bytes(); }
  const ObjectId& id() const;
  const Anchors& anchors() const;
  bool is_utf8() const;

 private:
  TextPtr text_;
  Encoding encoding_;
  std::string encoded_;
  ObjectFormat format_;
  // Worked out on first use.
  mutable std::optional<Anchors> anchors_;
  mutable std::optional<bool> is_utf8_;
  mutable std::optional<ObjectId> id_;
};

using VersionPtr = std::shared_ptr<const Version>;

}  // namespace hashline
