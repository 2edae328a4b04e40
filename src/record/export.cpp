#include "hashline/record/export.hpp"

#include <utility>

#include "hashline/text/hash.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

Edit edit_for(LineSpan span, LineList lines) {
  const auto number = [](std::size_t from_one) { return Position{.number = from_one}; };
  if (!span.empty()) {
    return {Edit::Kind::range, number(span.begin + 1), number(span.end), std::move(lines)};
  }
  if (span.begin == 0) return {.kind = Edit::Kind::file_start, .lines = std::move(lines)};
  return {Edit::Kind::after_line, number(span.begin), number(span.begin), std::move(lines)};
}

/// Lines cannot say a change of line end, BOM or final newline, nor bytes that are not UTF-8.
std::optional<std::vector<Edit>> as_line_edits(const Transition& transition) {
  const Lines& before = transition.before.lines();
  const Lines& after = transition.after.lines();
  const bool utf8_before = is_utf8(before.bytes());
  std::vector<LineEdit> line_edits;
  for (const Hunk& hunk : transition.hunks) {
    const std::string_view written = after.raw(hunk.after);
    if (!is_utf8(written) || has_nul(written)) return std::nullopt;
    if (!is_ascii(written) && !utf8_before) return std::nullopt;
    line_edits.push_back({hunk.before, after.texts(hunk.after)});
  }
  if (apply_splices(before.bytes(), make_splices(before, line_edits)) != after.bytes()) {
    return std::nullopt;
  }
  std::vector<Edit> edits;
  edits.reserve(line_edits.size());
  for (LineEdit& edit : line_edits) edits.push_back(edit_for(edit.span, std::move(edit.lines)));
  return edits;
}

/// Covers the line before as well, so that lines cannot be swapped or spliced in.
std::string check_of(std::vector<Request>& requests, std::string_view previous) {
  const std::string kept = std::exchange(requests.front().mark->check, std::string(previous));
  std::string check = formatted("{:016x}", hash_bytes(encode_requests(requests)));
  requests.front().mark->check = kept;
  return check;
}

ExportedEdit parse_line(std::string_view line, std::optional<ExportMark>& last) {
  std::vector<Request> requests = decode_requests(line);
  const std::optional<ExportMark> mark = requests.front().mark;
  if (!mark) {
    throw Error(Code::bad_request, "this is no exported edit",
                "'git hashline apply' takes plain requests");
  }
  if (mark->format != kExportFormat) {
    throw Error(Code::bad_request, formatted("format {} is unknown to this release", mark->format),
                "upgrade git-hashline");
  }
  // Several exports may follow each other.
  const bool continues = last && last->number < last->count;
  const std::size_t expected = continues ? last->number + 1 : 1;
  if (mark->number != expected) {
    throw Error(Code::bad_request,
                formatted("expected edit {} of the export, found edit {}", expected, mark->number));
  }
  if (check_of(requests, continues ? last->check : "") != mark->check) {
    throw Error(Code::bad_request, "the line was changed after the export");
  }
  last = mark;
  std::string message = requests.front().message;
  return {mark->edit, std::move(message), std::move(requests)};
}

}  // namespace

Request request_for(const Transition& transition) {
  Request request{.path = transition.from.value_or(transition.path()).text};
  if (transition.from) request.tag = Tag::full(*transition.before.id);
  request.remove = !transition.to;
  if (request.remove) return request;

  if (transition.from && transition.from != transition.to) request.move = transition.to->text;
  if (transition.from ? transition.changes_mode() : transition.after.executable) {
    request.executable = transition.after.executable;
  }
  request.result = transition.after.id;
  std::optional<std::vector<Edit>> edits = as_line_edits(transition);
  if (edits && (!edits->empty() || request.move)) {
    request.edits = *std::move(edits);
  } else {
    request.content = transition.after.encoding.encode(transition.after.lines().bytes());
    request.exact = true;
  }
  return request;
}

std::string format_export(std::vector<ExportedEdit> edits) {
  std::string lines;
  std::string check;
  std::size_t number = 0;
  for (ExportedEdit& edit : edits) {
    Request& first = edit.requests.front();
    first.message =
        is_utf8(edit.message) && !has_nul(edit.message) ? edit.message : for_terminal(edit.message);
    first.mark = {kExportFormat, edit.id, ++number, edits.size()};
    first.mark->check = check = check_of(edit.requests, check);
    const std::string line = encode_requests(edit.requests);
    if (line.size() > kMaxRequestSize) {
      throw Error(Code::too_large,
                  formatted("edit {} is larger than the {} MiB that a replay takes", edit.id,
                            kMaxRequestSize / kMiB));
    }
    lines.append(line) += '\n';
  }
  return lines;
}

std::vector<ExportedEdit> parse_export(std::string_view input) {
  // PowerShell's `>` writes UTF-16.
  const std::optional<std::string> text =
      Encoding::from_bom(input).value_or(Encoding{}).decode(input);
  if (!text) throw Error(Code::encoding, "the file starts like UTF-16 but is not");
  const Lines lines(*text);
  std::vector<ExportedEdit> edits;
  std::optional<ExportMark> last;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (trim(lines.text(line)).empty()) continue;
    try {
      edits.push_back(parse_line(lines.text(line), last));
    } catch (const Error& cause) {
      throw Error(cause.code(), formatted("line {}: {}", line + 1, cause.what()), cause.hint());
    }
    edits.back().line = line + 1;
  }
  if (last && last->number < last->count) {
    throw Error(Code::bad_request, formatted("line {}: the file ends after edit {} of {}",
                                             lines.size() + 1, last->number, last->count));
  }
  return edits;
}

}  // namespace hashline
