add_library(tutti_song STATIC effects.c segment.c song.c song_fields.c song_parse.c song_scatter.c sprites.c)
target_link_libraries(tutti_song PUBLIC tutti_core tutti_json)
tutti_use(tutti_song opusfile opus)

if(NOT TUTTI_SPEAKER_ONLY)
  file(GLOB importer_sources CONFIGURE_DEPENDS importer/*.c)
  add_library(tutti_import STATIC import.c preview.c report.c song_paths.c ${importer_sources})
  # The loops over every sample are worth vectorising.
  target_compile_options(tutti_import PRIVATE -O3 -fopenmp-simd -fno-math-errno -Wno-pass-failed)
  target_link_libraries(tutti_import PUBLIC tutti_song Threads::Threads)
  tutti_use(tutti_import sndfile libmpg123 ogg vorbisfile soxr libopusenc libarchive libebur128 libutf8proc
    kissfft-float vorbis libuv)
  # Where the bundled song is, from a program in build/bin and from an installed one.
  file(RELATIVE_PATH installed_stems ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/tutti/stems)
  set_source_files_properties(song_paths.c PROPERTIES COMPILE_DEFINITIONS INSTALLED_STEMS="${installed_stems}")
  cmake_path(APPEND CMAKE_BINARY_DIR bin ${installed_stems} OUTPUT_VARIABLE built_stems)
  cmake_path(NORMAL_PATH built_stems)
  cmake_path(GET built_stems PARENT_PATH built_data)
  file(MAKE_DIRECTORY ${built_data})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/stems ${built_stems} SYMBOLIC)
endif()
