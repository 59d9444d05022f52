add_library(tutti_alignment STATIC alignment.c)
target_include_directories(tutti_alignment PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tutti_alignment PUBLIC tutti_os m)

target_sources(tutti PRIVATE ../calibrate.c measuring.c results.c server_time.c targets.c)
target_link_libraries(tutti PUBLIC tutti_alignment tutti_listening)
