add_library(tutti_acoustics STATIC alignment.c direct_sound.c takes.c response.c)
target_include_directories(tutti_acoustics PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tutti_acoustics PUBLIC tutti_core tutti_os)
tutti_use(tutti_acoustics kissfft-float soxr)

target_sources(tutti PRIVATE ../calibrate.c microphone.c results.c server_time.c survey.c targets.c)
target_link_libraries(tutti PUBLIC tutti_acoustics tutti_audio)
