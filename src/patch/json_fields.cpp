#include "json_fields.hpp"

#include <algorithm>

#include "hashline/patch/envelope.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {

Error bad_request(const std::string& problem, std::string hint) {
  return {Code::bad_request, problem, std::move(hint)};
}

Json parse_json(const std::string& text) {
  try {
    return Json::parse(text);
  } catch (const Json::exception& failure) {
    std::string_view reason = failure.what();
    take_until(reason, ' ');  // The library's own code for it.
    constexpr std::size_t kLongest = 300;
    throw bad_request(
        formatted("the request is not valid JSON: {}", one_line(reason.substr(0, kLongest))));
  }
}

Json unwrapped(Json value) {
  if (!value.is_string()) return value;
  const std::string_view text = trim(value.get_ref<const std::string&>());
  if (!text.starts_with('[') && !text.starts_with('{')) return value;
  const std::vector<Envelope> envelopes = open_envelopes(text);
  if (envelopes.size() != 1) throw bad_request("a string holds more than one JSON value");
  return parse_json(envelopes.front().json);
}

bool is_filler(const Json& value) {
  if (value.is_string()) return value.get_ref<const std::string&>().empty();
  return value.is_null() ||
         (value.is_structured() && std::all_of(value.begin(), value.end(), is_filler));
}

void drop_fillers(Json& object, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (object.contains(key) && is_filler(object[key])) object.erase(key);
  }
}

void refuse_unknown_keys(const Json& object, std::initializer_list<std::string_view> known) {
  for (auto field = object.begin(); field != object.end(); ++field) {
    if (std::ranges::find(known, field.key()) != known.end()) continue;
    throw bad_request(
        formatted("unknown key {}", in_quotes(field.key())),
        "the keys here are " + join(std::vector<std::string>(known.begin(), known.end()), ", "));
  }
}

}  // namespace hashline
