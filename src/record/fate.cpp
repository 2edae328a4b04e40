#include "hashline/record/fate.hpp"

#include <array>
#include <chrono>

#include "hashline/text/error.hpp"

namespace hashline {

std::string_view state_name(EditState state) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"pending", "reworked", "committed", "superseded", "undone", "ignored"});
  return kNames.at(static_cast<std::size_t>(state));
}

std::string pack_fate(const Fate& fate) {
  Packer out;
  out.number(static_cast<std::uint64_t>(fate.kind)).number(fate.time);
  out.id(fate.commit.value_or(ObjectId{})).id(fate.parent.value_or(ObjectId{}));
  out.number(fate.edits.size());
  for (const Fate::Edit& edit : fate.edits) {
    out.number(edit.id.value).number((edit.destroyed ? 1 : 0) | (edit.restated ? 2 : 0));
  }
  out.number(fate.files.size());
  for (const Fate::File& file : fate.files) {
    out.string(file.path.text).id(file.blob.value_or(ObjectId{})).string(file.weave);
  }
  return out.take();
}

Fate unpack_fate(std::string_view bytes) {
  Unpacker in(bytes);
  const std::uint64_t kind = in.number();
  if (kind > static_cast<std::uint64_t>(Fate::Kind::reopened)) {
    throw Error(Code::fatal, "the journal gives an edit a fate that means nothing");
  }
  Fate fate{static_cast<Fate::Kind>(kind), in.number()};
  fate.commit = ObjectId::parse(in.string());
  fate.parent = ObjectId::parse(in.string());
  for (std::size_t left = in.count(); left > 0; --left) {
    const EditId id{in.number()};
    const std::uint64_t flags = in.number();
    fate.edits.push_back({id, (flags & 1) != 0, (flags & 2) != 0});
  }
  for (std::size_t left = in.count(); left > 0; --left) {
    Fate::File& file = fate.files.emplace_back();
    file.path.text = in.string();
    file.blob = ObjectId::parse(in.string());
    file.weave = in.string();
  }
  return fate;
}

std::uint64_t seconds_now() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return static_cast<std::uint64_t>(std::chrono::duration_cast<std::chrono::seconds>(now).count());
}

}  // namespace hashline
