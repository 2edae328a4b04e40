#pragma once

#include <cstddef>

namespace hashline {

/// Asks for the pages of a large block at once, which is quicker than a fault for each.
void map_at_once(void* block, std::size_t size);

/// A string or vector with room for `count` elements, all of which are about to be written.
template <typename Container>
Container with_room_for(std::size_t count) {
  Container container;
  container.reserve(count);
  map_at_once(container.data(), count * sizeof(typename Container::value_type));
  return container;
}

template <typename Container>
Container zeroed(std::size_t count) {
  auto container = with_room_for<Container>(count);
  container.resize(count);
  return container;
}

}  // namespace hashline
