#pragma once

#include "hashline/commit/committer.hpp"
#include "new_edit.hpp"

namespace hashline {

/// Carries a new edit to the index and to HEAD, as far as its landing asks.
class Courier {
 public:
  /// All arguments must outlive it. What it stages, and leaves out, is noted in `delivery`.
  Courier(Turn& turn, const Landing& landing, NewEdit& edit, Delivery& delivery)
      : turn_(turn), landing_(landing), edit_(edit), delivery_(delivery) {}

  /// Stores the blobs, but changes neither the index nor HEAD. Throws `conflict` or `busy`.
  void plan(std::optional<Committer>& committer);
  /// For the transaction that writes the edit.
  std::optional<IndexSwap> index_swap() const;

 private:
  void check_paths();
  std::vector<Transition> as_made();
  std::vector<Transition> carried_to(const Tree& source, Tree target, std::string_view target_name);

  Turn& turn_;
  const Landing& landing_;
  NewEdit& edit_;
  Delivery& delivery_;
  PathSet ignored_;
  std::optional<StagedIndex> staged_;
};

}  // namespace hashline
