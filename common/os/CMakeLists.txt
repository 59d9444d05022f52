add_library(tutti_os STATIC arguments.c failure.c files.c fingerprint.c interfaces.c system_time.c hash.c log.c machine.c memory.c monotonic.c repeats.c
  state_file.c text.c)
target_include_directories(tutti_os PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(tutti_os PUBLIC Threads::Threads)
tutti_use(tutti_os libcrypto)
