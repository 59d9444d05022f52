add_library(tutti_net STATIC address.c advert.c command.c dial.c error_codes.c fetch.c fetch_urgent.c host_key.c inbox.c
  loop.c service.c stamped.c websocket.c wire.c wire_routing.c)
target_link_libraries(tutti_net PUBLIC tutti_song)
tutti_use(tutti_net avahi-client libwebsockets libuv libsystemd)
