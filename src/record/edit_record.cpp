#include "hashline/record/edit_record.hpp"

#include <algorithm>
#include <utility>

#include "hashline/diff/diff.hpp"
#include "hashline/text/error.hpp"
#include "hashline/text/packing.hpp"

namespace hashline {
namespace {

std::optional<RepoPath> unpack_path(Unpacker& in) {
  const std::string_view path = in.string();
  return path.empty() ? std::nullopt : std::optional(RepoPath{std::string(path)});
}

/// Format 1 knew only the agent's name, and an undo took back one edit.
void unpack_first_summary(Unpacker& in, EditRecord& edit) {
  edit.id = {in.number()};
  edit.time = in.number();
  edit.origin.agent = in.string();
  edit.origin.via = "hashline";
  edit.message = in.string();
  edit.place = in.flag() ? Place::index : Place::worktree;
  if (const std::uint64_t undone = in.number(); undone != 0) edit.undoes = {EditId{undone}};
}

void pack_change(Packer& out, const FileChange& change) {
  out.id(change.before).id(change.after).string(change.encoding.name);
  out.number((change.executable ? 1 : 0) | (change.changes_mode ? 2 : 0) |
             (change.ignored ? 4 : 0) | (change.forgotten ? 8 : 0));
  out.number(change.permissions).number(change.request_digest).number(change.splices.size());
  for (std::size_t index = 0; index < change.splices.size(); ++index) {
    const Splice& splice = change.splices[index];
    const Surroundings& around = change.surroundings.at(index);
    out.span(splice.hunk.before).span(splice.hunk.after).number(splice.offset);
    out.string(splice.removed).string(splice.inserted);
    out.number(around.first_line).string(around.lead).string(around.trail);
  }
}

void unpack_change(Unpacker& in, FileChange& change) {
  change.before = in.id();
  change.after = in.id();
  change.encoding.name = in.string();
  const std::uint64_t mode = in.number();
  change.executable = (mode & 1) != 0;
  change.changes_mode = (mode & 2) != 0;
  change.ignored = (mode & 4) != 0;
  change.forgotten = (mode & 8) != 0;
  change.permissions = static_cast<std::uint32_t>(in.number() & 0777);
  change.request_digest = in.number();
  for (std::size_t left = in.count(); left > 0; --left) {
    // A braced list is evaluated in order.
    change.splices.push_back(
        {{in.span(), in.span()}, in.number(), std::string(in.string()), std::string(in.string())});
    change.surroundings.push_back(
        {in.number(), std::string(in.string()), std::string(in.string())});
  }
}

}  // namespace

std::string EditId::hex() const {
  return formatted("{:016x}", value);
}

bool FileChange::touches(const PathSet& paths) const {
  return (from && paths.contains(*from)) || (to && paths.contains(*to));
}

TextPtr FileChange::text_before(const Text& text_after) const {
  const std::vector<Splice> back = invert(splices);
  if (!splices_fit(text_after.bytes(), back)) return nullptr;
  TextPtr text = make_text(apply_splices(text_after.bytes(), back));
  return hunks_fit(text->lines(), text_after.lines(), splices) ? text : nullptr;
}

void FileChange::add_paths_to(PathSet& paths) const {
  if (from) paths.insert(*from);
  if (to) paths.insert(*to);
}

PathSet EditRecord::paths() const {
  PathSet all;
  for (const FileChange& change : files) change.add_paths_to(all);
  return all;
}

std::uint64_t unpack_format(Unpacker& in) {
  const std::uint64_t format = in.number();
  if (format == 0 || format > kJournalFormat) {
    throw Error(
        Code::fatal,
        formatted("the journal holds an edit in format {}, which this release cannot read", format),
        "upgrade git-hashline");
  }
  return format;
}

void pack_edit_summary(Packer& out, const EditRecord& edit) {
  const Origin& origin = edit.origin;
  out.number(edit.id.value).number(edit.time).number(edit.order);
  out.string(origin.agent).string(origin.session).string(origin.turn).string(origin.model);
  out.string(origin.via).string(origin.prompt).string(edit.message);
  out.number(edit.place == Place::index).number(edit.undoes.size());
  for (const EditId undone : edit.undoes) out.number(undone.value);
}

EditRecord unpack_edit_summary(Unpacker& in) {
  EditRecord edit{EditId{in.number()}, in.number(), in.number()};
  Origin& origin = edit.origin;
  for (std::string* text : {&origin.agent, &origin.session, &origin.turn, &origin.model,
                            &origin.via, &origin.prompt, &edit.message}) {
    *text = in.string();
  }
  edit.place = in.flag() ? Place::index : Place::worktree;
  for (std::size_t left = in.count(); left > 0; --left) edit.undoes.push_back({in.number()});
  return edit;
}

std::string pack_edit(const EditRecord& edit) {
  // With room to spare, so that a large splice is not copied again for the fields after it.
  std::size_t size = 0;
  for (const FileChange& change : edit.files) {
    for (const Splice& splice : change.splices)
      size += splice.removed.size() + splice.inserted.size();
  }
  Packer out;
  out.reserve(size + size / 4 + 1024);
  out.number(kJournalFormat).number(edit.files.size());
  for (const FileChange& change : edit.files) {
    out.string(change.from.value_or(RepoPath{}).text).string(change.to.value_or(RepoPath{}).text);
  }
  pack_edit_summary(out, edit);
  for (const FileChange& change : edit.files) pack_change(out, change);
  return out.take();
}

EditRecord unpack_edit(std::string_view payload) {
  Unpacker in(payload);
  const std::uint64_t format = unpack_format(in);
  std::vector<FileChange> files;
  for (std::size_t left = in.count(); left > 0; --left) {
    const FileChange& change = files.emplace_back(FileChange{unpack_path(in), unpack_path(in)});
    if (!change.from && !change.to) throw Error(Code::fatal, "a recorded edit names no file");
  }
  if (files.empty()) throw Error(Code::fatal, "a recorded edit names no file");
  EditRecord edit;
  if (format == 1) {
    unpack_first_summary(in, edit);
  } else {
    edit = unpack_edit_summary(in);
  }
  for (FileChange& change : files) unpack_change(in, change);
  edit.files = std::move(files);
  return edit;
}

std::vector<Surroundings> surroundings_of(const Lines& before, std::span<const Splice> splices) {
  constexpr std::size_t kLines = 3;
  constexpr std::size_t kMaxBytes = 1024;
  std::vector<Surroundings> all;
  std::size_t covered = 0;
  for (const Splice& splice : splices) {
    const LineSpan lines = splice.hunk.before;
    const std::size_t end = splice.offset + splice.removed.size();
    const std::size_t limit =
        &splice == &splices.back() ? before.bytes().size() : (&splice + 1)->offset;
    const std::size_t above = before.offset(lines.begin - std::min(lines.begin, kLines));
    const std::size_t below = before.offset(std::min(lines.end + kLines, before.size()));
    std::size_t first = std::clamp(above, covered, splice.offset);
    std::size_t last = std::clamp(below, end, limit);
    if (splice.offset - first > kMaxBytes) first = splice.offset;
    if (last - end > kMaxBytes) last = end;
    all.push_back({before.line_at(first),
                   std::string(before.bytes().substr(first, splice.offset - first)),
                   std::string(before.bytes().substr(end, last - end))});
    covered = last;
  }
  return all;
}

std::string unified_hunks(const FileChange& change) {
  std::string hunks;
  std::string before;
  std::string after;
  SkippedLines skipped;
  std::size_t covered = SIZE_MAX;
  for (std::size_t index = 0; index < change.splices.size(); ++index) {
    const Splice& splice = change.splices[index];
    const Surroundings& around = change.surroundings[index];
    if (splice.offset - around.lead.size() != covered) {
      hunks += unified_hunks(std::exchange(before, {}), std::exchange(after, {}), skipped);
      skipped = {around.first_line,
                 around.first_line + splice.hunk.after.begin - splice.hunk.before.begin};
    }
    before.append(around.lead).append(splice.removed).append(around.trail);
    after.append(around.lead).append(splice.inserted).append(around.trail);
    covered = splice.offset + splice.removed.size() + around.trail.size();
  }
  return hunks + unified_hunks(before, after, skipped);
}

}  // namespace hashline
