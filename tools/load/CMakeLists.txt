add_executable(tutti-load channel.c downloads.c driving.c guest.c main.c ${PROJECT_SOURCE_DIR}/tests/sim/link.c)
target_include_directories(tutti-load PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tutti-load PUBLIC tutti_net)
