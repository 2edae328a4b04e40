#pragma once

#include <optional>

#include "hashline/edit/plan.hpp"
#include "hashline/history/file_history.hpp"
#include "hashline/patch/unseen_guard.hpp"

namespace hashline {

/// Plans the request for one file.
class FilePlanner {
 public:
  FilePlanner(LockedWorktree& locked, const PlanOptions& options, Request request,
              ConfinedPath file);

  /// Throws `Error`, after which the members below say more.
  PlannedFile plan();

  /// The file as it is, with the rows that bear on the failure; nothing when there is no file.
  std::optional<Excerpt> excerpt_for(const Error& failure) const;
  /// The lines that the agent has to see before the request can succeed.
  const LineSet& unseen_lines(const Error& failure) const;
  /// The request as it would succeed, where that is provable.
  const std::optional<Request>& retry() const { return retry_; }

 private:
  const Version& current() const { return *document_->version; }
  RowFormat format() const;
  Guarding guarding() const;
  static std::uint64_t digest_of(const ObjectId& base, std::span<const Splice> splices);

  void start_new_file();
  bool means_current_version();
  bool is_other_form(const Tag& tag);
  bool knows_what_was_shown() const { return shown_.accounts_for(request_.tag); }
  /// A tag from elsewhere does not undo what the agent was shown before.
  bool guards_unseen_lines() const { return knows_what_was_shown() || shown_.was_read(); }
  std::vector<ResolvedEdit> resolve_on(const Version& version, Binding binding, FileSyntax& syntax);
  SeenInVersion seen_in_current();
  void refuse_unseen(std::span<const ResolvedEdit> resolved);
  std::vector<ResolvedEdit> resolve_stale(FileSyntax& syntax);
  std::vector<ResolvedEdit> carry_from(const ObjectId& base_id, Binding binding,
                                       FileSyntax& syntax);
  TextPtr base_text(const ObjectId& id);
  void keep_recorded_result(const Version& base, std::span<const Splice> splices);
  void guess_lines(Anchor anchor, const Error& failure, std::vector<std::size_t>& guesses) const;
  void offer_retry(std::span<const ResolvedEdit> resolved);

  void plan_content();
  void plan_edits(std::span<const ResolvedEdit> resolved);
  void make_successor(Encoding encoding);
  void check_guards(std::span<const ResolvedEdit> resolved);
  bool guards_typing() const;
  void check_new_path(std::string_view given, const ConfinedPath& file) const;
  void check_line_ends() const;
  void plan_move();
  void check_result(const Version& result);

  LockedWorktree& locked_;
  const PlanOptions& options_;
  Request request_;
  ConfinedPath file_;
  SeenLines no_past_;
  SeenLines& shown_;
  FileHistory history_;
  std::optional<Document> document_;
  PlannedFile planned_;
  std::optional<Request> retry_;
  /// Rows that a refusal should show, where more is known than the error says.
  LineSet telling_rows_;
  /// For a stale request: what has changed in its lines.
  LineSet unseen_;
};

}  // namespace hashline
