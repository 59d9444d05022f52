# The test compiles it, without the sanitizers. This target is never linked: it is here for the warnings and clang-tidy.
add_library(callback_guard OBJECT callback_guard.c)
tutti_use(callback_guard portaudio-2.0)
