# The instruments and effects, which know nothing of the song.
add_library(tutti_synth STATIC synth/drum.c synth/dynamics.c synth/effects.c synth/track.c synth/voice.c)
target_include_directories(tutti_synth PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tutti_synth PUBLIC tutti_os m)
tutti_use(tutti_synth libebur128)

add_executable(tutti-composer main.c studio/notation.c studio/record.c
               score/score.c score/drums.c score/synthesisers.c
               score/groove.c score/chords.c score/lead.c score/arpeggio.c score/strings.c score/percussion.c)
target_link_libraries(tutti-composer PUBLIC tutti_synth)
tutti_use(tutti-composer jansson sndfile)

add_executable(tutti-effects-composer effects/bank.c effects/engine.c effects/main.c effects/sprites.c)
target_link_libraries(tutti-effects-composer PUBLIC tutti_synth tutti_import)
