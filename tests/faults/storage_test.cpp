#include <sys/stat.h>

#include <filesystem>
#include <numeric>

#include "hashline/history/journal_query.hpp"
#include "hashline/history/retention.hpp"
#include "hashline/os/files.hpp"
#include "hashline/store/journal.hpp"
#include "hashline/store/snapshots.hpp"
#include "hashline/text/limits.hpp"
#include "support/sandbox.hpp"

namespace hashline::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using Ids = std::vector<std::uint64_t>;

ObjectId id_of(std::string_view text) {
  return ObjectId::of_blob(text, ObjectFormat::sha1);
}

class Storage : public ::testing::Test {
 protected:
  void record(std::uint64_t id, std::size_t message_size = 1, std::uint64_t time = 0) const {
    journal.prepare();
    const EditRecord edit{.id = {id},
                          .time = time,
                          .message = std::string(message_size, 'm'),
                          .files = {{RepoPath{"a"}, RepoPath{"a"}, id_of("a"), id_of("b")}}};
    journal.append(journal.frame(edit));
  }

  /// Oldest first.
  Ids recorded() const {
    Ids ids;
    Journal::Reader reader(journal);
    while (const EditPtr edit = reader.next({RepoPath{"a"}}))
      ids.insert(ids.begin(), edit->id.value);
    return ids;
  }

  void prune(const Settings& settings) const {
    Workspace workspace(Repository::discover(box.directory()), settings);
    prune_history_if_due(workspace);
  }

  std::uintmax_t bytes_in(const std::string& folder) const {
    std::uintmax_t bytes = 0;
    for (const fs::path& file : fs::directory_iterator(folder)) bytes += fs::file_size(file);
    return bytes;
  }

  Sandbox box;
  const StateDir state{Repository::discover(box.directory())};
  const Journal journal{state};
  const std::string journal_file = state.path("journal");
};

TEST_F(Storage, EditsAreFoundByTheStartsOfTheirIds) {
  const Ids ids{0xaaaa100000000000, 0xaaaa200000000000, 0xbbbb000000000000};
  for (const std::uint64_t id : ids) record(id);
  Workspace workspace(Repository::discover(box.directory()), {});
  LockedWorktree locked(workspace);
  JournalQuery query(locked);
  EXPECT_EQ(query.ids_named({"BBBB", "aaaa1", "bbbb000000000000"}), (EditSet{{ids[0]}, {ids[2]}}));
  for (const auto& [name, cause] : {std::pair{"aaaa", "more than one"},
                                    {"cccc", "no recorded edit"},
                                    {"bbbb0000000000000", "no recorded edit"},
                                    {"bbb", "not an edit's ID"}}) {
    const Words names{"bbbb", name};
    EXPECT_THAT([&] { query.ids_named(names); }, ::testing::ThrowsMessage<Error>(HasSubstr(cause)));
  }
}

TEST_F(Storage, AJournalCutAtAnyByteKeepsItsWholeEditsAndTakesMore) {
  for (const std::uint64_t id : {1, 2, 3}) record(id);
  const std::string whole = box.read(journal_file);
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    box.write(journal_file, whole.substr(0, size));
    Ids expected(size / (whole.size() / 3));
    std::iota(expected.begin(), expected.end(), 1);
    ASSERT_EQ(recorded(), expected) << size;
    record(4);
    // A frame here ends with the byte that the next one starts with.
    expected.resize((size + 1) / (whole.size() / 3));
    std::iota(expected.begin(), expected.end(), 1);
    expected.push_back(4);
    ASSERT_EQ(recorded(), expected) << size;
  }
}

TEST_F(Storage, AnyDamagedByteOfTheJournalCostsOneEdit) {
  for (const std::uint64_t id : {1, 2, 3}) record(id);
  const std::string whole = box.read(journal_file);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] ^= 0x10;
    box.write(journal_file, damaged);
    Ids expected{1, 2, 3};
    std::erase(expected, at / (whole.size() / 3) + 1);
    ASSERT_EQ(recorded(), expected) << at;
  }
}

TEST_F(Storage, AnOpenEditOutlivesACutInTheJournalWhichLogMentions) {
  box.write("a", numbered_lines(20));
  box.commit_all();
  box.edit("a", 1, 1, {"kept"});
  box.edit("a", 10, 10, {"cut"});
  fs::resize_file(journal_file, fs::file_size(journal_file) - 10);
  box.edit("a", 20, 20, {"later"});
  const Finished log = box.hashline({"log"});
  EXPECT_THAT(log.output + log.errors, HasSubstr("damaged"));
  box.succeed({"commit"});
  EXPECT_EQ(box.blob("HEAD:a"), box.read("a"));
}

TEST_F(Storage, ClosedEditsGoOldestFirstOnceTheJournalIsTooLarge) {
  for (std::uint64_t id = 1; id <= 20; ++id) record(id, kMiB, seconds_now());
  prune({.keep_size = 9 * kMiB});
  EXPECT_THAT(recorded(), ElementsAre(14, 15, 16, 17, 18, 19, 20));
  EXPECT_LT(bytes_in(state.path("contents")), 9 * kMiB);
}

TEST_F(Storage, ClosedEditsGoOnceTheyAreTooOld) {
  constexpr std::uint64_t kDay = 86'400;
  record(1, 1, seconds_now() - 91 * kDay);
  record(2, 1, seconds_now() - 89 * kDay);
  prune({});
  EXPECT_THAT(recorded(), ElementsAre(2));
}

TEST_F(Storage, OneHugeEditDoesNotPushTheOthersOut) {
  record(1, kMiB, seconds_now());
  record(2, 10 * kMiB, seconds_now());
  record(3, 1, seconds_now());
  prune({.keep_size = 9 * kMiB});
  EXPECT_THAT(recorded(), ElementsAre(1, 2, 3));
}

TEST_F(Storage, TheSnapshotsLeastRecentlyReadGoFirst) {
  const Snapshots snapshots(state);
  const std::string large(32 * kMiB, 'a');
  const RepoPath path{"a"};
  const auto keep = [&](const char* name, const std::string& text) {
    const Version version(make_text(text), id_of(name));
    if (snapshots.wants(path, version)) snapshots.keep(path, version);
  };
  for (const char* text : {"old", "read again"}) keep(text, text);
  const auto age_all = [&](int hours) {
    for (const fs::path& file : fs::directory_iterator(state.path("snapshots"))) {
      fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(hours));
    }
  };
  age_all(1);
  box.write(state.path("snapshots/filler"), "");
  fs::resize_file(state.path("snapshots/filler"), 256 * kMiB - 40'000);
  age_all(1);
  keep("read again", "read again");

  keep("too large", large + 'a');
  keep("largest", large);
  EXPECT_FALSE(snapshots.find(path, id_of("too large")));
  EXPECT_TRUE(snapshots.find(path, id_of("largest")));
  EXPECT_FALSE(snapshots.find(path, id_of("old")));
  EXPECT_TRUE(snapshots.find(path, id_of("read again")));
}

TEST_F(Storage, DamagedCachesAreForgottenAndNeverBelieved) {
  box.write("a", "one\ntwo\n");
  const Sandbox::View seen = box.view("a");
  for (const char* folder : {"snapshots", "shown-2"}) {
    for (const fs::path& file : fs::directory_iterator(state.path(folder))) {
      std::string bytes = box.read(file);
      bytes[bytes.size() - 2] ^= 1;
      box.write(file, bytes);
    }
  }
  EXPECT_EQ(box.outcome(replace("a", 1, 1, {"x"})), "missing_tag");
  box.write("a", "zero\none\ntwo\n");
  EXPECT_EQ(box.outcome(replace(seen.header, 1, 1, {"x"}), {"--3way"}), "stale");
}

TEST_F(Storage, RecordsArePrivate) {
  box.write("a", "secret\n");
  box.edit("a", 1, 1, {"still secret"});
  EXPECT_EQ(stat_if_exists(state.path())->permissions & 077, 0U);
  for (const fs::path& file : fs::recursive_directory_iterator(state.path())) {
    EXPECT_EQ(stat_if_exists(file)->permissions & 077, 0U) << file;
  }
}

/// Permissions do not bind root, so root gives up the capabilities that let it pass them.
class ReadOnly : public ::testing::Test {
 protected:
  ReadOnly() {
    box.write("a", "one\n");
    box.write("folder/b", "two\n");
    box.commit_all();
  }
  ~ReadOnly() override { box.run({"chmod", "-R", "u+w", "."}); }

  Finished run(Words words, const Json& request = {}) const {
    words.insert(words.begin(), program_path());
    if (geteuid() == 0) {
      words.insert(words.begin(), {"setpriv", "--inh-caps=-all", "--bounding-set=-all"});
    }
    return box.run(words, request.dump());
  }

  Json edit_of(const std::string& name) const {
    const std::string rows = run({"read", name}).output;
    return replace(rows.substr(0, rows.find('\n')), 1, 1, {"new"});
  }

  Sandbox box;
};

TEST_F(ReadOnly, AGitDirectoryAllowsReadsAndTaggedEdits) {
  box.run({"chmod", "-R", "a-w", ".git"});
  EXPECT_THAT(run({"apply", "--stage"}, edit_of("a")).errors, HasSubstr("is read-only"));
  EXPECT_THAT(run({"apply", "--commit"}, edit_of("a")).errors, HasSubstr("is read-only"));
  EXPECT_THAT(run({"apply"}, replace("a", 1, 1, {"new"})).errors, HasSubstr("missing_tag"));
  EXPECT_EQ(box.status(), "");

  const Finished applied = run({"apply"}, {edit_of("a"), edit_of("folder/b")});
  EXPECT_EQ(applied.status, 0) << applied.errors;
  EXPECT_THAT(applied.output, HasSubstr("the edit was not recorded"));
  EXPECT_EQ(box.read("a") + box.read("folder/b"), "new\nnew\n");
  EXPECT_EQ(box.status(), " M a\n M folder/b\n");
  EXPECT_FALSE(box.exists(".git/hashline"));
}

TEST_F(ReadOnly, AGitDirectoryStillShowsEarlierEdits) {
  const std::string id = box.edit("a", 1, 1, {"recorded"});
  box.run({"chmod", "-R", "a-w", ".git"});
  EXPECT_THAT(run({"log"}).output, HasSubstr(id.substr(0, 8)));
  EXPECT_THAT(run({"apply"}, edit_of("a")).output, HasSubstr("the edit was not recorded"));
}

TEST_F(ReadOnly, AFolderStopsTheWholeTransaction) {
  box.run({"chmod", "a-w", "folder"});
  const Finished applied = run({"apply"}, {edit_of("a"), edit_of("folder/b")});
  EXPECT_EQ(applied.status, 128);
  EXPECT_THAT(applied.errors, HasSubstr("folder/b': Permission denied"));
  EXPECT_EQ(box.status(), "");
  EXPECT_EQ(box.json({"log"}).at("edits").size(), 0U);
}

}  // namespace
}  // namespace hashline::testing
