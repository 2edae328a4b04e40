#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <map>
#include <random>

#include "hashline/ops/apply.hpp"
#include "hashline/ops/commit.hpp"
#include "hashline/ops/export.hpp"
#include "hashline/ops/read.hpp"
#include "hashline/ops/replay.hpp"
#include "hashline/ops/undo.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "model/identity.hpp"
#include "support/sandbox.hpp"

// Random runs by several agents and a user, against a model that knows each line's identity. The
// text is as repetitive as code gets: twin functions, and runs of closers and blank lines.

namespace hashline::testing {
namespace {

using Tally = std::map<std::string, std::size_t>;

struct Row {
  std::size_t id = 0;
  std::size_t number = 0;
  std::string anchor;
};

/// What one answer showed: a run of rows of one version.
struct Sight {
  std::string header;
  std::size_t moment = 0;
  std::vector<Row> rows;
};

struct Agent {
  std::unique_ptr<Workspace> workspace;
  /// The most recent ones.
  std::vector<Sight> sights;
  std::size_t since_whole_read = 0;
  /// By anchor, the line that it was last shown on.
  std::map<std::string, std::size_t> last_shown;
};

class World {
 public:
  World(unsigned seed, Tally& tally) : random_(seed), tally_(tally) {
    Page page;
    for (int function = 0; function < 5; ++function) {
      for (const char* text : {function < 2 ? "twin() {" : "", "  step();", "", "}", "}", ""}) {
        page.push_back({++ids_, text});
      }
      page.push_back({++ids_, formatted("name {}", function)});
    }
    record(page, true);
    repo_.write("a.txt", bytes_of(page));
    user_commits();
    const Repository repository = Repository::discover(repo_.directory());
    for (const char* name : {"first", "second", "server"}) {
      const Caller caller = agents_.size() == 2 ? Caller::server : Caller::command;
      agents_.push_back({std::make_unique<Workspace>(repository, Settings{.agent = name}, caller)});
    }
  }

  void step() {
    Agent& agent = agents_[below(agents_.size())];
    const std::size_t choice = below(1000);
    if (choice < 330 || agent.sights.empty()) {
      read(agent);
    } else if (choice < 900) {
      edit(agent);
    } else if (choice < 976) {
      user_edits();
    } else if (choice < 996) {
      undo(agent);
    } else {
      commit_and_replay(agent);
    }
    ASSERT_EQ(repo_.read("a.txt"), bytes_of(now()));
  }

 private:
  struct Moment {
    Page page;
    bool by_user = false;
  };
  struct Done {
    std::string id;
    Deed deed;
    std::size_t moment = 0;
  };

  std::size_t below(std::size_t bound) { return random_() % bound; }
  const Page& now() const { return history_.back().page; }
  void record(Page page, bool by_user) { history_.push_back({std::move(page), by_user}); }

  Page any_content(const char* author) {
    Page content(below(now().size() < 30 ? 5 : now().size() < 50 ? 4 : 2));
    for (Line& line : content) {
      line.id = ++ids_;
      line.text = std::vector<std::string>{
          "}", "", "  step();", "twin() {",
          formatted("{} {}", author, ids_)}[std::min<std::size_t>(below(6), 4)];
    }
    return content;
  }

  void see(Agent& agent, const Excerpt& excerpt) {
    for (const LineSpan& span : excerpt.rows.spans()) {
      Sight sight{header_line("a.txt", Tag(excerpt.version->id())), history_.size() - 1};
      for (std::size_t line = span.begin; line < span.end; ++line) {
        sight.rows.push_back(
            {now().at(line).id, line + 1, excerpt.version->anchors()[line].shown()});
        agent.last_shown[sight.rows.back().anchor] = now()[line].id;
      }
      agent.sights.push_back(std::move(sight));
      ++agent.since_whole_read;
    }
  }

  void read(Agent& agent) {
    ReadOptions options;
    // A part never has line 1, so that parts do not add up to a whole read behind the model's back.
    if (below(3) == 0 && now().size() > 1) {
      const std::size_t first = 1 + below(now().size() - 1);
      options.lines = {first, first + 1 + below(6)};
    } else {
      agent.since_whole_read = 0;
    }
    see(agent, read_files(*agent.workspace, {"a.txt"}, options).files.at(0).excerpt);
    ++tally_["reads"];
  }

  /// Whether the history since `first` is one that the bytes cannot tell from another. Recorded
  /// edits are never in doubt, unless they lead back to the same bytes.
  bool beyond_telling(std::size_t first) const {
    for (std::size_t early = first; early < history_.size(); ++early) {
      bool by_user = false;
      for (std::size_t late = early + 1; late < history_.size(); ++late) {
        by_user = by_user || history_[late].by_user;
        const Page& before = history_[early].page;
        const Page& after = history_[late].page;
        if ((by_user || bytes_of(before) == bytes_of(after)) &&
            !bytes_tell_the_truth(before, after)) {
          return true;
        }
      }
    }
    return false;
  }

  /// The one of `allowed` that has these bytes. Anything else ends the run.
  Page expect_one_of(const std::vector<Page>& allowed, const std::string& bytes, std::size_t since,
                     const std::string& what) {
    for (const Page& page : allowed) {
      if (bytes_of(page) == bytes) return page;
    }
    if (!beyond_telling(since)) {
      std::string story;
      for (const Moment& moment : std::span(history_).subspan(since)) {
        story += (moment.by_user ? "user:  " : "agent: ") + shown(moment.page) + '\n';
      }
      ADD_FAILURE() << what << '\n'
                    << story << "index: " << shown(index_) << "\nfound: " << one_line(bytes) << '\n'
                    << repo_.succeed({"log", "-p", "-n30"});
    }
    throw Untraceable{};
  }

  void edit(Agent& agent) {
    enum Form { own_tag, fresh_tag, no_tag };
    const auto form = static_cast<Form>(agent.since_whole_read == 0 ? 0 : below(3));
    const std::size_t choices =
        std::min<std::size_t>(form == own_tag ? agent.sights.size() : agent.since_whole_read, 4);
    const Sight sight = agent.sights[agent.sights.size() - 1 - below(1 + below(choices))];
    const std::size_t first = below(sight.rows.size());
    const Row begin = sight.rows[first];
    const bool inserts = below(4) == 0;
    const Row end = sight.rows[inserts ? first : std::min(first + below(3), sight.rows.size() - 1)];
    const bool by_number = form != fresh_tag && below(2) == 0;
    const auto name = [&](const Row& row) {
      return by_number ? Json(row.number) : Json(row.anchor);
    };
    const auto meant = [&](const Row& row) {
      return by_number || form == own_tag ? row.id : agent.last_shown[row.anchor];
    };

    const Page content = any_content("agent");
    Words texts;
    for (const Line& line : content) texts.push_back(line.text);
    const std::string path = form == own_tag     ? sight.header
                             : form == fresh_tag ? agent.sights.back().header
                                                 : "a.txt";
    const Json request = inserts ? at(path, {{"append", name(begin)}}, texts)
                                 : replace(path, name(begin), name(end), texts);
    const std::size_t delivery = below(60);
    const ApplyOptions options{
        .stage = delivery == 0, .commit = delivery == 1, .three_way = below(2) == 0};

    EditResult result;
    try {
      result = apply_requests(*agent.workspace, decode_requests(request.dump()), options);
    } catch (const Error& error) {
      ASSERT_TRUE(error.is_refusal()) << error.what();
      const bool just_shown = form == own_tag && sight.moment == history_.size() - 1;
      ASSERT_TRUE(!just_shown || error.code() == Code::conflict) << error.what();
      if (const auto* refusal = dynamic_cast<const Refusal*>(&error)) {
        see(agent, *refusal->problems.front().excerpt);
      }
      ++tally_["edits refused"];
      return;
    }
    const std::optional<std::size_t> from = place_of(now(), meant(begin));
    const std::optional<std::size_t> to = place_of(now(), meant(end));
    std::vector<Page> allowed;
    Deed deed;
    if (from && to && from <= to) {
      deed = Deed::of(now(), inserts ? *from + 1 : *from, *to + 1, content);
      if (spares_unseen_lines(*from, *to, sight)) allowed.push_back(deed.result());
    }
    record(expect_one_of(allowed, repo_.read("a.txt"), sight.moment, request.dump()), false);
    for (const Line& line : content) authors_[line.id] = &agent;
    if (result.edit) done_.push_back({result.edit->hex(), deed, history_.size() - 1});
    if (result.edit && (options.stage || options.commit)) check_delivery(deed, options);
    see(agent, result.files.front().excerpt);
    ++tally_[result.files.front().carried ? "edits carried" : "edits made"];
  }

  /// No line goes that the user wrote after the agent looked.
  bool spares_unseen_lines(std::size_t from, std::size_t to, const Sight& sight) const {
    for (std::size_t line = from + 1; line < to; ++line) {
      const std::size_t id = now()[line].id;
      const auto shown_since = [&](const Agent& agent) {
        return std::ranges::any_of(agent.last_shown,
                                   [&](const auto& shown) { return shown.second == id; });
      };
      if (!place_of(history_[sight.moment].page, id) && !authors_.contains(id) &&
          std::ranges::none_of(agents_, shown_since)) {
        return false;
      }
    }
    return true;
  }

  void check_delivery(const Deed& deed, const ApplyOptions& options) {
    // An edit that leads back to the very bytes of the index or HEAD has nothing to add to them.
    const auto outcomes_on = [&](const Page& page) {
      return bytes_of(page) == bytes_of(now()) ? std::vector<Page>(1, now())
                                               : deed.outcomes_on(page);
    };
    index_ = expect_one_of(outcomes_on(index_), repo_.blob(":a.txt"), committed_at_, "staging");
    if (options.commit) {
      head_ =
          expect_one_of(outcomes_on(head_), repo_.blob("HEAD:a.txt"), committed_at_, "committing");
    }
    went_ahead_ = true;
    ++tally_[options.commit ? "edits committed" : "edits staged"];
  }

  void user_edits() {
    const std::size_t begin = below(now().size() + 1);
    record(Deed::of(now(), begin, std::min(begin + below(3), now().size()), any_content("user"))
               .result(),
           true);
    repo_.write("a.txt", bytes_of(now()));
    ++tally_["outside changes"];
  }

  void user_commits() {
    repo_.commit_all();
    head_ = index_ = now();
    committed_at_ = history_.size() - 1;
    went_ahead_ = false;
  }

  void undo(Agent& agent) {
    if (done_.empty()) return;
    const Done done = done_[done_.size() - 1 - below(std::min<std::size_t>(done_.size(), 6))];
    try {
      const EditResult result = undo_edit(*agent.workspace, {done.id});
      // An edit that the user has reworked in the working tree is only unstaged.
      if (repo_.read("a.txt") != bytes_of(now()) || result.delivery.staged.empty()) {
        // Lines that come back beside newer twins may stand on either side; the answer says which.
        std::vector<Page> allowed = done.deed.reversed().outcomes_on(now());
        const std::size_t answered = result.files.front().hunks.front().after.begin;
        std::stable_partition(allowed.begin(), allowed.end(), [&](const Page& page) {
          return !done.deed.removed.empty() &&
                 place_of(page, done.deed.removed.front().id) == answered;
        });
        record(expect_one_of(allowed, repo_.read("a.txt"), done.moment, "undo"), false);
        see(agent, result.files.front().excerpt);
      }
      if (!result.delivery.staged.empty()) {
        index_ = expect_one_of(done.deed.reversed().outcomes_on(index_), repo_.blob(":a.txt"),
                               committed_at_, "unstaging");
      }
      ++tally_["undos made"];
    } catch (const Error& error) {
      ASSERT_EQ(error.code(), Code::conflict) << error.what();
      ++tally_["undos refused"];
    }
  }

  void commit_and_replay(Agent& agent) {
    const bool user_was_idle =
        std::none_of(history_.begin() + static_cast<std::ptrdiff_t>(committed_at_) + 1,
                     history_.end(), [](const Moment& moment) { return moment.by_user; });
    try {
      const std::string exported = format_export(export_edits(*agent.workspace, {}));
      ASSERT_FALSE(commit_edits(*agent.workspace, {}, Grouping::together, "Work").failure);
      const std::string committed = repo_.blob("HEAD:a.txt");
      for (const std::string_view line : split(committed, '\n')) {
        // An undo may bring back a line of the user's that an edit had removed.
        const auto removed_by_edit = [&](const Done& done) {
          return std::ranges::count(done.deed.removed, line, &Line::text) > 0;
        };
        if (!line.starts_with("user") || std::ranges::count(head_, line, &Line::text) > 0) continue;
        ASSERT_TRUE(std::ranges::any_of(done_, removed_by_edit)) << line;
      }
      if (user_was_idle) expect_one_of({now()}, committed, 0, "committing all");
      ASSERT_TRUE(replay_range(agent.workspace->repository(), {"HEAD"}, Strictness::strict,
                               [](std::size_t) {})
                      .ok());
      repo_.write("a.txt", bytes_of(head_));
      ASSERT_TRUE(
          replay_file(*agent.workspace, exported, {.expect = "HEAD"}, [](std::size_t) {}).ok())
          << exported;
      repo_.write("a.txt", bytes_of(now()));
      ++tally_["commits replayed"];
    } catch (const Error& error) {
      // Once an edit has gone ahead of older ones, a diff has to find it, and may be in doubt.
      const bool may_conflict = !user_was_idle || went_ahead_;
      ASSERT_TRUE(error.code() == Code::not_found ||
                  (error.code() == Code::conflict && may_conflict))
          << error.what() << '\n'
          << repo_.succeed({"log", "-p", "-n30"});
      ++tally_[user_was_idle && error.code() == Code::conflict ? "commits refused in doubt"
                                                               : "commits refused"];
    }
    user_commits();
  }

 public:
  /// The tool has taken one of two histories with the same bytes for the other.
  struct Untraceable {};

 private:
  std::mt19937 random_;
  Tally& tally_;
  Sandbox repo_;
  std::size_t ids_ = 0;
  std::vector<Moment> history_;
  Page index_;
  Page head_;
  std::size_t committed_at_ = 0;
  bool went_ahead_ = false;
  std::vector<Agent> agents_;
  std::map<std::size_t, const Agent*> authors_;
  std::vector<Done> done_;
};

std::size_t setting(const char* name, std::size_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : parse_number(text).value();
}

void run_world(unsigned seed, Tally& tally) {
  constexpr std::size_t kRunLength = 250;
  SCOPED_TRACE(formatted("seed {}", seed));
  World world(seed, tally);
  try {
    for (std::size_t step = 0; step < kRunLength && !::testing::Test::HasFailure();
         ++step, ++tally["operations"]) {
      world.step();
    }
  } catch (const World::Untraceable&) {
    ++tally["histories beyond telling"];
  }
}

TEST(Model, HoldsInRunsThatAreKnownToBeHard) {
  Tally tally;
  for (const unsigned seed : {15378U, 19127U}) run_world(seed, tally);
  EXPECT_GT(tally["edits carried"], 0U);
}

TEST(Model, NoEditLandsOnAWrongLineAndNoByteIsLost) {
  const std::size_t operations = setting("HASHLINE_MODEL_OPERATIONS", 5000);
  Tally tally;
  for (auto seed = static_cast<unsigned>(setting("HASHLINE_MODEL_SEED", 1));
       tally["operations"] < operations; ++seed) {
    run_world(seed, tally);
    if (HasFailure()) return;
  }
  for (const auto& [what, count] : tally) std::cout << what << ": " << count << '\n';
  EXPECT_GT(tally["edits carried"], operations / 20);
  EXPECT_LE(tally["commits refused in doubt"], tally["commits replayed"] / 50);
  EXPECT_GT(tally["undos made"], operations / 500);
  EXPECT_LT(tally["histories beyond telling"], operations / 500);
}

}  // namespace

}  // namespace hashline::testing
