#pragma once

#include <initializer_list>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "hashline/patch/request.hpp"

// What the decoders of requests and of edits share.

namespace hashline {

using Json = nlohmann::json;

Error bad_request(const std::string& problem, std::string hint = {});

/// Parses JSON that has been through `open_envelopes`.
Json parse_json(const std::string& text);

/// `value`, or the array or object that it holds as a string.
Json unwrapped(Json value);

/// Whether `value` is what models put in for a key that they do not mean to give: null, or an empty
/// string, or a list or object of nothing else.
bool is_filler(const Json& value);

/// Removes those of `keys` that hold a filler.
void drop_fillers(Json& object, std::initializer_list<const char*> keys);

/// A typo must not go unnoticed.
void refuse_unknown_keys(const Json& object, std::initializer_list<std::string_view> known);

Edit decode_edit(Json entry);

}  // namespace hashline
