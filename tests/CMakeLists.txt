# GCC 12 for arm64 crashes when it vectorises a test's fmax() loop. The core's own options are not affected.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  add_compile_options(-fno-tree-vectorize)
endif()

# Builds NAME.c as a cmocka test, linked to the given libraries.
function(tutti_unit_test name)
  add_executable(${name} ${name}.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
  tutti_use(${name} cmocka)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_subdirectory(calibrate)
add_subdirectory(dsp)
add_subdirectory(race)
add_subdirectory(rig)
add_subdirectory(sim)
add_subdirectory(song)
add_subdirectory(support)
add_subdirectory(unit)
