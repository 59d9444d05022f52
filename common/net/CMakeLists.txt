add_library(tutti_net STATIC address.c advert.c command.c dial.c error_codes.c fetch.c fetch_urgent.c follower_json.c
  host_key.c inbox.c loop.c probe_socket.c service.c signature.c websocket.c wire.c wire_read.c wire_routing.c
  wire_overlays.c wire_overlays_read.c wire_tuning.c)
target_link_libraries(tutti_net PUBLIC tutti_song)
tutti_use(tutti_net avahi-client libwebsockets libuv)
