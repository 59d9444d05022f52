add_library(tutti_listening STATIC listening.c microphone.c)
target_link_libraries(tutti_listening PUBLIC tutti_audio tutti_net tutti_tuning)
