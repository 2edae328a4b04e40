#pragma once

#include <optional>

#include "hashline/ops/plan.hpp"
#include "hashline/ops/recall.hpp"

namespace hashline {

/// Plans the request for one file.
class FilePlanner {
 public:
  FilePlanner(Turn& turn, const PlanOptions& options, Request request, ConfinedPath file);

  /// Throws `Error`, after which the two members below say more.
  PlannedFile plan();

  /// The file as it is, with the rows that bear on the failure; nothing when there is no file.
  std::optional<Excerpt> excerpt_for(const Error& failure) const;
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
  Locator locator_for(const Version& version, Binding binding);
  std::vector<ResolvedEdit> resolve_stale(FileSyntax& syntax);
  std::vector<ResolvedEdit> carry_from(const ObjectId& base_id, Binding binding,
                                       FileSyntax& syntax);
  TextPtr base_text(const ObjectId& id);
  void keep_recorded_result(const Version& base, std::span<const Splice> splices);
  void offer_retry(std::span<const ResolvedEdit> resolved);

  void plan_content();
  void plan_edits(std::span<const ResolvedEdit> resolved);
  void make_successor(Encoding encoding);
  void check_guards(std::span<const ResolvedEdit> resolved);
  void plan_move();
  void check_result(const Version& result);

  Turn& turn_;
  const PlanOptions& options_;
  Request request_;
  ConfinedPath file_;
  Shown no_past_;
  Shown& shown_;
  Recall recall_;
  std::optional<Document> document_;
  PlannedFile planned_;
  std::optional<Request> retry_;
  /// Rows that a refusal should show, where more is known than the error says.
  LineSet telling_rows_;
};

}  // namespace hashline
