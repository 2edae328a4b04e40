#include "hashline/git/head_log.hpp"

#include <algorithm>
#include <cstdlib>

#include "hashline/git/objects.hpp"
#include "hashline/os/files.hpp"
#include "hashline/text/hash.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

using Kind = HeadMove::Kind;

constexpr std::size_t kHashedBytes = 256;

std::string_view tail_of(std::string_view bytes) {
  return bytes.substr(bytes.size() - std::min(bytes.size(), kHashedBytes));
}

std::optional<ObjectId> id_unless_zero(std::string_view hex) {
  return hex.find_first_not_of('0') == hex.npos ? std::nullopt : ObjectId::parse(hex);
}

/// Nothing where git fails, as it does for a commit that was pruned.
std::optional<std::string> try_git(const Repository& repository, Arguments arguments) {
  Finished finished = Process(repository.command(std::move(arguments))).finish();
  return finished.status == 0 ? std::optional(std::move(finished.output)) : std::nullopt;
}

std::optional<ObjectId> ask_for_head(const Repository& repository) {
  return ObjectId::parse(
      trim(try_git(repository, {"rev-parse", "-q", "--verify", "HEAD"}).value_or("")));
}

/// git writes the reflog first, and may then fail to move HEAD.
void drop_failed_move(HeadMoves& found, const std::optional<ObjectId>& head) {
  if (found.moves.empty() || found.moves.back().from != head ||
      found.end.commit != found.moves.back().to)
    return;
  found.moves.pop_back();
  found.end.commit = head;
}

/// The lines are laid out as git-update-ref(1) says.
void add_logged_moves(std::string_view lines, HeadMoves& found) {
  for (std::string_view line : split(lines, '\n')) {
    const std::optional<ObjectId> from = id_unless_zero(take_until(line, ' '));
    const std::optional<ObjectId> to = id_unless_zero(take_until(line, ' '));
    take_until(line, '\t');
    const std::string_view action = take_until(line, ':');
    const bool commits = action.starts_with("commit") || action.ends_with("(continue)");
    drop_failed_move(found, from);
    if (to && from != to) {
      found.moves.push_back({from, *to,
                             commits             ? Kind::commit
                             : action == "reset" ? Kind::reset
                                                 : Kind::other});
    }
    found.end.commit = to;
  }
}

std::vector<HeadMove> moves_by_parents(const Repository& repository,
                                       const std::optional<ObjectId>& from, const ObjectId& to) {
  const std::string listing =
      try_git(repository,
              {"rev-list", "--left-right", "--first-parent", "--parents", "--reverse",
               "--max-count=1000", from ? from->hex() + "..." + to.hex() : to.hex(), "--"})
          .value_or("");
  std::vector<HeadMove> gained;
  std::vector<HeadMove> lost;
  for (std::string_view line : split(listing, '\n')) {
    std::vector<HeadMove>& side = line.starts_with('<') ? lost : gained;
    line.remove_prefix(1);
    const ObjectId commit = expect_id(take_until(line, ' '));
    side.push_back({ObjectId::parse(take_until(line, ' ')), commit, Kind::commit});
  }
  if (lost.empty() && !gained.empty()) return gained;
  const bool amends = lost.size() == 1 && gained.size() == 1 && lost[0].from == gained[0].from;
  return {{from, to,
           amends                            ? Kind::commit
           : gained.empty() && !lost.empty() ? Kind::reset
                                             : Kind::other}};
}

}  // namespace

HeadMoves head_moves_since(const Repository& repository, const std::optional<HeadMark>& mark,
                           const std::optional<ObjectId>& head) {
  const std::string path = repository.git_dir() + "/logs/HEAD";
  const Fd log = Fd::open(path, Opening::read);
  const std::size_t size = log ? log.size() : 0;
  const auto read_from = [&](std::size_t offset) {
    return size > 0 && log.seek(offset) ? read_all(log.get(), path) : std::string();
  };
  // Without a mark, only the last entry is wanted.
  constexpr std::size_t kLongestEntry = 4096;
  const bool continues =
      mark && mark->log_size <= size && size > 0 && (mark->log_size > 0 || !mark->commit);
  const std::size_t known = continues ? mark->log_size : size;
  const std::size_t start = known - std::min(known, kLongestEntry);
  std::string bytes = read_from(start);
  bytes.resize(bytes.rfind('\n') + 1);
  HeadMoves found{{}, {std::nullopt, start + bytes.size(), hash_bytes(tail_of(bytes))}};
  const std::string_view old = std::string_view(bytes).substr(0, known - start);
  if (continues && (known == 0 || hash_bytes(tail_of(old)) == mark->log_hash)) {
    found.end.commit = mark->commit;
    add_logged_moves(std::string_view(bytes).substr(old.size()), found);
    if (!found.moves.empty()) drop_failed_move(found, head ? head : ask_for_head(repository));
    return found;
  }

  if (!mark && !bytes.empty()) {
    const std::string_view lines = std::string_view(bytes).substr(0, bytes.size() - 1);
    add_logged_moves(lines.substr(lines.rfind('\n') + 1), found);
    found.moves.clear();
    if (found.end.commit) return found;
  }
  // `git gc` shortens the reflog, and reftable keeps it in no file of its own.
  found.end = {std::nullopt, 0, 0};
  if (size > 0) {
    const std::size_t last = size - std::min(size, kLongestEntry);
    bytes = read_from(last);
    found.end = {std::nullopt, last + bytes.size(), hash_bytes(tail_of(bytes))};
  }
  found.end.commit = head ? head : ask_for_head(repository);
  if (mark && found.end.commit && found.end.commit != mark->commit) {
    found.moves = moves_by_parents(repository, mark->commit, *found.end.commit);
  }
  return found;
}

void add_changes(const Repository& repository, std::vector<HeadMove>& moves) {
  const auto is_due = [](const HeadMove& move) { return move.kind == Kind::commit; };
  for (auto next = std::ranges::find_if(moves, is_due); next != moves.end();
       next = std::find_if(next, moves.end(), is_due)) {
    Process git(repository.command({"diff-tree", "--stdin", "--always", "--root", "-r", "--raw",
                                    "-z", "--no-renames", "--ignore-submodules=none"}));
    for (auto move = next; move != moves.end(); ++move) {
      if (is_due(*move))
        git.send(move->to.hex() + (move->from ? ' ' + move->from->hex() : "") + '\n');
    }
    const std::string output = git.finish().output;
    std::string_view records = output;
    for (; next != moves.end(); ++next) {
      if (!is_due(*next)) continue;
      if (take_until(records, '\0') != next->to.hex()) {
        // git may have stopped here, so the rest is asked anew.
        next->kind = Kind::other;
        break;
      }
      next->changes = parse_raw_diff(records);
    }
  }
}

DroppedCommits dropped_by(const Repository& repository, const HeadMove& reset) {
  DroppedCommits dropped;
  if (!reset.from) return dropped;
  const std::string listing = try_git(repository, {"rev-list", "--timestamp", "--max-count=1000",
                                                   reset.to.hex() + ".." + reset.from->hex(), "--"})
                                  .value_or("");
  for (std::string_view line : split(listing, '\n')) {
    dropped.since = std::min(dropped.since, parse_number(take_until(line, ' ')).value_or(0));
    dropped.commits.insert(expect_id(line));
  }
  return dropped;
}

std::vector<ObjectId> stashes(const Repository& repository) {
  const std::string listing =
      try_git(repository, {"rev-list", "--walk-reflogs", "refs/stash", "--"}).value_or("");
  std::vector<ObjectId> all;
  std::ranges::transform(split(listing, '\n'), std::back_inserter(all), expect_id);
  return all;
}

bool work_may_be_hidden(const Repository& repository) {
  // git names the index to a commit's hooks.
  return std::getenv("GIT_INDEX_FILE") != nullptr ||
         std::ranges::any_of(
             std::array{"/rebase-merge", "/rebase-apply", "/MERGE_HEAD", "/MERGE_AUTOSTASH"},
             [&](const char* name) { return can_reach(repository.git_dir() + name); });
}

}  // namespace hashline
