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

FileChange NewEdit::take_change(PlannedFile& file) const {
  const auto id_of = [this](const VersionPtr& version) {
    return version ? version->id() : ObjectId::of_blob("", locked_.repository().format());
  };
  std::vector<Surroundings> surroundings =
      surroundings_of(file.before ? file.before->lines() : FileState{}.lines(), file.splices);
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
          .permissions = deleted ? deleted->permissions & 0777 : 0};
}

const EditPtr& NewEdit::record() {
  if (record_) return record_;
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  EditRecord edit{.time = static_cast<std::uint64_t>(
                      std::chrono::duration_cast<std::chrono::seconds>(now).count()),
                  .agent = locked_.workspace().settings().origin.agent,
                  .message = write_options_.message,
                  .place = write_options_.place,
                  .undoes = write_options_.undoes};
  for (PlannedFile* file : changed_) edit.files.push_back(take_change(*file));
  edit.id = {hash_bytes(
      formatted("{} {} {}", now.count(), own_process_id(), edit.files.front().after.hex()))};
  return record_ = std::make_shared<const EditRecord>(std::move(edit));
}

}  // namespace hashline
