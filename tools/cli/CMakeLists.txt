add_executable(tutti check.c ctl.c ctl_print.c ctl_queue.c ctl_race.c ctl_tuning.c main.c pack.c remote.c render.c song_options.c sound_path.c spatialise.c)
target_include_directories(tutti PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tutti PUBLIC tutti_net tutti_import)
add_subdirectory(calibrate)
add_subdirectory(render)
# The core has a function of that name too.
set_source_files_properties(sound_path.c spatialise.c PROPERTIES COMPILE_DEFINITIONS sound_path_at=spatialise_path_at)
