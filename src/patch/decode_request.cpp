#include <algorithm>

#include "hashline/patch/envelope.hpp"
#include "hashline/text/encoding.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "json_fields.hpp"

namespace hashline {
namespace {

/// Models fill in optional keys with null.
const Json* field(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? nullptr : &*found;
}

std::optional<std::string> string_field(const Json& object, const char* key) {
  const Json* value = field(object, key);
  if (value == nullptr) return std::nullopt;
  if (!value->is_string()) throw bad_request(formatted("'{}' must be a string", key));
  if (has_nul(value->get_ref<const std::string&>())) {
    throw bad_request(formatted("'{}' holds a NUL character", key));
  }
  return value->get<std::string>();
}

bool flag_field(const Json& object, const char* key) {
  const Json* value = field(object, key);
  if (value != nullptr && !value->is_boolean()) {
    throw bad_request(formatted("'{}' must be true or false", key));
  }
  return value != nullptr && value->get<bool>();
}

std::size_t number_field(const Json& object, const char* key) {
  const Json* value = field(object, key);
  if (value == nullptr || !value->is_number_unsigned()) {
    throw bad_request(formatted("'{}' must be a number", key));
  }
  return value->get<std::size_t>();
}

void adopt_tag(Request& request, const std::optional<Tag>& tag) {
  if (!tag) return;
  if (request.tag && !request.tag->digits().starts_with(tag->digits()) &&
      !tag->digits().starts_with(request.tag->digits())) {
    throw bad_request(
        formatted("the request has two tags, {} and {}", request.tag->shown(), tag->shown()));
  }
  if (!request.tag || tag->is_full()) request.tag = tag;
}

std::optional<Tag> decode_tag(const Json& object) {
  const std::optional<std::string> text = string_field(object, "tag");
  if (!text) return std::nullopt;
  std::optional<Tag> tag = Tag::parse(trim(*text).substr(trim(*text).rfind('#') + 1));
  if (!tag) {
    throw bad_request(formatted("{} is not a tag", in_quotes(*text)),
                      "a tag is the six hex digits that end the file's header");
  }
  return tag;
}

void decode_target(const Json& object, const std::optional<Header>& header_line, Request& request) {
  if (const std::optional<std::string> path = string_field(object, "path")) {
    Header header = parse_header(*path);
    request.path = std::move(header.path);
    request.tag = header.tag;
    if (header.tag && !path->starts_with(kHeaderMark)) request.literal_path = path;
  } else if (header_line) {
    request.path = header_line->path;
  }
  if (request.path.empty()) {
    throw bad_request("'path' is missing", "give the file's header, as in \"¶src/a.ts#A1B200\"");
  }
  if (header_line && header_line->path != request.path) {
    throw bad_request(formatted("the header line names {} but 'path' names {}",
                                in_quotes(header_line->path), in_quotes(request.path)));
  }
  for (const std::optional<Tag>& tag :
       {decode_tag(object), header_line ? header_line->tag : std::nullopt}) {
    if (tag) request.literal_path.reset();
    adopt_tag(request, tag);
  }
}

/// An edit's keys may stand in the request itself.
void gather_loose_edit(Json& object) {
  if (!object.contains("old_range") && !object.contains("block") && !object.contains("loc")) {
    drop_fillers(object, {"new_lines", "content"});
    if (!object.contains("new_lines")) return;
  }
  if (object.contains("patch") || object.contains("edits")) return;
  Json edit;
  for (const char* key : {"old_range", "block", "new_lines", "loc", "content"}) {
    if (!object.contains(key)) continue;
    edit[key] = std::move(object[key]);
    object.erase(key);
  }
  const char* list = edit.contains("loc") ? "edits" : "patch";
  object[list] = std::move(edit);
}

void decode_edits(Json& object, Request& request) {
  const bool patch = object.contains("patch");
  const bool edits = object.contains("edits");
  if (patch && edits) throw bad_request("give 'patch' or 'edits', not both");
  if (!patch && !edits) return;
  request.dialect = patch ? Dialect::patch : Dialect::edits;
  Json list = unwrapped(std::move(object[patch ? "patch" : "edits"]));
  if (!list.is_array()) list = Json::array({std::move(list)});
  for (Json& entry : list) {
    try {
      request.edits.push_back(decode_edit(std::move(entry)));
    } catch (const Error& cause) {
      throw Error(cause.code(), formatted("edit {}: {}", request.edits.size() + 1, cause.what()),
                  cause.hint());
    }
  }
}

void decode_export_keys(const Json& object, Request& request) {
  if (const auto hex = string_field(object, "hex")) {
    request.content = from_hex(*hex);
    request.exact = true;
    if (!request.content) throw bad_request("'hex' must be pairs of hex digits");
  }
  if (const auto result = string_field(object, "result")) {
    request.result = ObjectId::parse(*result);
    if (!request.result) throw bad_request("'result' must be a full blob ID");
  }
  if (const Json* mark = field(object, "export")) {
    if (!mark->is_object()) throw bad_request("'export' must be an object");
    request.mark = {number_field(*mark, "format"), string_field(*mark, "edit").value_or(""),
                    number_field(*mark, "number"), number_field(*mark, "count"),
                    string_field(*mark, "check").value_or("")};
  }
}

Request decode_request(Json object, const std::optional<Header>& header_line) {
  if (!object.is_object()) throw bad_request("a request must be an object");
  drop_fillers(object, {"tag", "move", "old_range", "block", "loc"});
  for (const char* list : {"patch", "edits"}) {
    // A list with an empty edit in it is a mistake, and is reported as one.
    const bool has_edits =
        object.contains(list) && object[list].is_structured() && !object[list].empty();
    if (!has_edits) drop_fillers(object, {list});
  }
  gather_loose_edit(object);
  refuse_unknown_keys(object, {"path", "tag", "patch", "edits", "move", "delete", "force",
                               "message", "hex", "executable", "result", "export"});
  Request request;
  // Edits first: a wrong range says more than the missing path beside it.
  decode_edits(object, request);
  decode_target(object, header_line, request);
  decode_export_keys(object, request);
  if (const auto move = string_field(object, "move")) {
    request.move = unquote_path(*move).value_or(*move);
  }
  request.remove = flag_field(object, "delete");
  if (field(object, "executable") != nullptr && !request.remove) {
    request.executable = flag_field(object, "executable");
  }
  request.force = flag_field(object, "force");
  request.message = string_field(object, "message").value_or("");

  const bool changes_text = !request.edits.empty() || request.content;
  if (request.remove && (changes_text || request.move)) {
    throw bad_request("'delete' cannot go with edits or 'move'");
  }
  if (request.content && !request.edits.empty()) throw bad_request("'hex' cannot go with edits");
  if (!changes_text && !request.remove && !request.move && !request.executable) {
    throw bad_request(
        "the request asks for nothing",
        "give at least one edit in 'patch' or 'edits', or 'move', 'delete' or 'executable'");
  }
  return request;
}

/// Windows tools save JSON with a BOM, and PowerShell as UTF-16.
std::string as_utf8(std::string_view input) {
  std::optional<std::string> text = Encoding::from_bom(input).value_or(Encoding{}).decode(input);
  if (!text || !is_utf8(*text) || has_nul(*text)) {
    throw Error(Code::encoding, "the request is not UTF-8, nor UTF-16 with a BOM");
  }
  if (text->starts_with(kUtf8Bom)) text->erase(0, kUtf8Bom.size());
  return *std::move(text);
}

}  // namespace

bool Request::uses_numbered_anchors() const {
  return std::ranges::any_of(
      edits, [](const Edit& edit) { return edit.first.number && edit.first.anchor; });
}

std::vector<Request> decode_requests(std::string_view input) {
  if (input.size() > kMaxRequestSize) {
    throw Error(Code::too_large,
                formatted("the request is larger than {} MiB", kMaxRequestSize / kMiB));
  }
  std::vector<Request> requests;
  for (const Envelope& envelope : open_envelopes(as_utf8(input))) {
    Json value = unwrapped(parse_json(envelope.json));
    if (!value.is_array()) value = Json::array({std::move(value)});
    for (Json& object : value) {
      try {
        requests.push_back(decode_request(unwrapped(std::move(object)), envelope.header));
      } catch (const Error& cause) {
        if (requests.empty()) throw;
        throw Error(cause.code(), formatted("request {}: {}", requests.size() + 1, cause.what()),
                    cause.hint());
      }
    }
  }
  if (requests.empty()) throw bad_request("the input holds no request");
  return requests;
}

}  // namespace hashline
