foreach(name test_clock test_player test_resampler test_routing test_seats test_timeline)
  tutti_unit_test(${name} test_support)
endforeach()
tutti_unit_test(test_wire test_support tutti_net)
