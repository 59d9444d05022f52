add_library(simulated_room OBJECT machine.c)
target_link_libraries(simulated_room PUBLIC test_support $<TARGET_PROPERTY:tutti-server,LINK_LIBRARIES>)
tutti_use(simulated_room cmocka)
# The simulation stands in for the clock, the thread pool, the power, the log and the speakers' sockets.
foreach(name monotonic_ns loop_background state_file_write state_file_append log_line fan_out_tell speaker_socket_drop
        speaker_socket_dismiss)
  target_link_options(simulated_room INTERFACE LINKER:--wrap=${name})
endforeach()

foreach(name test_crossings test_queue test_rooms test_sessions test_silence test_triggers test_tuning)
  tutti_unit_test(${name} simulated_room)
  target_sources(${name} PRIVATE "$<FILTER:$<TARGET_OBJECTS:tutti-server>,EXCLUDE,/main.c.o$>")
endforeach()
target_sources(test_crossings PRIVATE device.c)
target_sources(test_queue PRIVATE device.c)
target_sources(test_triggers PRIVATE device.c)
target_sources(test_rooms PRIVATE device.c)
target_sources(test_sessions PRIVATE device.c events.c model.c)
