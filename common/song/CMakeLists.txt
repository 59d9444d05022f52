add_library(tutti_song STATIC effects.c fields.c segment.c song.c song_parse.c)
target_link_libraries(tutti_song PUBLIC tutti_core tutti_os)
tutti_use(tutti_song jansson opusfile)

if(NOT TUTTI_SPEAKER_ONLY)
  add_library(tutti_import STATIC
    import.c
    importer/audio_file.c importer/cache.c importer/decoder_mpg123.c importer/decoder_sndfile.c importer/draft.c
    importer/encode.c importer/fit.c importer/headroom.c importer/layout.c importer/lead_in.c importer/listing.c
    importer/manifest.c importer/opus_coder.c importer/packed_folder.c importer/parallel.c importer/predict.c
    importer/recipe.c importer/resampled_file.c importer/stem_reader.c importer/survey.c)
  target_link_libraries(tutti_import PUBLIC tutti_song Threads::Threads)
  tutti_use(tutti_import sndfile libmpg123 ogg soxr libopusenc)
endif()
