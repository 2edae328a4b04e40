# The fuzzers are a project of their own, since they need clang. scripts/fuzz builds and runs them.
cmake_minimum_required(VERSION 3.22)
project(hashline-fuzzers LANGUAGES CXX)

set(top ${PROJECT_SOURCE_DIR}/../..)
set(HASHLINE_SANITIZE ON)
include(${top}/cmake/Toolchain.cmake)
include(${top}/cmake/Dependencies.cmake)
add_compile_options(-fsanitize=fuzzer-no-link)

file(GLOB parser_sources CONFIGURE_DEPENDS
  ${top}/src/text/*.cpp ${top}/src/diff/diff.cpp ${top}/src/diff/line_map.cpp
  ${top}/src/diff/align.cpp ${top}/src/patch/*code_*.cpp ${top}/src/patch/envelope.cpp
  ${top}/src/patch/json_fields.cpp ${top}/src/record/*.cpp)
add_library(parsers STATIC ${parser_sources} targets.cpp)
target_include_directories(parsers PUBLIC ${top}/include .)
# What is not instrumented comes from the ordinary build.
target_link_libraries(parsers PUBLIC -no-pie ${top}/build/libhashline.a
  ${top}/build/grammars/libhashline_grammars.a hashline_dependencies)

file(GLOB targets RELATIVE ${PROJECT_SOURCE_DIR}/seeds CONFIGURE_DEPENDS seeds/*)
foreach(target IN LISTS targets)
  configure_file(main.cpp.in ${target}-main.cpp @ONLY)
  add_executable(fuzz-${target} ${target}-main.cpp)
  target_link_libraries(fuzz-${target} PRIVATE parsers -fsanitize=fuzzer)
endforeach()

# These reach most of the program. What reads their input is instrumented too.
file(GLOB front_sources CONFIGURE_DEPENDS ${top}/src/mcp/*.cpp ${top}/src/store/worktree.cpp
  ${top}/src/diff/carry.cpp ${top}/src/patch/locator.cpp ${top}/src/patch/resolve.cpp
  ${top}/src/patch/*_guard.cpp ${top}/src/patch/near_miss.cpp ${top}/src/syntax/lexers/*.cpp
  ${top}/src/syntax/blame.cpp ${top}/src/syntax/check.cpp ${top}/src/syntax/lexer.cpp)
add_library(front OBJECT ${front_sources})
target_compile_definitions(front PRIVATE HASHLINE_VERSION="0")
target_include_directories(front SYSTEM PRIVATE ${top}/build/grammars/include)
target_link_libraries(front PUBLIC parsers)
foreach(target IN ITEMS messages calls proofs)
  target_sources(fuzz-${target} PRIVATE ${target}.cpp)
  target_link_libraries(fuzz-${target} PRIVATE front)
endforeach()
