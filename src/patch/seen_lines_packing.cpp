#include "hashline/patch/seen_lines.hpp"
#include "hashline/text/packing.hpp"

// How a record of what was shown is stored. The format is private to one release.

namespace hashline {
namespace {

void pack_lines(Packer& out, const LineSet& lines) {
  out.number(lines.spans().size());
  for (const LineSpan& span : lines.spans()) out.span(span);
}

LineSet unpack_lines(Unpacker& in) {
  LineSet lines;
  for (std::size_t left = in.count(); left > 0; --left) lines.add(in.span());
  return lines;
}

void pack_epoch(Packer& out, const Epoch& epoch) {
  out.number(epoch.incomplete).number(epoch.is_start).number(epoch.from_elsewhere);
  out.number(epoch.versions.size());
  for (const auto& [id, known] : epoch.versions) pack_lines(out.id(id), known);
  pack_lines(out, epoch.seen);
  out.number(epoch.displaced.size());
  for (const Displaced& entry : epoch.displaced) {
    out.number(entry.anchor.value).number(entry.anchor.width);
    out.number(entry.line).number(entry.gone).number(entry.contested);
  }
}

Epoch unpack_epoch(Unpacker& in) {
  Epoch epoch;
  epoch.incomplete = in.flag();
  epoch.is_start = in.flag();
  epoch.from_elsewhere = in.flag();
  epoch.versions.resize(in.count());
  for (auto& [id, known] : epoch.versions) {
    id = in.id();
    known = unpack_lines(in);
  }
  epoch.seen = unpack_lines(in);
  epoch.displaced.resize(in.count());
  for (Displaced& entry : epoch.displaced) {
    entry.anchor.value = static_cast<std::uint32_t>(in.number());
    entry.anchor.width = static_cast<std::uint32_t>(in.number());
    entry.line = in.number();
    entry.gone = in.flag();
    entry.contested = in.flag();
  }
  return epoch;
}

}  // namespace

std::string SeenLines::pack() const {
  Packer out;
  out.number(was_read_).number(only_asides_).number(saw_bare_numbers_).number(worked_on_);
  pack_lines(out, steady_);
  pack_lines(out, read_);
  out.number(epochs_.size());
  for (const Epoch& epoch : epochs_) pack_epoch(out, epoch);
  out.number(dropped_.has_value());
  if (dropped_) pack_epoch(out, *dropped_);
  if (meaning_) out.number(meaning_->first).id(meaning_->second);
  return out.bytes();
}

SeenLines SeenLines::unpack(std::string_view bytes) {
  Unpacker in(bytes);
  SeenLines shown;
  shown.was_read_ = in.flag();
  shown.only_asides_ = in.flag();
  shown.saw_bare_numbers_ = in.flag();
  shown.worked_on_ = in.flag();
  shown.steady_ = unpack_lines(in);
  shown.read_ = unpack_lines(in);
  for (std::size_t left = in.count(); left > 0; --left) shown.epochs_.push_back(unpack_epoch(in));
  if (in.flag()) shown.dropped_ = unpack_epoch(in);
  if (!in.done()) shown.meaning_ = {in.number(), in.id()};
  return shown;
}

}  // namespace hashline
