add_library(tutti_os STATIC arguments.c failure.c files.c fingerprint.c interfaces.c system_time.c hash.c log.c machine.c memory.c monotonic.c
  process.c repeats.c stamped.c state_file.c supervisor.c text.c wifi.c)
target_include_directories(tutti_os PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(tutti_os PUBLIC tutti_core Threads::Threads)
tutti_use(tutti_os libcrypto libsystemd)

if(NOT TUTTI_SPEAKER_ONLY)
  target_sources(tutti_os PRIVATE confinement.c)
  tutti_use(tutti_os libseccomp)
endif()
