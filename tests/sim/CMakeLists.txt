tutti_unit_test(test_sync test_support)
target_sources(test_sync PRIVATE ear.c link.c simulator.c)
