#include "targets.hpp"

#include <algorithm>
#include <array>

#include "hashline/diff/diff.hpp"
#include "hashline/record/audit.hpp"
#include "hashline/record/export.hpp"
#include "hashline/record/record_head.hpp"
#include "hashline/record/weave_observe.hpp"
#include "hashline/record/weave_packing.hpp"
#include "hashline/record/weave_select.hpp"
#include "hashline/text/packing.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::fuzz {
namespace {

/// Separates the parts of an input that stands for several texts.
constexpr char kPartEnd = '~';

ObjectId blob_id(std::string_view bytes) {
  return ObjectId::of_blob(bytes, ObjectFormat::sha1);
}

/// Nothing when `parse` refuses, which it must do on one printable line.
template <typename Parse>
auto unless_refused(Parse parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const Error& error) {
    HASHLINE_REQUIRE(one_line(error.what()) == error.what());
    return std::nullopt;
  }
}

bool is_path(std::string_view text) {
  return !text.empty() && !has_nul(text);
}

/// The change that the next two parts of `input` stand for.
Transition take_transition(std::string_view& input, std::string_view path) {
  const auto next_state = [&] {
    const std::string_view bytes = take_until(input, kPartEnd);
    return FileState{make_text(std::string(bytes)), blob_id(bytes)};
  };
  const RepoPath file{is_path(path) ? std::string(path) : "a"};
  Transition change{file, file, next_state(), next_state()};
  change.hunks = diff_lines(change.before.lines(), change.after.lines());
  return change;
}

/// The lines that an exported edit, which goes by numbers, stands for.
LineEdit line_edit_of(const Edit& edit) {
  const std::size_t last = edit.last.number.value_or(0);
  return {{edit.kind == Edit::Kind::range ? *edit.first.number - 1 : last, last}, edit.lines};
}

/// `bytes` alone, and two ways deep into the format of a true record: in place of its end, and as
/// pairs of an offset and the byte to put there.
std::array<std::string, 3> with_altered(std::string_view bytes, const std::string& record) {
  std::string patched = record;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    patched[static_cast<unsigned char>(bytes[at]) % patched.size()] = bytes[at + 1];
  }
  return {std::string(bytes), patched,
          record.substr(0, record.size() - std::min(bytes.size(), record.size())).append(bytes)};
}

/// A weave that was accepted must bear all that commands do with one.
void use_weave(Weave weave, const FileState& file) {
  const std::string packed = pack_weave(weave, OwnText::stored);
  HASHLINE_REQUIRE(pack_weave(unpack_weave(packed), OwnText::stored) == packed);
  HASHLINE_REQUIRE(!paths_of(weave).empty() && standings(weave).size() == weave.parts.size());
  Changes all(weave.changes.size(), true);
  all[0] = false;
  effect_of(weave, all);
  unless_refused([&] { return apply_changes(weave, View::index, all); });
  unless_refused([&] {
    revert_changes(weave, View::worktree, all);
    return true;
  });
  observe(weave, View::worktree, paths_of(weave).front(), file);
  forget_changes(weave, take_committed(weave));
}

void stored_weaves(const Transition& made, std::string_view bytes) {
  const Weave start = start_weave(made.path(), made.before);
  const std::string step = pack_step(Step::of({}, made));
  Weave weave = start;
  copy_view(weave, View::worktree, View::head);
  add_step(weave, unpack_step(step));

  for (const std::string& payload : with_altered(bytes, step)) {
    const auto stored = unless_refused([&] {
      Weave stepped = start;
      add_step(stepped, unpack_step(payload));
      return unpack_weave(pack_weave(stepped, OwnText::stored));
    });
    if (stored) use_weave(*stored, made.after);
  }
  for (const OwnText own_text : {OwnText::stored, OwnText::left_out}) {
    const TextPtr text = own_text == OwnText::stored ? nullptr : made.after.text;
    for (const std::string& payload : with_altered(bytes, pack_weave(weave, own_text))) {
      const auto read = unless_refused([&] { return unpack_weave(payload, text); });
      if (read) use_weave(*read, made.before);
    }
  }
}

void stored_fates(const Transition& made, std::string_view bytes) {
  const Fate truth{.edits = {{EditId{1}, true}},
                   .commit = made.after.id,
                   .files = {{made.path(), made.before.id, "weave"}}};
  for (const std::string& payload : with_altered(bytes, pack_fate(truth))) {
    const auto fate = unless_refused([&] { return unpack_fate(payload); });
    HASHLINE_REQUIRE(!fate || pack_fate(unpack_fate(pack_fate(*fate))) == pack_fate(*fate));
  }
  for (const std::string& payload : with_altered(bytes, RecordHead::of(truth).pack())) {
    const auto head = unless_refused([&] { return RecordHead::of(payload); });
    HASHLINE_REQUIRE(!head || RecordHead::of(head->pack()).pack() == head->pack());
  }
}

}  // namespace

void requests(std::string_view input) {
  const auto decoded = unless_refused([&] { return decode_requests(input); });
  if (!decoded) return;
  const std::string encoded = encode_requests(*decoded);
  const std::vector<Request> again = decode_requests(encoded);
  HASHLINE_REQUIRE(encode_requests(again) == encoded);
  HASHLINE_REQUIRE(
      std::ranges::equal(again, *decoded, [](const Request& left, const Request& right) {
        return left.path == right.path && left.tag == right.tag && left.move == right.move &&
               std::ranges::equal(left.edits, right.edits, {}, &Edit::lines, &Edit::lines);
      }));
}

void rows(std::string_view input) {
  if (const auto position = parse_position(input)) {
    HASHLINE_REQUIRE(parse_position(position->shown())->shown() == position->shown());
  }

  const Tag tag(blob_id(input));
  for (const std::string& path : {std::string(input), parse_header(input).path}) {
    if (path.empty()) continue;
    const std::string line = header_line(path, tag);
    const Header header = parse_header(line);
    HASHLINE_REQUIRE(one_line(line) == line && header.path == path && header.tag == tag);
  }

  const Lines lines(input);
  const Anchors anchors(lines);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    HASHLINE_REQUIRE(anchors.find(anchors[line]) == line);
    for (const RowFormat format : {RowFormat::hash, RowFormat::line_hash, RowFormat::line}) {
      std::array<char, kLongestRowPrefix> prefix{};
      std::string row(prefix.data(), write_row_prefix(prefix.data(), format, line, anchors[line]));
      const std::optional<Position> position = parse_position(row.append(lines.text(line)));
      HASHLINE_REQUIRE(position && position->text == lines.text(line));
      HASHLINE_REQUIRE(format == RowFormat::hash ? !position->number
                                                 : position->number == line + 1);
      HASHLINE_REQUIRE(format == RowFormat::line ? !position->anchor
                                                 : position->anchor == anchors[line]);
    }
  }
}

void trailers(std::string_view input) {
  const std::string_view path = take_until(input, kPartEnd);
  const Transition change = take_transition(input, path);
  const std::array changes{PathChange{change.path(), change.before.id, change.after.id}};
  const AuditSource source{
      [&](const ObjectId& id) {
        return std::string((id == change.before.id ? change.before : change.after).text->bytes());
      },
      [](const RepoPath& /*path*/) { return std::nullopt; }};

  const MessageTrailers found = find_trailers(input);
  for (const Trailer& trailer : found.trailers) {
    HASHLINE_REQUIRE(find_trailers(format_trailer(trailer)).trailers == std::vector{trailer});
  }
  HASHLINE_REQUIRE(audit_commit(input, changes, source).status != CommitStatus::replayed ||
                   (!found.trailers.empty() && found.garbled.empty()));

  const std::array truth{Trailer{
      .path = change.path(),
      .before = change.before.id->abbreviated(),
      .after = change.after.id->abbreviated(),
      .hunks = change.hunks,
      .digest = line_sum(change.after.text->bytes()) - line_sum(change.before.text->bytes())}};
  const std::string message =
      "Subject\n\n" + found.rest + '\n' + missing_trailers(found.rest, truth);
  // The diff passes over line ends and a BOM, which an audit must not.
  const bool is_whole = hunks_explain(change.before.lines(), change.after.lines(), change.hunks);
  HASHLINE_REQUIRE(audit_commit(message, changes, source).status ==
                   (is_whole ? CommitStatus::replayed : CommitStatus::mismatch));
}

void journal(std::string_view input) {
  // Random bytes pass no checksum, so they stand both for damage and for an intact payload.
  const std::string frame = frame_header(input) + std::string(input);
  const std::string segment = std::string(input) + frame;
  const Frames frames = frames_in(segment);
  HASHLINE_REQUIRE(!frames.payloads.empty() && frames.payloads.back() == input);

  std::string_view parts = input;
  const std::string_view path = take_until(parts, kPartEnd);
  const Transition made = take_transition(parts, path);
  FileChange change{made.from, made.to, *made.before.id, *made.after.id};
  change.splices = splices_between(made.before.lines(), made.after.lines(), made.hunks);
  change.surroundings = surroundings_of(made.before.lines(), change.splices);
  const std::string packed = pack_edit({.message = std::string(parts), .files = {change}});
  HASHLINE_REQUIRE(apply_splices(made.before.text->bytes(), unpack_edit(packed).files[0].splices) ==
                   made.after.text->bytes());

  stored_weaves(made, parts);
  stored_fates(made, parts);
  for (const std::string& payload : with_altered(parts, packed)) {
    const auto edit = unless_refused([&] { return unpack_edit(payload); });
    if (!edit) continue;
    HASHLINE_REQUIRE(pack_edit(unpack_edit(pack_edit(*edit))) == pack_edit(*edit));
    const std::string head = RecordHead::of(*edit).pack();
    HASHLINE_REQUIRE(RecordHead::of(head).touches(edit->paths()) &&
                     RecordHead::of(head).id == edit->id);
    for (const FileChange& file : edit->files) {
      unified_hunks(file);
      if (splices_fit(made.before.text->bytes(), file.splices)) {
        apply_splices(made.before.text->bytes(), file.splices);
      }
    }
  }
}

void exports(std::string_view input) {
  if (const auto edits = unless_refused([&] { return parse_export(input); })) {
    HASHLINE_REQUIRE(parse_export(format_export(*edits)).size() == edits->size());
  }

  const std::string_view path = take_until(input, kPartEnd);
  const Transition change = take_transition(input, path);
  const std::string file = format_export({{"1", std::string(input), {request_for(change)}}});
  const Request request = parse_export(file).at(0).requests.at(0);
  std::vector<LineEdit> edits;
  std::ranges::transform(request.edits, std::back_inserter(edits), line_edit_of);
  const Lines& before = change.before.lines();
  HASHLINE_REQUIRE(request.path == change.path().text);
  HASHLINE_REQUIRE(request.content.value_or(apply_splices(
                       before.bytes(), make_splices(before, edits))) == change.after.text->bytes());
}

}  // namespace hashline::fuzz
