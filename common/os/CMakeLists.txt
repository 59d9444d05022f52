add_library(tutti_os STATIC arguments.c failure.c files.c hash.c log.c memory.c monotonic.c text.c)
target_include_directories(tutti_os PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
tutti_use(tutti_os libcrypto)
