add_executable(tutti-speaker
  browse.c cache.c card_choice.c card_keeper.c downloads.c effects_download.c finder.c handover.c identity.c
  identity_choice.c identity_file.c link.c listening_process.c main.c output.c sound_chain.c speaker.c state_saver.c
  status_line.c trackside.c watchdog.c)
target_sources(tutti-speaker PRIVATE check/card.c check/check.c check/network.c)
target_include_directories(tutti-speaker PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tutti-speaker PUBLIC tutti_listening Threads::Threads)
tutti_use(tutti-speaker avahi-client)
