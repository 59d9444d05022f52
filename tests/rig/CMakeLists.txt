# The rig compiles these itself, in native.py. This target is never linked: it is here for the warnings and clang-tidy.
add_library(rig_sources OBJECT announce_card.c card_slots.c host_clock.c killer.c microphone.c network.c sound_card.c
  wifi.c)
target_compile_definitions(rig_sources PRIVATE PIC)
tutti_use(rig_sources alsa portaudio-2.0)
