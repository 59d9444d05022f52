add_library(tutti_song STATIC effects.c segment.c song.c song_fields.c song_parse.c song_scatter.c sprites.c)
target_link_libraries(tutti_song PUBLIC tutti_core tutti_json)
tutti_use(tutti_song opusfile opus)

if(NOT TUTTI_SPEAKER_ONLY)
  file(GLOB importer_sources CONFIGURE_DEPENDS importer/*.c)
  add_library(tutti_import STATIC import.c preview.c report.c ${importer_sources})
  # The loops over every sample are worth vectorising.
  target_compile_options(tutti_import PRIVATE -O3 -fopenmp-simd -fno-math-errno -Wno-pass-failed)
  target_link_libraries(tutti_import PUBLIC tutti_song Threads::Threads)
  tutti_use(tutti_import sndfile libmpg123 ogg vorbisfile soxr libopusenc libarchive libebur128 libutf8proc
    kissfft-float vorbis)
endif()
