tutti_unit_test(test_sessions test_support $<TARGET_PROPERTY:tutti-server,LINK_LIBRARIES>)
target_sources(test_sessions PRIVATE device.c machine.c "$<FILTER:$<TARGET_OBJECTS:tutti-server>,EXCLUDE,/main.c.o$>")
# The simulation stands in for the clock, the thread pool, the power, the log and the speakers' sockets.
foreach(name monotonic_ns loop_background state_file_write state_file_append log_line fan_out_tell speaker_socket_drop
        speaker_socket_dismiss)
  target_link_options(test_sessions PRIVATE LINKER:--wrap=${name})
endforeach()
