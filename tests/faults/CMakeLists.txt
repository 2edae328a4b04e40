add_library(fault-shim MODULE shim.cpp)
# It is loaded into git as well, so it takes neither the sanitizers nor the program's link options.
set_target_properties(fault-shim PROPERTIES COMPILE_OPTIONS -O1 LINK_OPTIONS "")
target_link_libraries(fault-shim PRIVATE hashline_warnings ${CMAKE_DL_LIBS})
set_property(SOURCE crash_test.cpp ../cli/migration_test.cpp TARGET_DIRECTORY hashline-tests
  PROPERTY COMPILE_DEFINITIONS HASHLINE_FAULT_SHIM="$<TARGET_FILE:fault-shim>")
add_dependencies(hashline-tests fault-shim)
