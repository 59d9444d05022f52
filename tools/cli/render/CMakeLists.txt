add_library(tutti_render STATIC library.c offline_session.c offline_speaker.c options.c
  segment_pool.c stretch.c wav_file.c)
target_include_directories(tutti_render PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tutti_render PUBLIC tutti_exhibit tutti_import)
target_link_libraries(tutti PUBLIC tutti_render)

# Its sample loops are written for the vectoriser.
set_source_files_properties(wav_file.c PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
