#pragma once

#include "hashline/record/fate.hpp"

namespace hashline {

/// What a record of the journal starts with. It is read at a fraction of the cost of the rest.
struct RecordHead {
  enum class Kind { edit, fate };

  /// `payload` must outlive the result. Throws like `unpack_edit`.
  static RecordHead of(std::string_view payload);
  /// These are valid for as long as their argument.
  static RecordHead of(const EditRecord& edit);
  static RecordHead of(const Fate& fate);
  std::string pack() const;

  bool touches(const PathSet& wanted) const;

  std::uint64_t format = kJournalFormat;
  Kind kind = Kind::edit;
  std::uint64_t time = 0;
  /// It may hold the only copy of what an edit destroyed, or name an edit that does.
  bool precious = false;
  std::vector<std::string_view> paths;
  /// Of an edit, its own ID.
  EditId id;
  /// The packed edit or fate, unless that is large and stored under the name `content`.
  std::string_view body;
  std::string_view content;
};

}  // namespace hashline
