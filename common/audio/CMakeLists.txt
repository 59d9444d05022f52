add_library(tutti_audio STATIC
  alsa_cards.c alsa_route.c changeover.c chatter.c device_names.c devices.c library.c pipewire.c portaudio.c
  pulseaudio.c)
target_link_libraries(tutti_audio PUBLIC tutti_os ${CMAKE_DL_LIBS})
tutti_use(tutti_audio alsa portaudio-2.0)

# Only their headers: the libraries are loaded where a sound server runs, and need not be installed elsewhere.
pkg_check_modules(sound_servers REQUIRED libpipewire-0.3>=0.3.50 libpulse)
target_include_directories(tutti_audio SYSTEM PRIVATE ${sound_servers_INCLUDE_DIRS})
# PipeWire's headers use GNU C.
set_target_properties(tutti_audio PROPERTIES C_EXTENSIONS ON)
