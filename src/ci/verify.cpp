#include "hashline/ci/verify.hpp"

#include <algorithm>
#include <unordered_set>

#include "hashline/commit/describe.hpp"
#include "hashline/diff/diff.hpp"
#include "hashline/edit/plan.hpp"
#include "hashline/patch/echo_guard.hpp"
#include "hashline/syntax/check.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {
namespace {

std::optional<Error> failure_to_apply(LockedWorktree& locked, std::string_view patch,
                                      DocumentSource source, const std::string& base,
                                      SyntaxPolicy syntax) {
  try {
    plan_requests(locked, decode_requests(patch),
                  {.source = std::move(source),
                   .place = Place::index,
                   .base = base,
                   .author = Author::file,
                   .syntax = syntax});
    return std::nullopt;
  } catch (const Refusal& refusal) {
    return Error(refusal.code(),
                 formatted("{}: {}", quote_path(refusal.problems.front().path), refusal.what()));
  } catch (const Error& error) {
    if (!error.is_refusal()) throw;
    return error;
  }
}

class Verifier {
 public:
  Verifier(LockedWorktree& locked, Strictness strictness, SyntaxPolicy syntax)
      : locked_(locked),
        git_(locked.git()),
        strict_(strictness == Strictness::strict),
        syntax_(syntax) {}

  Verification run() && {
    const EntryChanges& staged = git_.staged();
    const Description description = describe_changes(locked_, staged);
    PathSet exact;
    for (const Trailer& trailer : description.trailers) {
      if (!trailer.has_other_changes) {
        exact.insert({trailer.path, trailer.from.value_or(trailer.path)});
      }
      if (syntax_ != SyntaxPolicy::off && !trailer.after.empty()) {
        check_syntax(trailer, description);
      }
    }
    for (const auto& [path, change] : staged) {
      result_.checked.push_back(path.text);
      const TextPtr after = text_of(change.after);
      if (after) check_echoes(path, change, after->lines());
      if (after && path.text.ends_with(".hashline.json")) check_patch(path, after->bytes());
      const bool mode_changed =
          change.before && change.after && change.before->mode != change.after->mode;
      if (strict_ && (!exact.contains(path) || mode_changed)) {
        complain_of_hand_changes(path, change, description);
      }
    }
    return std::move(result_);
  }

 private:
  /// Null for anything but a text file within the limits.
  TextPtr text_of(const std::optional<Entry>& entry) {
    try {
      TextPtr blob = entry && entry->is_file() ? git_.blob(entry->id) : nullptr;
      return blob && !has_nul(blob->bytes()) ? blob : nullptr;
    } catch (const Error& error) {
      if (error.code() != Code::too_large) throw;
      return nullptr;
    }
  }

  void check_echoes(const RepoPath& path, const EntryChange& change, const Lines& lines) {
    std::vector<std::size_t> suspects;
    for (std::size_t line = 0; line < lines.size(); ++line) {
      if (looks_like_row(lines.text(line))) suspects.push_back(line);
    }
    if (suspects.empty()) return;

    const TextPtr before = text_of(change.before);
    const Version committed(before ? before : make_text(""), locked_.repository().format());
    std::unordered_set<std::string_view> had;
    for (std::size_t line = 0; line < committed.lines().size(); ++line) {
      had.insert(committed.lines().text(line));
    }
    std::erase_if(suspects, [&](std::size_t line) { return had.contains(lines.text(line)); });

    // The rows may be those of the committed version, or of one that an agent has read.
    std::vector<TextPtr> texts{committed.text()};
    for (const ObjectId& id : locked_.workspace().snapshots().versions_of(path)) {
      texts.push_back(locked_.workspace().snapshots().find(path, id));
    }
    const SeenLines nothing;
    for (const TextPtr& text : texts) {
      const Version version(text ? text : make_text(""), locked_.repository().format());
      const EchoDetector detector(version, nothing, path.text);
      for (const std::size_t line : suspects) {
        const std::optional<std::string> echo = detector.echoed_in(lines.text(line));
        if (!echo) continue;
        result_.complaints.push_back(
            {true, std::string(code_name(Code::echoed_anchor)), path.text, line,
             formatted("an added line starts with {}, from this file's own rows", in_quotes(*echo)),
             formatted("+{}\n", lines.text(line))});
        return;
      }
    }
  }

  void check_patch(const RepoPath& path, std::string_view patch) {
    const std::string& root = locked_.repository().root();
    const std::optional<Error> failure =
        failure_to_apply(locked_, patch, git_.index_documents(), root, syntax_);
    if (!failure || !failure_to_apply(locked_, patch, git_.head_documents(), root, syntax_)) return;
    result_.complaints.push_back(
        {true, std::string(code_name(failure->code())), path.text, std::nullopt,
         formatted("the patch applies neither to the index nor to HEAD: {}", failure->what())});
  }

  static std::optional<SyntaxError> error_between(const RepoPath& path, const FileState& before,
                                                  const FileState& after,
                                                  const std::vector<Hunk>* hunks) {
    return added_error({path.text, before.lines(), after.lines(),
                        hunks != nullptr ? splices_between(before.lines(), after.lines(), *hunks)
                                         : splices_by_diff(before.lines(), after.lines())});
  }

  void check_syntax(const Trailer& trailer, const Description& description) {
    const RepoPath& path = trailer.path;
    if (!has_syntax_check(path.text)) return;
    const auto recorded = std::ranges::find(description.recorded, path, &Transition::to);
    std::optional<SyntaxError> error;
    if (recorded != description.recorded.end()) {
      error = error_between(path, recorded->before, recorded->after, &recorded->hunks);
      if (!error) return;
    }
    // The fault must be the recorded edits' own, and still be there.
    const bool may_fail = !error || error->proven;
    const FileState staged = git_.index_tree()(path);
    if (trailer.has_other_changes) {
      error = error_between(path, git_.head_tree()(trailer.from.value_or(path)), staged, nullptr);
    }
    if (!error) return;
    error->proven = error->proven && may_fail;
    const Lines& lines = staged.lines();
    result_.complaints.push_back(
        {error->proven && (strict_ || syntax_ == SyntaxPolicy::refuse),
         std::string(code_name(Code::syntax)), path.text, error->line,
         error->describe("a recorded edit added"),
         error->line < lines.size() ? formatted(" {}\n", lines.text(error->line)) : ""});
  }

  void complain_of_hand_changes(const RepoPath& path, const EntryChange& change,
                                const Description& description) {
    const auto recorded = std::ranges::find(description.recorded, path, &Transition::to);
    const TextPtr expected =
        recorded != description.recorded.end() ? recorded->after.text : text_of(change.before);
    const TextPtr staged = text_of(change.after);
    Complaint complaint{true, "unrecorded", path.text, std::nullopt,
                        "has staged changes that no recorded edit made"};
    const Lines none("");
    const Lines& old_lines = expected ? expected->lines() : none;
    const Lines& new_lines = staged ? staged->lines() : none;
    if (const std::vector<Hunk> hunks = diff_lines(old_lines, new_lines); !hunks.empty()) {
      complaint.line = hunks.front().after.begin;
    }
    complaint.detail = unified_hunks(old_lines.bytes(), new_lines.bytes());
    result_.complaints.push_back(std::move(complaint));
  }

  LockedWorktree& locked_;
  GitState& git_;
  bool strict_;
  SyntaxPolicy syntax_;
  Verification result_;
};

}  // namespace

bool Verification::ok() const {
  return std::ranges::none_of(complaints, &Complaint::fails);
}

Verification verify_staged(Workspace& workspace, Strictness strictness, SyntaxPolicy syntax) {
  LockedWorktree locked(workspace);
  locked.git().glance_at_staged();
  return Verifier(locked, strictness, syntax).run();
}

Verification verify_patches(Workspace& workspace, const std::vector<PatchFile>& patches,
                            SyntaxPolicy syntax) {
  LockedWorktree locked(workspace);
  Verification result;
  for (const PatchFile& patch : patches) {
    result.checked.push_back(patch.name);
    if (const auto failure = failure_to_apply(locked, patch.content, locked.git().index_documents(),
                                              locked.repository().start(), syntax)) {
      result.complaints.push_back(
          {true, std::string(code_name(failure->code())), patch.name, std::nullopt,
           formatted("the patch does not apply to the index: {}", failure->what())});
    }
  }
  return result;
}

}  // namespace hashline
