#include <nlohmann/json.hpp>

#include "hashline/patch/request.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

using Json = nlohmann::ordered_json;

Json encode_position(const Position& position) {
  return position.anchor ? Json(position.shown()) : Json(position.number.value_or(0));
}

Json encode_loc(const Edit& edit) {
  const Json first = encode_position(edit.first);
  switch (edit.kind) {
    case Edit::Kind::range:
      return {{"range", {{"pos", first}, {"end", encode_position(edit.last)}}}};
    case Edit::Kind::block:
      return {{"block", first}};
    case Edit::Kind::before_line:
      return {{"prepend", first}};
    case Edit::Kind::after_line:
      return {{"append", first}};
    case Edit::Kind::file_start:
      return "prepend";
    case Edit::Kind::file_end:
      break;
  }
  return "append";
}

Json encode_edit(const Edit& edit, Dialect dialect) {
  Json lines = Json::array();
  for (const std::string_view line : edit.lines) lines.push_back(line);
  if (dialect == Dialect::patch && edit.kind == Edit::Kind::range) {
    return {{"old_range", Json::array({encode_position(edit.first), encode_position(edit.last)})},
            {"new_lines", std::move(lines)}};
  }
  if (dialect == Dialect::patch && edit.kind == Edit::Kind::block) {
    return {{"block", encode_position(edit.first)}, {"new_lines", std::move(lines)}};
  }
  return {{"loc", encode_loc(edit)},
          {dialect == Dialect::patch ? "new_lines" : "content", std::move(lines)}};
}

/// A path that would read as a header, or as one's tag, goes in git's quotes.
std::string encode_path(const std::string& path) {
  std::string quoted = quote_path(path);
  const Header read_back = parse_header(quoted);
  if (read_back.path == path && !read_back.tag) return quoted;
  std::string escaped = "\"";
  for (const char c : path) escaped += formatted("\\{:03o}", static_cast<unsigned char>(c));
  return escaped + '"';
}

Json encode_request(const Request& request) {
  Json object = {{"path", encode_path(request.path)}};
  if (request.tag) object["tag"] = request.tag->shown();
  if (request.move) object["move"] = quote_path(*request.move);
  if (request.remove) object["delete"] = true;
  for (const Edit& edit : request.edits) {
    object[request.dialect == Dialect::patch ? "patch" : "edits"].push_back(
        encode_edit(edit, request.dialect));
  }
  if (request.content) object["hex"] = to_hex(*request.content);
  if (request.executable) object["executable"] = *request.executable;
  if (request.force) object["force"] = true;
  if (!request.message.empty()) object["message"] = request.message;
  if (request.result) object["result"] = request.result->hex();
  if (const auto& mark = request.mark) {
    object["export"] = {{"format", mark->format},
                        {"edit", mark->edit},
                        {"number", mark->number},
                        {"count", mark->count},
                        {"check", mark->check}};
  }
  return object;
}

}  // namespace

std::string encode_requests(std::span<const Request> requests) {
  Json all = Json::array();
  for (const Request& request : requests) all.push_back(encode_request(request));
  return (requests.size() == 1 ? all.front() : all)
      .dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace hashline
