add_library(tutti_json STATIC fields.c json_place.c json_text.c saved.c)
target_link_libraries(tutti_json PUBLIC tutti_os)
tutti_use(tutti_json jansson)
