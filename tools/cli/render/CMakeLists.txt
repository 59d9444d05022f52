add_library(tutti_render STATIC channel_filters.c library.c offline_session.c offline_speaker.c options.c
  segment_pool.c song_paths.c stretch.c wav_file.c)
target_include_directories(tutti_render PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tutti_render PUBLIC tutti_exhibit tutti_import)
target_link_libraries(tutti PUBLIC tutti_render)

file(RELATIVE_PATH installed_stems ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/tutti/stems)
set_source_files_properties(song_paths.c PROPERTIES COMPILE_DEFINITIONS INSTALLED_STEMS="${installed_stems}")
# Its sample loops are written for the vectoriser.
set_source_files_properties(wav_file.c PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
