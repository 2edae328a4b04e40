#include "hashline/record/weave.hpp"

#include <algorithm>

#include "hashline/record/weave_observe.hpp"
#include "hashline/text/hash.hpp"
#include "weave_lines.hpp"

namespace hashline {
namespace {

using Kind = WeaveLine::Kind;

bool has_mark(const Weave& weave, View view, Kind kind) {
  return std::ranges::any_of(weave.mark_lines(), [&](const WeaveLine& mark) {
    return mark.kind == kind && mark.in(view);
  });
}

/// The version that the weave's edits started from, with all that the user has done since.
bool is_in_base(const WeaveLine& line) {
  return line.added_by == 0 && (line.in(View::worktree) || line.removed_by != 0);
}

}  // namespace

std::string_view Weave::keep(std::string bytes) {
  const auto kept = std::make_shared<const std::string>(std::move(bytes));
  storage.push_back(kept);
  return *kept;
}

Changes changes_of(const Weave& weave, const EditSet& edits) {
  Changes meant(weave.changes.size());
  for (ChangeNumber change = 1; change < meant.size(); ++change) {
    meant[change] = edits.contains(weave.part_of(change).edit.id);
  }
  return meant;
}

std::uint64_t version_key(const RepoPath& path, const std::optional<ObjectId>& blob,
                          bool executable) {
  return blob ? hash_bytes(blob->hex() + path.text, executable ? 1 : 0) | 4U : 1;
}

std::uint64_t version_key(const RepoPath& path, const FileState& file) {
  return file.exists() && !file.id ? kUnnamedVersion : version_key(path, file.id, file.executable);
}

Shape Shape::of(const RepoPath& path, const FileState& file) {
  if (!file.exists()) return {};
  return {path, file.executable, file.lines().offset(0) > 0, file.lines().lacks_final_newline()};
}

std::optional<std::string_view> Shape::mark(Kind kind) const {
  if (kind == Kind::path) return path ? std::optional<std::string_view>(path->text) : std::nullopt;
  const bool has = kind == Kind::executable ? executable
                   : kind == Kind::bom      ? bom
                                            : no_final_newline;
  return has ? std::optional<std::string_view>("") : std::nullopt;
}

std::optional<RepoPath> path_in(const Weave& weave, View view) {
  for (const WeaveLine& mark : weave.mark_lines()) {
    if (mark.kind == Kind::path && mark.in(view)) return RepoPath{std::string(mark.text)};
  }
  return std::nullopt;
}

std::vector<RepoPath> paths_of(const Weave& weave) {
  std::vector<RepoPath> paths;
  if (const auto now = path_in(weave, View::worktree)) paths.push_back(*now);
  const auto marks = weave.mark_lines();
  for (auto mark = marks.rbegin(); mark != marks.rend(); ++mark) {
    RepoPath path{std::string(mark->text)};
    if (mark->kind == Kind::path && std::ranges::find(paths, path) == paths.end()) {
      paths.push_back(std::move(path));
    }
  }
  return paths;
}

FileState state_in(const Weave& weave, View view) {
  if (!path_in(weave, view)) return {};
  std::string bytes(has_mark(weave, view, Kind::bom) ? kUtf8Bom : "");
  std::size_t open_size = 0;
  for (const WeaveLine& line : std::span(weave.lines).first(weave.text_size())) {
    if (!line.in(view)) continue;
    open_size = line.text.empty() ? 0 : bytes.size() + line.text.size();
    bytes.append(line.text).append(line.crlf_in(view) ? "\r\n" : "\n");
  }
  if (open_size > 0 && has_mark(weave, view, Kind::no_final_newline)) bytes.resize(open_size);
  return {make_text(std::move(bytes)), std::nullopt, weave.encoding,
          has_mark(weave, view, Kind::executable)};
}

void copy_view(Weave& weave, View from, View to) {
  for (WeaveLine& line : weave.lines) {
    set_held(weave, line, to, line.in(from));
    if (line.in(from)) line.set_crlf(to, line.crlf_in(from));
  }
  if (to <= View::planned) weave.key(to) = from <= View::planned ? weave.key(from) : 0;
}

std::optional<Transition> difference(const Weave& weave, View from, View to) {
  const auto differs = [&](const WeaveLine& line) { return line.in(from) != line.in(to); };
  if (std::ranges::none_of(weave.lines, differs)) return std::nullopt;
  Transition change{path_in(weave, from), path_in(weave, to), state_in(weave, from),
                    state_in(weave, to)};
  if (change.from == change.to && !change.changes_mode() &&
      change.before.lines().bytes() == change.after.lines().bytes()) {
    return std::nullopt;
  }
  Hunk hunk;
  const auto end_hunk = [&] {
    if (!hunk.before.empty() || !hunk.after.empty()) change.hunks.push_back(hunk);
  };
  for (const WeaveLine& line : std::span(weave.lines).first(weave.text_size())) {
    const bool before = change.from && line.in(from);
    const bool after = change.to && line.in(to);
    if (before && after) end_hunk();
    hunk.before.end += before ? 1 : 0;
    hunk.after.end += after ? 1 : 0;
    if (before && after)
      hunk = {{hunk.before.end, hunk.before.end}, {hunk.after.end, hunk.after.end}};
  }
  end_hunk();
  return change;
}

Weave start_weave(const RepoPath& path, const FileState& file) {
  Weave weave{.encoding = file.encoding, .storage = {file.text}};
  const Lines& lines = file.lines();
  weave.lines.reserve(lines.size() + lines.size() / 8);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    weave.lines.push_back(
        new_line(weave, View::worktree, lines.text(line), ends_with_crlf(lines, line)));
  }
  const Shape shape = Shape::of(path, file);
  for (const Kind kind : kMarkKinds) {
    if (const auto text = shape.mark(kind)) add_mark(weave, View::worktree, kind, *text);
  }
  // The path of a missing file is kept all the same, for finding it in other trees.
  if (!shape.path) add_mark(weave, View::scratch, Kind::path, path.text);
  weave.start_key = weave.key(View::worktree) = version_key(path, file);
  return weave;
}

void forget_changes(Weave& weave, const Changes& changes) {
  std::vector<ChangeNumber> numbers(weave.changes.size());
  for (const WeaveLine& line : weave.lines) {
    for (const ChangeNumber change : {line.added_by, line.removed_by}) {
      numbers[change] = change != 0 && !changes[change] ? 1 : 0;
    }
  }
  std::vector<std::size_t> kept_changes(weave.parts.size());
  for (ChangeNumber change = 1; change < numbers.size(); ++change) {
    kept_changes[weave.changes[change].part] += numbers[change];
    if (numbers[change] == 0) weave.parts[weave.changes[change].part].split = true;
  }
  std::vector<Part> parts;
  std::vector<std::size_t> part_numbers;
  for (std::size_t part = 0; part < weave.parts.size(); ++part) {
    part_numbers.push_back(parts.size());
    if (kept_changes[part] > 0) parts.push_back(std::move(weave.parts[part]));
  }
  weave.parts = std::move(parts);
  ChangeNumber count = 0;
  for (ChangeNumber change = 1; change < numbers.size(); ++change) {
    if (numbers[change] == 0) continue;
    numbers[change] = ++count;
    weave.changes[count] = weave.changes[change];
    weave.changes[count].part = part_numbers[weave.changes[count].part];
  }
  weave.changes.resize(count + 1);

  WeaveLine name;
  for (WeaveLine& line : weave.lines) {
    line.added_by = numbers[line.added_by];
    line.removed_by = numbers[line.removed_by];
    line.reworked = line.reworked && line.added_by != 0;
    if (line.kind == Kind::path) name = line;
  }
  constexpr std::uint8_t kLastingViews = 0b11111;
  std::erase_if(weave.lines, [](const WeaveLine& line) {
    return (line.views & kLastingViews) == 0 && !line.has_edit();
  });
  const auto names_path = [](const WeaveLine& line) { return line.kind == Kind::path; };
  if (!name.text.empty() && std::none_of(weave.lines.rbegin(), weave.lines.rend(), names_path)) {
    weave.lines.push_back(name);
  }
  weave.marks = weave.lines.size() - std::ranges::count(weave.lines, Kind::text, &WeaveLine::kind);
}

void start_from_head(Weave& weave) {
  for (WeaveLine& line : weave.lines) {
    line.set(View::last_head, line.in(View::head));
    line.set(View::planned, false);
    if (line.in(View::head) && line.born < line.died) line.born = 0;
  }
  weave.key(View::planned) = 0;
  forget_changes(weave, Changes(weave.changes.size()));
}

Weave extract(Weave weave, View view, const Changes& changes) {
  copy_view(weave, view, View::worktree);
  for (WeaveLine& line : weave.lines) line.views &= WeaveLine::bit(View::worktree);
  weave.keys = {};
  for (Part& part : weave.parts) part.edit.place = Place::worktree;
  Changes others = changes;
  others.flip();
  forget_changes(weave, others);
  return weave;
}

void join(Weave& older, const Weave& newer) {
  Weave base = newer;
  for (WeaveLine& line : base.lines) {
    line.set(View::scratch, is_in_base(line));
    line.set_crlf(View::scratch, line.crlf_in(View::worktree));
  }
  observe(older, View::worktree, path_in(base, View::scratch).value_or(RepoPath{}),
          state_in(base, View::scratch));

  const auto first_change = static_cast<ChangeNumber>(older.changes.size() - 1);
  const std::uint32_t first_step = older.step;
  for (const WeaveChange& change : std::span(newer.changes).subspan(1)) {
    const Part& part = newer.parts[change.part];
    const auto known = std::ranges::find(older.parts, part.edit.id,
                                         [](const Part& other) { return other.edit.id; });
    older.changes.push_back({static_cast<std::size_t>(known - older.parts.begin()),
                             change.step + first_step, change.serial});
    if (known == older.parts.end()) older.parts.push_back(part);
  }
  const auto renumbered = [&](ChangeNumber change) {
    return change == 0 ? 0 : change + first_change;
  };

  Insertions insertions;
  std::size_t next = 0;
  for (WeaveLine line : newer.lines) {
    const bool in_worktree = line.in(View::worktree);
    if (line.died != WeaveLine::kNever) line.died += first_step;
    line.removed_by = renumbered(line.removed_by);
    if (line.added_by != 0) {
      line.added_by = renumbered(line.added_by);
      line.born += first_step;
      line.views &= WeaveLine::bit(View::worktree);
      insertions.emplace_back(line.kind == Kind::text ? next : older.lines.size(), line);
    } else if (in_worktree || line.removed_by != 0) {
      const std::size_t from = line.kind == Kind::text ? next : older.text_size();
      const std::span<WeaveLine> rest = std::span(older.lines).subspan(from);
      const auto same = std::ranges::find_if(rest, [&](const WeaveLine& old) {
        return old.in(View::worktree) && old.kind == line.kind;
      });
      if (same == rest.end()) continue;
      if (line.kind == Kind::text) next += same - rest.begin() + 1;
      same->set(View::worktree, in_worktree);
      same->died = line.died;
      if (line.removed_by != 0) same->removed_by = line.removed_by;
    }
  }
  insert_lines(older, insertions);
  older.marks = older.lines.size() - std::ranges::count(older.lines, Kind::text, &WeaveLine::kind);
  older.start_key = 0;
  older.step += newer.step;
  older.encoding = newer.encoding;
  older.keys = {newer.key(View::worktree), 0, older.key(View::head), 0};
  older.storage.insert(older.storage.end(), newer.storage.begin(), newer.storage.end());
}

}  // namespace hashline
