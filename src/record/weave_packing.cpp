#include "hashline/record/weave_packing.hpp"

#include <algorithm>

#include "hashline/text/error.hpp"

namespace hashline {
namespace {

/// The other views last only as long as a command.
constexpr std::uint8_t kStoredViews = 0b1111;

void check(bool holds) {
  if (!holds) throw Error(Code::fatal, "the record of a file's edits is malformed");
}

void pack_part(Packer& out, const Part& part) {
  pack_edit_summary(out, part.edit);
  out.number((part.in_doubt ? 1 : 0) | (part.restated ? 2 : 0) | (part.split ? 4 : 0) |
             (part.siblings ? 8 : 0));
  const PathSet siblings = part.siblings.value_or(PathSet{});
  out.number(siblings.size());
  for (const RepoPath& path : siblings) out.string(path.text);
}

Part unpack_part(Unpacker& in) {
  Part part{unpack_edit_summary(in), PathSet{}};
  const std::uint64_t flags = in.number();
  part.in_doubt = (flags & 1) != 0;
  part.restated = (flags & 2) != 0;
  part.split = (flags & 4) != 0;
  for (std::size_t left = in.count(); left > 0; --left) {
    part.siblings->insert({std::string(in.string())});
  }
  if ((flags & 8) == 0) part.siblings.reset();
  return part;
}

auto fields_of(const WeaveLine& line) {
  return std::array<std::uint64_t, 8>{line.born,
                                      static_cast<std::uint32_t>(line.died + 1),
                                      line.added_by,
                                      line.removed_by,
                                      static_cast<std::uint64_t>(line.views & kStoredViews),
                                      static_cast<std::uint64_t>(line.crlf & kStoredViews),
                                      static_cast<std::uint64_t>(line.kind),
                                      line.reworked ? 1U : 0U};
}

WeaveLine unpack_fields(Unpacker& in, const Weave& weave) {
  const auto number = [&](std::uint64_t bound) {
    const std::uint64_t value = in.number();
    check(value < bound);
    return static_cast<std::uint32_t>(value);
  };
  WeaveLine line{.born = number(UINT32_MAX),
                 .died = number(UINT32_MAX) - 1,
                 .added_by = number(weave.changes.size()),
                 .removed_by = number(weave.changes.size()),
                 .views = static_cast<std::uint8_t>(number(kStoredViews + 1)),
                 .crlf = static_cast<std::uint8_t>(number(kStoredViews + 1)),
                 .kind = static_cast<WeaveLine::Kind>(number(5)),
                 .reworked = in.flag()};
  line.set(View::last_head, line.in(View::head));
  return line;
}

bool is_left_out(const WeaveLine& line, bool leaves_out) {
  return leaves_out && line.kind == WeaveLine::Kind::text && line.in(View::worktree);
}

}  // namespace

std::string pack_weave(const Weave& weave, OwnText own_text) {
  const bool leaves_out = own_text == OwnText::left_out;
  Packer out;
  out.number(leaves_out).number(weave.step).string(weave.encoding.name);
  for (const std::uint64_t key : weave.keys) out.number(key);
  out.number(weave.parts.size());
  for (const Part& part : weave.parts) pack_part(out, part);
  out.number(weave.changes.size() - 1);
  for (const WeaveChange& change : std::span(weave.changes).subspan(1)) {
    out.number(change.part).number(change.step).number(change.serial);
  }
  for (auto run = weave.lines.begin(); run != weave.lines.end();) {
    const auto fields = fields_of(*run);
    const auto end = std::find_if(run, weave.lines.end(),
                                  [&](const WeaveLine& line) { return fields_of(line) != fields; });
    for (const std::uint64_t field : fields) out.number(field);
    out.number(end - run);
    for (; run != end; ++run) {
      if (!is_left_out(*run, leaves_out)) out.string(run->text);
    }
  }
  return out.take();
}

Weave unpack_weave(std::string bytes, const TextPtr& text) {
  Weave weave{.storage = {text}};
  Unpacker in(weave.keep(std::move(bytes)));
  const bool leaves_out = in.flag();
  weave.step = static_cast<std::uint32_t>(in.number());
  weave.encoding.name = in.string();
  for (std::uint64_t& key : weave.keys) key = in.number();
  for (std::size_t left = in.count(); left > 0; --left) weave.parts.push_back(unpack_part(in));
  for (std::size_t left = in.count(); left > 0; --left) {
    weave.changes.push_back({in.number(), static_cast<std::uint32_t>(in.number()),
                             static_cast<std::uint32_t>(in.number())});
    check(weave.changes.back().part < weave.parts.size());
  }
  const Lines& given = FileState{text}.lines();
  std::size_t used = 0;
  while (!in.done()) {
    WeaveLine line = unpack_fields(in, weave);
    const bool is_mark = line.kind != WeaveLine::Kind::text;
    check(is_mark || weave.marks == 0);
    for (std::uint64_t left = in.number(); left > 0; --left) {
      check(!is_left_out(line, leaves_out) || used < given.size());
      line.text = is_left_out(line, leaves_out) ? given.text(used++) : in.string();
      weave.lines.push_back(line);
      weave.marks += is_mark ? 1 : 0;
    }
  }
  check(used == given.size() && !paths_of(weave).empty());
  // Where there is no file there is no text.
  check(path_in(weave, View::worktree) ||
        std::ranges::none_of(weave.lines, [](const WeaveLine& line) {
          return line.kind == WeaveLine::Kind::text && line.in(View::worktree);
        }));
  return weave;
}

std::string pack_step(const Step& step) {
  Packer out;
  out.reserve(step.added.size() + 512);
  pack_part(out, step.part);
  const Shape& shape = step.shape;
  out.string(shape.path.value_or(RepoPath{}).text).number(shape.executable).number(shape.bom);
  out.number(shape.no_final_newline).string(step.encoding.name).number(step.key);
  out.number(step.hunks.size());
  for (const Hunk& hunk : step.hunks) out.span(hunk.before).span(hunk.after);
  return out.string(step.added).take();
}

Step unpack_step(std::string_view bytes) {
  Unpacker in(bytes);
  Step step{unpack_part(in)};
  const std::string_view path = in.string();
  step.shape = {path.empty() ? std::nullopt : std::optional(RepoPath{std::string(path)}), in.flag(),
                in.flag(), in.flag()};
  step.encoding.name = in.string();
  step.key = in.number();
  std::size_t lines = 0;
  for (std::size_t left = in.count(); left > 0; --left) {
    step.hunks.push_back({in.span(), in.span()});
    lines += std::min(step.hunks.back().after.size(), bytes.size());
  }
  step.added = in.string();
  check(lines <= step.added.size() && (step.shape.path || lines == 0));
  return step;
}

}  // namespace hashline
