#include "hashline/install/install.hpp"

#include <algorithm>

namespace hashline {

bool Setup::ok() const {
  return std::ranges::find(steps, SetupStep::Outcome::manual, &SetupStep::outcome) == steps.end();
}

void note_if_off_path(Setup& setup) {
  if (Process({.arguments = {"git", "hashline", "--version"}}).finish().status != 0) {
    setup.notes.emplace_back("git-hashline is not on PATH, where hooks and agents look for it");
  }
}

}  // namespace hashline
