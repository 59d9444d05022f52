add_library(tutti_halls STATIC hall.c talk.c)
target_include_directories(tutti_halls PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_options(tutti_halls PRIVATE -O3)
target_link_libraries(tutti_halls PUBLIC tutti_tuning tutti_import)

add_executable(score_halls score_halls.c)
set_target_properties(score_halls PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
target_link_libraries(score_halls PUBLIC tutti_halls)

tutti_unit_test(test_halls tutti_halls)
target_compile_definitions(test_halls PRIVATE BUNDLED_SONG="${PROJECT_SOURCE_DIR}/stems")
tutti_unit_test(test_signal test_support)
