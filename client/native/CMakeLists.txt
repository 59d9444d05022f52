add_executable(tutti-speaker
  cache.c effects_download.c follower.c handover.c identity.c link.c loader.c main.c output.c prober.c
  room_effects.c songs.c sound_chain.c status_line.c supply.c trackside.c)
target_include_directories(tutti-speaker PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tutti-speaker PUBLIC tutti_audio tutti_net Threads::Threads)
