add_library(tutti_song STATIC effects.c segment.c song.c song_fields.c song_parse.c)
target_link_libraries(tutti_song PUBLIC tutti_core tutti_json)
tutti_use(tutti_song opusfile)

if(NOT TUTTI_SPEAKER_ONLY)
  add_library(tutti_import STATIC
    import.c preview.c report.c
    importer/audio_file.c importer/cache.c importer/decoder_mpg123.c importer/decoder_ogg.c
    importer/decoder_sndfile.c importer/draft.c importer/sndfile_open.c
    importer/encode.c importer/fit.c importer/gain.c importer/grid.c importer/headroom.c
    importer/layout.c importer/layout_arrangements.c importer/layout_layers.c importer/lead_in.c importer/listing.c
    importer/manifest.c importer/name_sections.c importer/name_tempo.c importer/names.c importer/naming.c
    importer/opus_coder.c importer/packed_folder.c importer/parallel.c importer/part_reader.c importer/predict.c
    importer/program.c importer/progress.c importer/recipe.c importer/recipe_read.c importer/resampled_file.c
    importer/selection.c importer/split_channels.c importer/split_mp4.c importer/stem_reader.c importer/survey.c
    importer/tags.c importer/tempo.c importer/tempo_hints.c importer/tempo_lengths.c importer/tracks.c
    importer/unarchive.c importer/vocabulary.c)
  # The loops over every sample are worth vectorising.
  target_compile_options(tutti_import PRIVATE -O3)
  target_link_libraries(tutti_import PUBLIC tutti_song Threads::Threads)
  tutti_use(tutti_import sndfile libmpg123 ogg vorbisfile soxr libopusenc libarchive libebur128 libutf8proc)
endif()
