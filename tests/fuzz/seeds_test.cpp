#include <gtest/gtest.h>

#include <filesystem>
#include <map>

#include "hashline/os/files.hpp"
#include "hashline/text/limits.hpp"
#include "targets.hpp"

namespace hashline::fuzz {
namespace {

namespace fs = std::filesystem;

/// The seeds include each input that once failed.
TEST(FuzzSeeds, PassWhenCutAtEveryByte) {
  const std::map<std::string, void (*)(std::string_view)> targets{
      {"requests", requests}, {"rows", rows},         {"trailers", trailers}, {"journal", journal},
      {"exports", exports},   {"messages", messages}, {"calls", calls},       {"proofs", proofs}};
  for (const fs::path& folder : fs::directory_iterator(HASHLINE_SOURCE_DIR "/tests/fuzz/seeds")) {
    for (const fs::path& seed : fs::directory_iterator(folder)) {
      const std::string bytes = read_file(seed, kMiB);
      for (std::size_t size = 0; size <= bytes.size(); ++size) {
        ASSERT_NO_THROW(targets.at(folder.filename())(bytes.substr(0, size)))
            << seed << ' ' << size;
      }
    }
  }
}

}  // namespace
}  // namespace hashline::fuzz
