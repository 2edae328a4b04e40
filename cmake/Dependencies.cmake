set(OPENSSL_USE_STATIC_LIBS ON)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_path(CXXOPTS_INCLUDE_DIR cxxopts.hpp REQUIRED)
find_path(FMT_INCLUDE_DIR fmt/core.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(LIBGIT2_INCLUDE_DIR git2.h REQUIRED)
find_library(LIBGIT2_LIBRARY git2 REQUIRED)

# libgit2 is loaded on first use, by the name that linking to it would have recorded.
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${LIBGIT2_LIBRARY}
                OUTPUT_VARIABLE libgit2_headers COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "SONAME +([^\n]+)" _ "${libgit2_headers}")
set(LIBGIT2_SONAME ${CMAKE_MATCH_1})

add_library(hashline_dependencies INTERFACE)
target_include_directories(hashline_dependencies SYSTEM INTERFACE
  ${CXXOPTS_INCLUDE_DIR} ${FMT_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR} ${UTFCPP_INCLUDE_DIR}
  ${LIBGIT2_INCLUDE_DIR} ${OPENSSL_INCLUDE_DIR})
target_compile_definitions(hashline_dependencies INTERFACE
  HASHLINE_LIBGIT2="${LIBGIT2_SONAME}" XXH_INLINE_ALL CXXOPTS_NO_REGEX)
# Only OpenSSL's hashes are used. The target OpenSSL::Crypto would add the libraries that its other
# parts need, such as zstd, which Debian does not install with it.
target_link_libraries(hashline_dependencies INTERFACE
  ${OPENSSL_CRYPTO_LIBRARY} Threads::Threads nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
