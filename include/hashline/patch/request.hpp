#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hashline/text/error.hpp"
#include "hashline/text/line_set.hpp"
#include "hashline/text/rows.hpp"

// The one model that both request dialects decode to.

namespace hashline {

struct Edit {
  enum class Kind { range, block, before_line, after_line, file_start, file_end };

  Kind kind = Kind::range;
  /// Unused at the start or end of the file. Only a range's two differ.
  Position first;
  Position last;
  LineList lines;

  bool names_lines() const { return kind != Kind::file_start && kind != Kind::file_end; }
};

enum class Dialect { patch, edits };

/// Where a request stands in an export; see docs/formats.md.
struct ExportMark {
  std::size_t format = 0;
  std::string edit;
  std::size_t number = 0;
  std::size_t count = 0;
  std::string check;
};

struct Request {
  /// As the agent gave it, without the tag.
  std::string path;
  std::optional<Tag> tag;
  /// The whole of `path` as given, where its end might be part of a file's name and not a tag.
  std::optional<std::string> literal_path;

  Dialect dialect = Dialect::edits;
  std::vector<Edit> edits;
  std::optional<std::string> move;
  bool remove = false;
  /// The file's whole new content, as `write` gives it.
  std::optional<std::string> content;
  /// Whether `content` is meant to the byte, or takes the file's line ends and BOM.
  bool exact = false;
  /// The mode to give the file, if any.
  std::optional<bool> executable;
  /// Whether `content` came as bytes and not in JSON, where a backslash can go wrong.
  bool is_raw = false;

  bool force = false;
  std::string message;
  /// The blob that the request has to give.
  std::optional<ObjectId> result;
  std::optional<ExportMark> mark;

  /// Whether the agent works with `N#ID` anchors.
  bool uses_numbered_anchors() const;
};

/// Decodes one request, an array of them, or several in a row, each of which may follow a header
/// line. Lenient about the envelope and literal about content. Throws `bad_request` or `too_large`.
std::vector<Request> decode_requests(std::string_view input);

/// One line of JSON that decodes to `requests`: an object for one, an array for more.
std::string encode_requests(std::span<const Request> requests);

/// A refusal that one edit of a request is at fault for.
class EditError : public Error {
 public:
  EditError(const Error& cause, std::size_t index, std::optional<LineSpan> lines = {})
      : Error(cause), edit(index), near(lines) {}

  /// Counts from 0.
  std::size_t edit;
  /// The lines worth showing.
  std::optional<LineSpan> near;
  /// The lines that the agent has to see before the edit can be made.
  LineSet unseen;
  /// A second line worth showing.
  std::optional<std::size_t> also_near;
  /// The range that the edit provably meant.
  std::optional<LineSpan> meant;
};

}  // namespace hashline
