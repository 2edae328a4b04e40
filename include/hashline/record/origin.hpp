#pragma once

#include <string>

namespace hashline {

/// Who made an edit, as far as that is known. What is not known is empty.
struct Origin {
  std::string agent;
  std::string session;
  std::string turn;
  std::string model;
  /// `hashline`, the name of the client's tool, or `shell`.
  std::string via;
  /// The first line of the prompt that began the turn. It never goes into a commit unseen.
  std::string prompt;

  bool operator==(const Origin&) const = default;
};

}  // namespace hashline
