add_library(tutti_core STATIC
  clock/arrival.c clock/browser_clock.c
  clock/burst.c clock/clock_fit.c clock/clock_sync.c clock/dac_fit.c clock/dac_points.c
  clock/envelope.c clock/probe.c
  dsp/audience.c dsp/chebyshev.c dsp/fft.c dsp/high_pass.c dsp/keep_awake.c
  dsp/limiter.c dsp/panning.c dsp/placement.c dsp/playhead.c dsp/resampler.c dsp/sound_bank.c
  dsp/soundscape.c dsp/source.c dsp/sweep.c dsp/tuning_noise.c dsp/voices.c
  follower/follower.c follower/loader.c follower/prober.c follower/song_list.c
  music/mixer.c music/player.c music/playlist.c music/requests.c music/routing.c
  music/score.c music/seats.c music/segment_audio.c music/shelf.c music/song_place.c music/song_shape.c
  music/signals.c music/scene_builder.c music/timeline.c music/tuning_signal.c music/prefetch_order.c
  music/channel_filters.c music/scatter.c music/shuffle.c music/sound_path.c music/spans.c
  race/computer.c race/heat.c race/messages.c race/physics.c race/route.c race/sound.c race/table.c race/track.c
  race/view.c race/walk.c)
target_include_directories(tutti_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
# The sample loops are written for the vectoriser, which needs both of these.
target_compile_options(tutti_core PRIVATE -O3 -fno-trapping-math)
# A track must be the same on every machine, and a fused multiply-add rounds differently.
set_source_files_properties(race/route.c race/track.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
target_link_libraries(tutti_core PUBLIC m)
