tutti_unit_test(song_manifest_test tutti_song)
if(NOT TUTTI_SPEAKER_ONLY)
  tutti_unit_test(song_segment_test tutti_import)
endif()
