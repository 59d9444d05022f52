add_library(tutti_song STATIC fields.c segment.c song.c song_parse.c)
target_link_libraries(tutti_song PUBLIC tutti_core tutti_os)
tutti_use(tutti_song jansson opusfile)
