add_executable(hashline-blocks EXCLUDE_FROM_ALL driver.cpp)
target_link_libraries(hashline-blocks PRIVATE hashline)
add_executable(hashline-check EXCLUDE_FROM_ALL check_driver.cpp)
target_link_libraries(hashline-check PRIVATE hashline)
