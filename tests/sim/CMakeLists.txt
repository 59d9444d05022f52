add_library(simulator STATIC ear.c link.c simulator.c trace.c)
target_include_directories(simulator PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(simulator PRIVATE TRACES="${CMAKE_CURRENT_SOURCE_DIR}/traces")
target_link_libraries(simulator PUBLIC test_support)
tutti_use(simulator cmocka)

tutti_unit_test(test_sync simulator)
tutti_unit_test(test_timestamps simulator)
