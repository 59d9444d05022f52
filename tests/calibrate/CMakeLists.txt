if(NOT TUTTI_SPEAKER_ONLY)
  tutti_unit_test(test_alignment tutti_alignment)
endif()
