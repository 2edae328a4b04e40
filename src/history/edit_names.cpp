#include "edit_names.hpp"

#include <algorithm>
#include <map>

#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

constexpr std::size_t kShortest = 4;
constexpr std::size_t kLongest = 16;

/// The first digits of an ID, with the age of each edit found to have them.
struct Prefix {
  std::string_view name;
  std::uint64_t value = 0;
  std::map<EditId, std::size_t> ages;

  bool starts(EditId id) const { return id.value >> (4 * (kLongest - name.size())) == value; }
  bool is_settled() const { return name.size() == kLongest && !ages.empty(); }
};

Error unknown(std::string_view name) {
  return {Code::not_found, formatted("no recorded edit has the ID {}", in_quotes(name))};
}

Prefix prefix_of(std::string_view name) {
  if (name.size() < kShortest || !is_hex(name)) {
    throw Error(Code::bad_request, formatted("{} is not an edit's ID", in_quotes(name)),
                "give at least four digits of one that 'git hashline log' lists");
  }
  if (name.size() > kLongest) throw unknown(name);
  return {name, parse_number(name, 16).value_or(0)};
}

}  // namespace

std::set<std::size_t, std::greater<>> ages_named(Journal::Reader reader,
                                                 const std::vector<std::string>& names) {
  std::vector<Prefix> prefixes(names.size());
  std::ranges::transform(names, prefixes.begin(), prefix_of);
  while (!std::ranges::all_of(prefixes, &Prefix::is_settled)) {
    const std::optional<EditHead> head = reader.skim();
    if (!head) break;
    const EditId id = head->id();
    for (Prefix& prefix : prefixes) {
      if (prefix.starts(id)) prefix.ages.emplace(id, reader.count() - 1);
    }
  }

  std::set<std::size_t, std::greater<>> ages;
  for (const Prefix& prefix : prefixes) {
    if (prefix.ages.empty()) throw unknown(prefix.name);
    if (prefix.ages.size() > 1) {
      throw Error(Code::bad_request,
                  formatted("more than one edit's ID starts with {}", in_quotes(prefix.name)),
                  "give more digits");
    }
    ages.insert(prefix.ages.begin()->second);
  }
  return ages;
}

}  // namespace hashline
