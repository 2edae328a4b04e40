#include "hashline/record/record_head.hpp"

#include <algorithm>

namespace hashline {

RecordHead RecordHead::of(std::string_view payload) {
  Unpacker in(payload);
  RecordHead head{unpack_format(in)};
  const auto take_paths = [&](std::size_t count) {
    for (; count > 0; --count) {
      if (const std::string_view path = in.string(); !path.empty()) head.paths.push_back(path);
    }
  };
  // In format 1 a record is a packed edit.
  take_paths(head.format == 1 ? 2 * in.count() : in.count());
  head.id = {in.number()};
  head.time = in.number();
  head.body = payload;
  if (head.format == 1) return head;
  head.kind = in.flag() ? Kind::fate : Kind::edit;
  head.precious = in.flag();
  head.content = in.string();
  head.body = in.string();
  return head;
}

RecordHead RecordHead::of(const EditRecord& edit) {
  RecordHead head{.time = edit.time, .id = edit.id};
  for (const FileChange& change : edit.files) {
    head.paths.push_back(change.path().text);
    if (change.is_move()) head.paths.push_back(change.from->text);
    const auto removes = [](const Splice& splice) { return !splice.removed.empty(); };
    head.precious =
        head.precious || (change.ignored && std::ranges::any_of(change.splices, removes));
  }
  return head;
}

RecordHead RecordHead::of(const Fate& fate) {
  RecordHead head{.kind = Kind::fate,
                  .time = fate.time,
                  .precious = std::ranges::any_of(fate.edits, &Fate::Edit::destroyed)};
  for (const Fate::File& file : fate.files) head.paths.push_back(file.path.text);
  return head;
}

std::string RecordHead::pack() const {
  Packer out;
  out.number(kJournalFormat).number(paths.size());
  for (const std::string_view path : paths) out.string(path);
  out.number(id.value).number(time).number(kind == Kind::fate).number(precious);
  return out.string(content).string(body).take();
}

bool RecordHead::touches(const PathSet& wanted) const {
  return std::ranges::any_of(
      paths, [&](std::string_view path) { return wanted.contains({std::string(path)}); });
}

}  // namespace hashline
