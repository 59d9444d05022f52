add_library(tutti_audio STATIC chatter.c devices.c)
target_link_libraries(tutti_audio PUBLIC tutti_os)
tutti_use(tutti_audio portaudio-2.0)
