#include "hashline/record/weave.hpp"

#include "hashline/diff/diff.hpp"
#include "hashline/record/weave_observe.hpp"
#include "hashline/record/weave_packing.hpp"
#include "hashline/record/weave_select.hpp"
#include "support/sandbox.hpp"

namespace hashline::testing {
namespace {

using ::testing::Throws;

FileState file_of(const std::string& bytes) {
  return {make_text(bytes), ObjectId::of_blob(bytes, ObjectFormat::sha1)};
}

/// A weave of a committed file. Its edits have the IDs 1, 2 and so on.
struct Woven {
  explicit Woven(const std::string& bytes) : weave(start_weave(path, file_of(bytes))) {
    for (const View view : {View::index, View::head, View::last_head}) {
      copy_view(weave, View::worktree, view);
    }
  }

  Step step_to(const std::string& bytes) {
    Transition change{path, path, state_in(weave, View::worktree), file_of(bytes)};
    change.hunks = diff_lines(change.before.lines(), change.after.lines());
    return Step::of({{.id = {++edits}}}, change);
  }
  void edit(const std::string& bytes) { add_step(weave, step_to(bytes)); }
  void by_hand(const std::string& bytes, View view = View::worktree) {
    observe(weave, view, path, file_of(bytes));
  }

  Changes of(const std::vector<std::uint64_t>& ids) const {
    EditSet set;
    for (const std::uint64_t id : ids) set.insert({id});
    return changes_of(weave, set);
  }
  std::string text(View view) const { return std::string(state_in(weave, view).lines().bytes()); }
  /// The index with these edits, and the working tree without them. Neither is kept.
  std::string staged(const std::vector<std::uint64_t>& ids) const {
    Woven trial = *this;
    apply_changes(trial.weave, View::index, of(ids));
    return trial.text(View::index);
  }
  std::string undone(const std::vector<std::uint64_t>& ids) const {
    Woven trial = *this;
    revert_changes(trial.weave, View::worktree, of(ids));
    return trial.text(View::worktree);
  }

  RepoPath path{"a.py"};
  Weave weave;
  std::uint64_t edits = 0;
};

TEST(Weave, EachEditIsStagedOrUndoneApartFromTheOthersAndTheUsersLines) {
  Woven file("a\nb\nc\nd\ne\n");
  file.edit("one\nb\nc\nd\ne\n");
  file.by_hand("one\nb\nmine\nc\nd\ne\n");
  file.edit("one\nb\nmine\nc\nd\ntwo\n");

  EXPECT_EQ(file.staged({1}), "one\nb\nc\nd\ne\n");
  EXPECT_EQ(file.staged({2}), "a\nb\nc\nd\ntwo\n");
  EXPECT_EQ(file.undone({1}), "a\nb\nmine\nc\nd\ntwo\n");
  EXPECT_EQ(file.undone({1, 2}), "a\nb\nmine\nc\nd\ne\n");
  EXPECT_EQ(file.text(View::head), "a\nb\nc\nd\ne\n");
}

TEST(Weave, AnEditIsStagedOnlyOnce) {
  Woven file("a\nb\n");
  file.edit("a\nnew\nb\n");
  EXPECT_FALSE(standings(file.weave).at(0).staged);
  apply_changes(file.weave, View::index, file.of({1}));
  EXPECT_TRUE(standings(file.weave).at(0).staged);
  EXPECT_EQ(file.staged({1}), "a\nnew\nb\n");
  revert_changes(file.weave, View::index, file.of({1}));
  EXPECT_EQ(file.text(View::index), "a\nb\n");
}

TEST(Weave, AnEditOnTopOfAnotherCannotBeTakenApartFromIt) {
  Woven file("a\nb\nc\n");
  file.edit("a\none\nc\n");
  file.edit("a\ntwo\nc\n");

  EXPECT_THAT([&] { file.staged({2}); }, Throws<Inseparable>());
  EXPECT_THAT([&] { file.undone({1}); },
              Throws<Inseparable>(::testing::Field(&Inseparable::edit, EditId{2})));
  EXPECT_EQ(file.staged({1}), "a\none\nc\n");
  EXPECT_EQ(file.staged({1, 2}), "a\ntwo\nc\n");
  EXPECT_EQ(file.undone({2}), "a\none\nc\n");
}

TEST(Weave, AnInsertionAmidTheUsersLinesCannotBeStaged) {
  Woven file("a\n");
  file.by_hand("a\nmine\nmine too\n");
  file.edit("a\nmine\nnew\nmine too\n");
  EXPECT_THAT([&] { file.staged({1}); }, Throws<Inseparable>());
  EXPECT_EQ(file.undone({1}), "a\nmine\nmine too\n");
}

TEST(Weave, ALineThatAnEditRetypesKeepsItsWriter) {
  Woven file("a\nb\nc\n");
  file.by_hand("a\nmine\nb\nc\n");
  Step step = file.step_to("a\nmine\nb\nnew\n");
  step.hunks = {{{0, 4}, {0, 4}}};
  step.added = "a\nmine\nb\nnew\n";
  add_step(file.weave, step);
  EXPECT_EQ(file.staged({1}), "a\nb\nnew\n");
}

TEST(Weave, AStepThatReachesPastTheEndIsRefused) {
  Woven file("a\n");
  Step step = file.step_to("b\n");
  step.hunks.at(0).before = {1, 2};
  EXPECT_THROW(add_step(file.weave, step), Error);
}

TEST(Weave, StandingsTellWhatTheUserDidToAnEdit) {
  const auto after = [](const std::string& bytes) {
    Woven file("a\nb\nc\n");
    file.edit("a\nf(1, 2)\ng(3)\nc\n");
    file.by_hand(bytes);
    const Standing standing = standings(file.weave).at(0);
    return !standing.present ? "gone" : standing.damage > 0 ? "reworked" : "intact";
  };
  EXPECT_STREQ(after("mine\na\nf(1, 2)\ng(3)\nc\n"), "intact");
  EXPECT_STREQ(after("a\nf(1, 5)\ng(3)\nc\n"), "reworked");
  EXPECT_STREQ(after("a\ng(3)\nc\n"), "reworked");
  EXPECT_STREQ(after("a\nb\nc\n"), "gone");
}

TEST(Weave, AChangeOfLayoutFollowsItsEdit) {
  Woven file("a\nb\nc\n");
  file.edit("a\nf(1,2)\nc\n");
  file.by_hand("a\nf(\n  1,\n  2,\n)\nc\nmine\n");
  EXPECT_EQ(standings(file.weave).at(0).damage, 0U);
  EXPECT_EQ(file.staged({1}), "a\nf(\n  1,\n  2,\n)\nc\n");
  EXPECT_EQ(file.undone({1}), "a\nb\nc\nmine\n");
}

TEST(Weave, DeletingTheUsersLineDestroysWork) {
  Woven file("a\nb\nc\n");
  file.by_hand("a\nb\nc\nmine\n");
  file.edit("b\nc\nmine\n");
  file.edit("b\nc\n");
  EXPECT_FALSE(standings(file.weave).at(0).destroys);
  EXPECT_TRUE(standings(file.weave).at(1).destroys);
  EXPECT_EQ(file.undone({2}), "b\nc\nmine\n");
}

TEST(Weave, ANewPathAndModeAreChangesLikeAnyOther) {
  Woven file("a\n");
  Step step = file.step_to("a\n");
  step.shape = {RepoPath{"b.txt"}, true};
  add_step(file.weave, step);
  apply_changes(file.weave, View::index, file.of({1}));

  const Transition staged = difference(file.weave, View::head, View::index).value();
  EXPECT_EQ(staged.from, file.path);
  EXPECT_EQ(staged.to, RepoPath{"b.txt"});
  EXPECT_TRUE(staged.changes_mode() && staged.hunks.empty());
  revert_changes(file.weave, View::worktree, file.of({1}));
  EXPECT_FALSE(difference(file.weave, View::head, View::worktree));
}

TEST(Weave, ACommitTakesWholeHunksAndLeavesTheRestOpen) {
  Woven file("a\nb\nc\nd\ne\n");
  file.edit("one\nb\nc\nd\ne\n");
  file.edit("one\nb\ntwo\nd\nthree\n");
  file.by_hand("one\nb\ntwo\nd\ne\n", View::head);

  const Changes taken = take_committed(file.weave);
  EXPECT_EQ(taken, (Changes{false, true, true, false}));
  forget_changes(file.weave, taken);
  start_from_head(file.weave);
  ASSERT_EQ(file.weave.parts.size(), 1U);
  EXPECT_TRUE(file.weave.parts[0].split);
  EXPECT_EQ(file.undone({2}), "one\nb\ntwo\nd\ne\n");
}

TEST(Weave, OfAHunkThatWasCommittedInPartTheOtherLinesRemain) {
  Woven file("a\nb\n");
  file.edit("a\none\ntwo\nb\n");
  file.by_hand("a\none\nb\n", View::head);
  EXPECT_EQ(take_committed(file.weave), (Changes{false, false}));
  EXPECT_EQ(file.undone({1}), "a\none\nb\n");
}

TEST(Weave, AnExtractedEditJoinsOnesThatWereMadeLater) {
  Woven older("a\nb\nc\nd\ne\n");
  older.edit("one\nb\nc\nd\ne\n");
  older.edit("one\nb\ntwo\nd\ne\n");
  older.weave = extract(older.weave, View::worktree, older.of({1}));
  ASSERT_EQ(older.weave.parts.size(), 1U);

  Woven newer("one\nb\ntwo\nd\ne\n");
  newer.edits = 2;
  newer.edit("one\nb\ntwo\nd\nthree\n");
  join(older.weave, newer.weave);
  EXPECT_EQ(older.text(View::worktree), "one\nb\ntwo\nd\nthree\n");
  EXPECT_EQ(older.undone({1}), "a\nb\ntwo\nd\nthree\n");
  EXPECT_EQ(older.undone({1, 3}), "a\nb\ntwo\nd\ne\n");
}

TEST(Weave, AnEditToACrlfCheckoutIsStagedWithTheLineEndsOfTheIndex) {
  Woven file("a\nb\n");
  file.by_hand("a\r\nb\r\n");
  file.edit("a\r\nnew\r\nb\r\n");
  EXPECT_EQ(file.staged({1}), "a\nnew\nb\n");
  EXPECT_EQ(file.undone({1}), "a\r\nb\r\n");
}

struct Versions {
  std::string name;
  std::string before;
  std::string after;
};

class WeaveBytes : public ::testing::TestWithParam<Versions> {
 protected:
  Woven file{GetParam().before};
};

TEST_P(WeaveBytes, SurviveAStoredStep) {
  add_step(file.weave, unpack_step(pack_step(file.step_to(GetParam().after))));
  EXPECT_EQ(file.text(View::worktree), GetParam().after);
  EXPECT_EQ(file.staged({1}), GetParam().after);
  EXPECT_EQ(file.undone({1}), GetParam().before);
}

TEST_P(WeaveBytes, SurviveAStoredWeave) {
  file.edit(GetParam().after);
  const std::string whole = pack_weave(file.weave, OwnText::stored);
  for (const Weave& read :
       {unpack_weave(whole),
        unpack_weave(pack_weave(file.weave, OwnText::left_out), make_text(GetParam().after))}) {
    file.weave = read;
    EXPECT_EQ(pack_weave(read, OwnText::stored), whole);
    EXPECT_EQ(file.text(View::head), GetParam().before);
    EXPECT_EQ(file.staged({1}), GetParam().after);
    EXPECT_EQ(file.undone({1}), GetParam().before);
  }
}

INSTANTIATE_TEST_SUITE_P(
    Forms, WeaveBytes,
    ::testing::Values(Versions{"Plain", "a\nb\n", "a\nnew\n"},
                      Versions{"Crlf", "a\r\nb\r\n", "a\r\nnew\r\nb\r\n"},
                      Versions{"MixedEnds", "a\r\nb\nc\r\n", "a\r\nnew\nc\r\n"},
                      Versions{"Bom", "\uFEFFa\nb\n", "\uFEFFnew\nb\n"},
                      Versions{"BomRemoved", "\uFEFFa\nb\n", "a\nnew\n"},
                      Versions{"NoFinalNewline", "a\nb", "a\nb\nnew"},
                      Versions{"CrlfAndNoFinalNewline", "a\r\nb", "a\r\nb\r\nnew"},
                      Versions{"FinalNewlineAdded", "a\nb", "a\nb\n"},
                      Versions{"Emptied", "a\n", ""}, Versions{"Filled", "", "new"}),
    [](const auto& form) { return form.param.name; });

TEST(WeavePacking, TextThatIsLeftOutIsNotStoredAndMustBeGivenBack) {
  Woven file("kept\nremoved\n");
  file.edit("kept\nadded\n");
  const std::string packed = pack_weave(file.weave, OwnText::left_out);
  EXPECT_THAT(packed, ::testing::AllOf(HasSubstr("removed"), Not(HasSubstr("kept"))));
  EXPECT_THROW(unpack_weave(packed), Error);
  EXPECT_THROW(unpack_weave(packed, make_text("kept\nadded\nmore\n")), Error);
}

TEST(WeavePacking, TextWithoutAFileIsRefused) {
  Woven file("a\n");
  Step step = file.step_to("b\n");
  step.shape = {};
  EXPECT_THROW(unpack_step(pack_step(step)), Error);
  file.weave.mark_lines().front().set(View::worktree, false);
  EXPECT_THROW(unpack_weave(pack_weave(file.weave, OwnText::stored)), Error);
}

TEST(WeavePacking, ARecordThatIsCutShortIsRefused) {
  Woven file("a\nb\n");
  const std::string step = pack_step(file.step_to("a\nnew\n"));
  add_step(file.weave, unpack_step(step));
  const std::string weave = pack_weave(file.weave, OwnText::stored);
  for (std::size_t size = 0; size < step.size(); ++size) {
    EXPECT_THROW(unpack_step(step.substr(0, size)), Error) << size;
  }
  for (std::size_t size = 0; size < weave.size(); ++size) {
    EXPECT_THROW(unpack_weave(weave.substr(0, size)), Error) << size;
  }
}

}  // namespace
}  // namespace hashline::testing
