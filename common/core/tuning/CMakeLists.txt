# Apart from the core, so that the phone's page is built without it.
add_library(tutti_tuning STATIC first_arrival.c recording.c response.c survey.c)
target_compile_options(tutti_tuning PRIVATE -O3 -fno-trapping-math)
target_link_libraries(tutti_tuning PUBLIC tutti_core)
if(TUTTI_SANITIZE MATCHES thread)
  # Only one thread ever runs this, and under that sanitizer a look takes longer than the server waits for it.
  target_compile_options(tutti_tuning PRIVATE -fno-sanitize=thread)
endif()
