find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp model/*.cpp fuzz/*.cpp)
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(hashline-tests ${support_sources} ${test_sources})
target_include_directories(hashline-tests PRIVATE .)
target_compile_definitions(hashline-tests PRIVATE
  HASHLINE_PROGRAM="$<TARGET_FILE:git-hashline>" HASHLINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(hashline-tests git-hashline)
# Optimising test bodies doubles the build and gains nothing.
target_compile_options(hashline-tests PRIVATE -O0)
target_link_libraries(hashline-tests PRIVATE hashline GTest::gmock GTest::gtest_main rapidcheck)

add_subdirectory(faults)

include(GoogleTest)
gtest_discover_tests(hashline-tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
