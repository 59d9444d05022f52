add_library(tutti_core STATIC music/song_shape.c)
target_include_directories(tutti_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(tutti_core PUBLIC m)
