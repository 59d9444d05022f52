foreach(name test_chance test_clock test_overlays test_player test_properties test_resampler test_routing test_seats
        test_timeline)
  tutti_unit_test(${name} test_support)
endforeach()
tutti_unit_test(test_follower test_support tutti_net)
tutti_unit_test(test_wire test_support tutti_net)
tutti_unit_test(test_hours test_support tutti_song)
target_sources(test_hours PRIVATE ${PROJECT_SOURCE_DIR}/common/exhibit/hours.c ${PROJECT_SOURCE_DIR}/common/exhibit/hours_text.c)
tutti_unit_test(test_state_file tutti_json)
tutti_unit_test(test_identity_choice tutti_json)
target_sources(test_identity_choice PRIVATE ${PROJECT_SOURCE_DIR}/client/native/identity_choice.c
                                            ${PROJECT_SOURCE_DIR}/client/native/identity_file.c)
