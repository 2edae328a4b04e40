#include "pairing.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace hashline::syntax {
namespace {

/// For each kind, how many more open than close.
std::map<std::string_view, long> surplus_of(std::span<const Mark> marks) {
  std::map<std::string_view, long> surplus;
  for (const Mark& mark : marks) surplus[mark.kind] += mark.opens ? 1 : -1;
  return surplus;
}

}  // namespace

void pair_up(std::span<const Mark> marks, Lexed& lexed) {
  // The lexer's own faults and ours are merged in the order in which a reader would notice them.
  std::vector<Fault> others = std::exchange(lexed.faults, {});
  auto other = others.begin();
  const auto take_others_before = [&](std::size_t position) {
    for (; other != others.end() && other->at < position; ++other) {
      lexed.faults.push_back(std::move(*other));
    }
  };

  std::map<std::string_view, long> surplus;
  const auto leave_over = [&](const Mark& mark) {
    surplus[mark.kind] -= mark.opens ? 1 : -1;
    lexed.faults.push_back({mark.opens ? Fault::Kind::unclosed : Fault::Kind::stray, mark.at,
                            std::string(mark.token)});
  };

  std::vector<const Mark*> open;
  const auto fits = [&](const Mark& closer) {
    return !open.empty() && open.back()->kind == closer.kind;
  };
  lexed.pairs.reserve(marks.size() / 2);
  for (const Mark& mark : marks) {
    if (mark.opens) {
      open.push_back(&mark);
      continue;
    }
    if (!fits(mark)) {
      // The counts over the whole text tell a closer too many from one too few.
      if (surplus.empty()) surplus = surplus_of(marks);
      take_others_before(mark.at);
      for (; !open.empty() && !fits(mark) && surplus[mark.kind] >= 0; open.pop_back()) {
        leave_over(*open.back());
      }
    }
    if (fits(mark)) {
      lexed.pairs.push_back({open.back()->at, mark.at});
      open.pop_back();
    } else {
      leave_over(mark);
    }
  }
  take_others_before(std::string_view::npos);
  std::for_each(open.rbegin(), open.rend(), [&](const Mark* mark) { leave_over(*mark); });
}

}  // namespace hashline::syntax
