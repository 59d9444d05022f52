add_library(tutti_exhibit STATIC config.c config_print.c config_score.c config_session.c config_sounds.c
  config_speakers.c hours.c hours_text.c)
target_link_libraries(tutti_exhibit PUBLIC tutti_net)
