add_executable(hashline-blocks EXCLUDE_FROM_ALL driver.cpp)
target_link_libraries(hashline-blocks PRIVATE hashline)
