#include "hashline/text/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

namespace hashline {

void map_at_once(void* block, std::size_t size) {
  constexpr std::size_t kWorthACall = std::size_t{256} * 1024;
  if (size < kWorthACall) return;
  const std::size_t into_page = reinterpret_cast<std::uintptr_t>(block) % getpagesize();
  // Only a hint, which Linux before 5.14 turns down.
  madvise(static_cast<char*>(block) - into_page, into_page + size, MADV_POPULATE_WRITE);
}

}  // namespace hashline
