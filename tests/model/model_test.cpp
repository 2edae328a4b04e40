#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <map>
#include <random>

#include "hashline/ci/export.hpp"
#include "hashline/ci/replay.hpp"
#include "hashline/commit/commit.hpp"
#include "hashline/edit/apply.hpp"
#include "hashline/read/grep.hpp"
#include "hashline/read/read.hpp"
#include "hashline/review/undo.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "model/agent.hpp"
#include "support/sandbox.hpp"

// Random runs by several agents and a user, against a model that knows each line's identity. The
// text is as repetitive as code gets: twin sections, and runs of closers and blank lines. It is
// Markdown, since that has blocks whatever is done to it.

namespace hashline::testing {
namespace {

using Tally = std::map<std::string, std::size_t>;

/// Runs that are known to be hard are of ranges and insertions alone.
enum class Operations { on_lines, all };

class World {
 public:
  World(unsigned seed, Operations operations, Tally& tally)
      : random_(seed), operations_(operations), tally_(tally) {
    Page page;
    for (int function = 0; function < 5; ++function) {
      for (const char* text : {function < 2 ? "# twin" : "", "  step();", "", "}", "}", ""}) {
        page.push_back({++ids_, text});
      }
      page.push_back({++ids_, formatted("# name {}", function)});
    }
    record(page, true);
    repo_.write("a.md", bytes_of(page));
    user_commits();
    const Repository repository = Repository::discover(repo_.directory());
    for (const char* name : {"first", "second", "server"}) {
      const Caller caller = agents_.size() == 2 ? Caller::server : Caller::command;
      agents_.push_back({std::make_unique<Workspace>(
          repository, Settings{.origin = Origin{.agent = name}}, caller)});
    }
  }

  void step() {
    Agent& agent = agents_[below(agents_.size())];
    const std::size_t choice = below(1000);
    const std::size_t kind = operations_ == Operations::all ? below(20) : 19;
    if (choice < 330 || agent.sights.empty()) {
      kind < 4 ? grep(agent) : kind < 6 ? outline(agent) : read(agent);
    } else if (choice < 900 && kind < 4) {
      edit_block(agent);
    } else if (choice < 900 && kind < 6) {
      kind == 4 ? write(agent) : remove(agent);
    } else if (choice < 900) {
      edit(agent);
    } else if (choice < 976) {
      user_edits();
    } else if (choice < 996) {
      undo(agent);
    } else {
      commit_and_replay(agent);
    }
    ASSERT_EQ(repo_.read("a.md"), bytes_of(now()));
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
          "}", "", "  step();", "# twin",
          formatted("{} {}", author, ids_)}[std::min<std::size_t>(below(6), 4)];
    }
    return content;
  }

  void see(Agent& agent, const Excerpt& excerpt) { agent.see(excerpt, now(), history_.size() - 1); }

  void grep(Agent& agent) {
    GrepOptions options;
    SearchQuery query;
    query.patterns = {Words{"twin", "name", "step", "user", "agent"}[below(5)]};
    options.after = below(2);
    options.most_per_file = 1 + below(3);
    Grep(options, SIZE_MAX, [&](const FileMatches& found) {
      see(agent, found.excerpt);
    }).search(*agent.workspace, query);
    ++tally_["searches"];
  }

  void outline(Agent& agent) {
    see(agent, read_files(*agent.workspace, {"a.md"}, {.outline = true}).files.at(0).excerpt);
    ++tally_["outlines"];
  }

  /// Nothing for a refusal, whose rows the agent sees.
  std::optional<EditResult> send(Agent& agent, const std::vector<Request>& requests,
                                 const ApplyOptions& options, const std::string& kind) {
    try {
      return apply_requests(*agent.workspace, requests, options);
    } catch (const Error& error) {
      EXPECT_TRUE(error.is_refusal()) << error.what();
      last_refusal_ = error.code();
      if (const auto* refusal = dynamic_cast<const Refusal*>(&error)) {
        const Problem& problem = refusal->problems.front();
        see(agent, *problem.excerpt);
        if (!problem.unseen.empty()) ++tally_[kind + " refused for unseen lines"];
      }
      ++tally_[kind + " refused"];
      return std::nullopt;
    }
  }

  enum class Needs { no_change_by_others, reading };

  /// The promise: no line goes that someone else wrote after the agent first saw the file, unless
  /// the agent was shown it since. Only a line with twins can be taken for another.
  void expect_seen(const Agent& agent, const Page& removed,
                   Needs needs = Needs::no_change_by_others) {
    for (const Line& line : removed) {
      if (agent.known.contains(line.id)) continue;
      if (needs == Needs::no_change_by_others &&
          place_of(history_[*agent.first_moment].page, line.id)) {
        continue;
      }
      const bool has_twins = line.text.find_first_of("0123456789") == std::string::npos;
      if (!has_twins || !beyond_telling(*agent.first_moment)) {
        ADD_FAILURE() << "an unseen line was removed: " << shown({line}) << " from "
                      << shown(now());
      }
      throw Untraceable{};
    }
  }

  void note_done(Agent& agent, const Deed& deed, const EditResult& result) {
    for (const Line& line : deed.inserted) agent.known.insert(line.id);
    if (result.edit) done_.push_back({result.edit->hex(), deed, history_.size() - 1});
  }

  void edit_block(Agent& agent) {
    const Sight sight =
        agent.recent_sight(below(std::min<std::size_t>(agent.since_whole_read + 1, 4)));
    const Row row = sight.rows[below(sight.rows.size())];
    const bool fresh_tag = agent.since_whole_read > 0 && below(2) == 0;
    const Page content = any_content("agent");
    const Json request = at(fresh_tag ? agent.last_header : sight.header, {{"block", row.anchor}},
                            texts_of(content));
    const std::size_t meant = fresh_tag ? agent.last_shown[row.anchor] : row.id;
    const auto result =
        send(agent, decode_requests(request.dump()), {.three_way = below(2) == 0}, "blocks");
    if (!result) return;

    // How far a block reaches is the parser's matter. Where it starts, and what goes, is checked.
    const LineSpan block = result->files.front().hunks.front().before;
    const Deed deed = Deed::of(now(), block.begin, block.end, content);
    std::vector<Page> allowed;
    if (place_of(now(), meant) == block.begin) allowed.push_back(deed.result());
    Page after = expect_one_of(allowed, repo_.read("a.md"), sight.moment, request.dump());
    expect_seen(agent, deed.removed);
    record(std::move(after), false);
    note_done(agent, deed, *result);
    see(agent, result->files.front().excerpt);
    ++tally_["blocks replaced"];
  }

  /// The agent writes back the lines that it knows, with some new ones.
  void write(Agent& agent) {
    Page known = history_[agent.sights.back().moment].page;
    std::erase_if(known, [&](const Line& line) { return !agent.known.contains(line.id); });
    const std::size_t place = below(known.size() + 1);
    const std::string text = bytes_of(Deed::of(known, place, place, any_content("agent")).result());
    const auto result = send(
        agent, {write_request(below(2) == 0 ? agent.last_header : "a.md", text)}, {}, "writes");
    if (!result) return;

    // Which of two twins stayed is the tool's choice, which its answer tells.
    const Lines lines(text);
    Page page = now();
    const std::vector<Hunk>& hunks = result->files.front().hunks;
    for (auto hunk = hunks.rbegin(); hunk != hunks.rend(); ++hunk) {
      Page content;
      for (const std::string_view line : lines.texts(hunk->after)) {
        content.push_back({++ids_, std::string(line)});
        agent.known.insert(ids_);
        retyped_.insert(content.back().text);
      }
      const Deed deed = Deed::of(page, hunk->before.begin, hunk->before.end, content);
      expect_seen(agent, deed.removed, Needs::reading);
      page = deed.result();
    }
    record(std::move(page), false);
    see(agent, result->files.front().excerpt);
    ++tally_["writes made"];
  }

  /// The run goes on with the file brought back.
  void remove(Agent& agent) {
    const Json request{{"path", below(2) == 0 ? agent.last_header : "a.md"}, {"delete", true}};
    if (!send(agent, decode_requests(request.dump()), {}, "deletions")) return;
    EXPECT_FALSE(repo_.exists("a.md"));
    expect_seen(agent, now());
    see(agent, undo_edits(*agent.workspace, {}, {}).files.front().excerpt);
    ++tally_["deletions made"];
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
    see(agent, read_files(*agent.workspace, {"a.md"}, options).files.at(0).excerpt);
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
    const Sight sight = agent.recent_sight(below(1 + below(choices)));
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
    const Words texts = texts_of(content);
    const std::string path = form == own_tag     ? sight.header
                             : form == fresh_tag ? agent.sights.back().header
                                                 : "a.md";
    const Json request = inserts ? at(path, {{"append", name(begin)}}, texts)
                                 : replace(path, name(begin), name(end), texts);
    const std::size_t commit_result = below(60);
    const ApplyOptions options{
        .stage = commit_result == 0, .commit = commit_result == 1, .three_way = below(2) == 0};

    const bool just_shown = form == own_tag && sight.moment == history_.size() - 1;
    const auto sent = send(agent, decode_requests(request.dump()), options, "edits");
    if (!sent) {
      ASSERT_TRUE(!just_shown || last_refusal_ == Code::conflict ||
                  last_refusal_ == Code::near_miss)
          << code_name(last_refusal_) << ' ' << request;
      return;
    }
    const EditResult& result = *sent;
    const std::optional<std::size_t> from = place_of(now(), meant(begin));
    const std::optional<std::size_t> to = place_of(now(), meant(end));
    std::vector<Page> allowed;
    Deed deed;
    if (from && to && from <= to) {
      deed = Deed::of(now(), inserts ? *from + 1 : *from, *to + 1, content);
      allowed.push_back(deed.result());
    }
    Page after = expect_one_of(allowed, repo_.read("a.md"), sight.moment, request.dump());
    expect_seen(agent, deed.removed);
    record(std::move(after), false);
    note_done(agent, deed, result);
    if (result.edit && (options.stage || options.commit)) check_staged(deed, options);
    see(agent, result.files.front().excerpt);
    ++tally_[result.files.front().carried ? "edits carried" : "edits made"];
  }

  void check_staged(const Deed& deed, const ApplyOptions& options) {
    // An edit that leads back to the very bytes of the index or HEAD has nothing to add to them.
    const auto outcomes_on = [&](const Page& page) {
      return bytes_of(page) == bytes_of(now()) ? std::vector<Page>(1, now())
                                               : deed.outcomes_on(page);
    };
    index_ = expect_one_of(outcomes_on(index_), repo_.blob(":a.md"), committed_at_, "staging");
    if (options.commit) {
      head_ =
          expect_one_of(outcomes_on(head_), repo_.blob("HEAD:a.md"), committed_at_, "committing");
    }
    ++tally_[options.commit ? "edits committed" : "edits staged"];
  }

  void user_edits() {
    const std::size_t begin = below(now().size() + 1);
    record(Deed::of(now(), begin, std::min(begin + below(3), now().size()), any_content("user"))
               .result(),
           true);
    repo_.write("a.md", bytes_of(now()));
    ++tally_["outside changes"];
  }

  void user_commits() {
    repo_.commit_all();
    head_ = index_ = now();
    committed_at_ = history_.size() - 1;
  }

  void undo(Agent& agent) {
    if (done_.empty()) return;
    const Done done = done_[done_.size() - 1 - below(std::min<std::size_t>(done_.size(), 6))];
    try {
      const EditResult result = undo_edits(*agent.workspace, {{done.id}}, {});
      // An edit that the user has reworked in the working tree is only unstaged.
      if (repo_.read("a.md") != bytes_of(now()) || result.commit_result.staged.empty()) {
        // Lines that come back beside newer twins may stand on either side; the answer says which.
        std::vector<Page> allowed = done.deed.reversed().outcomes_on(now());
        const std::size_t answered = result.files.front().hunks.front().after.begin;
        std::stable_partition(allowed.begin(), allowed.end(), [&](const Page& page) {
          return !done.deed.removed.empty() &&
                 place_of(page, done.deed.removed.front().id) == answered;
        });
        record(expect_one_of(allowed, repo_.read("a.md"), done.moment, "undo"), false);
        see(agent, result.files.front().excerpt);
      }
      if (!result.commit_result.staged.empty()) {
        index_ = expect_one_of(done.deed.reversed().outcomes_on(index_), repo_.blob(":a.md"),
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
      ASSERT_FALSE(commit_edits(*agent.workspace, {}, {.message = "Work"}).failure);
      const std::string committed = repo_.blob("HEAD:a.md");
      for (const std::string_view line : split(committed, '\n')) {
        // An undo may bring back a line of the user's that an edit had removed.
        const auto removed_by_edit = [&](const Done& done) {
          return std::ranges::count(done.deed.removed, line, &Line::text) > 0;
        };
        if (!line.starts_with("user") || std::ranges::count(head_, line, &Line::text) > 0) continue;
        ASSERT_TRUE(std::ranges::any_of(done_, removed_by_edit) ||
                    retyped_.contains(std::string(line)))
            << line;
      }
      if (user_was_idle) expect_one_of({now()}, committed, 0, "committing all");
      ASSERT_TRUE(replay_range(agent.workspace->repository(), {"HEAD"}, Strictness::strict,
                               [](std::size_t) {})
                      .ok());
      repo_.write("a.md", bytes_of(head_));
      ASSERT_TRUE(
          replay_file(*agent.workspace, exported, {.expect = "HEAD"}, [](std::size_t) {}).ok())
          << exported;
      repo_.write("a.md", bytes_of(now()));
      ++tally_["commits replayed"];
    } catch (const Error& error) {
      ASSERT_TRUE(error.code() == Code::not_found ||
                  (error.code() == Code::conflict && !user_was_idle))
          << error.what() << '\n'
          << repo_.succeed({"log", "-p", "-n30"});
      ++tally_["commits refused"];
    }
    user_commits();
  }

 public:
  /// The tool has taken one of two histories with the same bytes for the other.
  struct Untraceable {};

 private:
  std::mt19937 random_;
  Operations operations_;
  Tally& tally_;
  Sandbox repo_;
  std::size_t ids_ = 0;
  std::vector<Moment> history_;
  Page index_;
  Page head_;
  std::size_t committed_at_ = 0;
  std::vector<Agent> agents_;
  Code last_refusal_ = Code::fatal;
  /// The lines that writes have put in, whoever first had the same.
  std::set<std::string> retyped_;
  std::vector<Done> done_;
};

std::size_t setting(const char* name, std::size_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : parse_number(text).value();
}

void run_world(unsigned seed, Operations operations, Tally& tally) {
  constexpr std::size_t kRunLength = 250;
  SCOPED_TRACE(formatted("seed {}", seed));
  World world(seed, operations, tally);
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
  for (const unsigned seed : {15378U, 19127U}) run_world(seed, Operations::on_lines, tally);
  EXPECT_GT(tally["edits carried"], 0U);
}

TEST(Model, NoEditLandsOnAWrongLineAndNoByteIsLost) {
  const std::size_t operations = setting("HASHLINE_MODEL_OPERATIONS", 5000);
  Tally tally;
  for (auto seed = static_cast<unsigned>(setting("HASHLINE_MODEL_SEED", 1));
       tally["operations"] < operations; ++seed) {
    run_world(seed, Operations::all, tally);
    if (HasFailure()) return;
  }
  for (const auto& [what, count] : tally) std::cout << what << ": " << count << '\n';
  EXPECT_GT(tally["edits carried"], operations / 20);
  for (const char* often : {"undos made", "blocks replaced", "writes made", "deletions made",
                            "blocks refused for unseen lines", "writes refused for unseen lines",
                            "deletions refused for unseen lines"}) {
    EXPECT_GT(tally[often], operations / 500) << often;
  }
  EXPECT_LT(tally["histories beyond telling"], operations / 500);
}

}  // namespace

}  // namespace hashline::testing
