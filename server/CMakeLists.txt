add_executable(tutti-server
  advert.c api.c api_session.c api_speaker.c banner.c carry.c door.c events.c fan_out.c guard.c hot_files.c http.c
  join.c library.c library_load.c listener.c look_ahead.c main.c mix.c options.c pace.c pages.c public_url.c qr.c
  roll.c roster.c router.c saved_state.c server_clock.c session.c song_files.c speaker.c speaker_socket.c
  state_message.c status.c store.c tls.c
  songs/api_preview.c songs/api_songs.c songs/api_upload.c songs/kept.c songs/preview.c songs/rescan.c
  songs/song_job.c
  exhibit/api_exhibit.c exhibit/api_plan.c exhibit/api_room.c exhibit/attract.c exhibit/config.c exhibit/config_file.c
  exhibit/config_print.c exhibit/config_session.c exhibit/config_speakers.c exhibit/exhibit.c exhibit/health.c
  exhibit/hooks.c exhibit/hours.c exhibit/listing.c exhibit/metrics.c exhibit/opening.c exhibit/osc.c
  exhibit/osc_commands.c exhibit/programme.c exhibit/room.c exhibit/wall_time.c
  race/api_race.c race/grid.c race/leaderboard.c race/lineup.c race/marshal.c race/music.c race/news.c race/race.c
  race/race_settings.c race/race_socket.c race/race_status.c)
target_include_directories(tutti-server PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tutti-server PUBLIC tutti_net tutti_import)
tutti_use(tutti-server avahi-client liblo libqrencode libssl)

include(${PROJECT_SOURCE_DIR}/cmake/pages.cmake)
tutti_wasm(core.wasm client/web/shim)
tutti_wasm(race.wasm common/web/race/shim)
tutti_page(client/web / /s/*/)
tutti_page(client/console /host/)
tutti_page(client/staff /staff/)
tutti_wasm(ear-test.wasm client/ear-test/shim)
tutti_page(client/ear-test /ear-test/)
tutti_embed_pages(tutti-server)
include(effects.cmake)

# Where the bundled song is, from a program in build/bin and from an installed one.
file(RELATIVE_PATH installed_stems ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/tutti/stems)
set_source_files_properties(library_load.c PROPERTIES COMPILE_DEFINITIONS INSTALLED_STEMS="${installed_stems}")
cmake_path(APPEND CMAKE_BINARY_DIR bin ${installed_stems} OUTPUT_VARIABLE built_stems)
cmake_path(NORMAL_PATH built_stems)
cmake_path(GET built_stems PARENT_PATH built_data)
file(MAKE_DIRECTORY ${built_data})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/stems ${built_stems} SYMBOLIC)
