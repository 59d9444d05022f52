pkg_check_modules(openal QUIET openal)
if(NOT openal_FOUND)
  message(STATUS "No OpenAL Soft (libopenal-dev): bench-voices is left out")
  return()
endif()

add_executable(bench-voices-native native.c scene/scene.c)
target_include_directories(bench-voices-native PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(bench-voices-native PUBLIC tutti_core tutti_os)
tutti_use(bench-voices-native openal)

# Compiled as the pages' modules are, but put beside the programs.
set(pages_build ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
tutti_wasm(bench-voices.wasm tools/bench/voices/scene)
add_custom_target(bench-voices ALL DEPENDS bench-voices-native ${pages_build}/bench-voices.wasm)
