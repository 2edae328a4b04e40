#include "new_edit.hpp"

#include <chrono>
#include <utility>

#include "hashline/os/files.hpp"
#include "hashline/os/self.hpp"
#include "hashline/text/hash.hpp"

namespace hashline {
namespace {

/// Leaves only the hunks behind, so that a large change is not held twice.
std::vector<Splice> take_bytes(std::vector<Splice>& splices) {
  std::vector<Splice> whole = std::exchange(splices, {});
  for (const Splice& splice : whole) splices.push_back({splice.hunk});
  return whole;
}

}  // namespace

NewEdit::NewEdit(LockedWorktree& locked, const WriteOptions& write_options,
                 std::vector<PlannedFile>& planned)
    : locked_(locked), write_options_(write_options) {
  for (PlannedFile& file : planned) {
    if (file.changes_something()) changed_.push_back(&file);
  }
}

std::vector<Transition> NewEdit::transitions() const {
  const auto state = [](const VersionPtr& version, bool executable) {
    return version ? state_of(Document{version, executable}) : FileState{};
  };
  std::vector<Transition> made;
  for (const PlannedFile* file : changed_) {
    made.push_back({path_of(file->from), path_of(file->to),
                    state(file->before, file->executable != file->changes_mode),
                    state(file->after, file->executable), hunks_of(file->splices)});
  }
  return made;
}

FileChange NewEdit::take_change(PlannedFile& file, bool ignored) const {
  const auto id_of = [this](const VersionPtr& version) {
    return version ? version->id() : ObjectId::of_blob("", locked_.repository().format());
  };
  std::vector<Surroundings> surroundings =
      surroundings_of(file.before ? file.before->lines() : FileState{}.lines(), file.splices);
  for (std::size_t index = 0; ignored && index < surroundings.size(); ++index) {
    surroundings[index] = {file.splices[index].hunk.before.begin};
  }
  const auto deleted =
      file.to ? std::nullopt : stat_if_exists(absolute_path(locked_.repository(), file.from->path));
  return {.from = path_of(file.from),
          .to = path_of(file.to),
          .before = id_of(file.before),
          .after = id_of(file.after),
          .encoding = (file.after ? file.after : file.before)->encoding(),
          .executable = file.executable,
          .changes_mode = file.changes_mode,
          .splices = take_bytes(file.splices),
          .surroundings = std::move(surroundings),
          .request_digest = file.request_digest,
          .permissions = deleted ? deleted->permissions & 0777 : 0,
          .ignored = ignored};
}

EditRecord NewEdit::take_record(const Recording& recording) {
  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  EditRecord edit{.time = seconds_now(),
                  .order = static_cast<std::uint64_t>(now.count()),
                  .origin = locked_.workspace().settings().origin,
                  .message = write_options_.message,
                  .place = write_options_.place};
  if (write_options_.undoing) edit.undoes = write_options_.undoing->edits;
  for (PlannedFile* file : changed_) {
    edit.files.push_back(
        take_change(*file, recording.is_ignored(file->file().path) &&
                               recording.is_ignored(file->from.value_or(file->file()).path)));
  }
  edit.id = {hash_bytes(
      formatted("{} {} {}", now.count(), own_process_id(), edit.files.front().after.hex()))};
  return edit;
}

}  // namespace hashline
