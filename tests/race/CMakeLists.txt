foreach(name test_track test_physics test_view test_race_sound)
  tutti_unit_test(${name} test_support)
endforeach()

if(NOT TUTTI_SPEAKER_ONLY)
  include(${PROJECT_SOURCE_DIR}/cmake/pages.cmake)
  tutti_wasm(replay.wasm tests/race/replay)
  add_executable(replay_native replay_native.c replay/replay.c)
  set_target_properties(replay_native PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
  target_link_libraries(replay_native PUBLIC test_support)
  add_custom_target(replay_wasm ALL DEPENDS ${pages_build}/replay.wasm)
  add_test(NAME test_replay COMMAND ${TUTTI_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/replay.js $<TARGET_FILE:replay_native>
                                    ${pages_build}/replay.wasm)
endif()
