# The .deb packages.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Tutti authors" CACHE STRING "The packages' maintainer")
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "")

if(CMAKE_CROSSCOMPILING)
  set(CPACK_TUTTI_SYSROOT ${CMAKE_SYSROOT})
  set(CPACK_TUTTI_SPEAKER ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/tutti-speaker)
  set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/cross_depends.cmake)
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()

# libwebsockets loads its libuv glue with dlopen(), where dpkg-shlibdeps cannot see it.
set(for_all libwebsockets-evlib-uv)
set(for_services "${for_all}, systemd")
set(CPACK_DEBIAN_SPEAKER_PACKAGE_DEPENDS ${for_services})
set(CPACK_DEBIAN_SPEAKER_PACKAGE_RECOMMENDS "avahi-daemon, ca-certificates")
# Loaded only where a sound server runs, which brings its own.
set(CPACK_DEBIAN_SPEAKER_PACKAGE_SUGGESTS "libpipewire-0.3-0, libpulse0")
set(CPACK_DEBIAN_SPEAKER_DESCRIPTION "speaker for Tutti, the multi-device stem player
Plays its layers of a song on a sound card, in time with the other speakers.")

set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS "${for_services}, tzdata, tutti-tools")
set(CPACK_DEBIAN_SERVER_PACKAGE_RECOMMENDS avahi-daemon)
set(CPACK_DEBIAN_SERVER_PACKAGE_SUGGESTS ffmpeg)
set(CPACK_DEBIAN_SERVER_DESCRIPTION "server for Tutti, the multi-device stem player
Serves songs to phones and speakers, keeps them in time, and runs exhibits.")

set(CPACK_DEBIAN_TOOLS_PACKAGE_DEPENDS ${for_all})
set(CPACK_DEBIAN_TOOLS_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_TOOLS_PACKAGE_SUGGESTS ffmpeg)
set(CPACK_DEBIAN_TOOLS_DESCRIPTION "tools for Tutti, the multi-device stem player
The tutti command controls a server, and checks, packs and renders songs.")

set(CPACK_COMPONENT_TOOLS_GROUP tools)
foreach(service server speaker)
  string(TOUPPER ${service} SERVICE)
  set(CPACK_COMPONENT_${SERVICE}_GROUP ${service})
  set(CPACK_COMPONENT_${SERVICE}-DEBIAN_GROUP ${service})
  set(conffiles ${CMAKE_CURRENT_BINARY_DIR}/${service}/conffiles)
  file(WRITE ${conffiles} "/etc/default/tutti-${service}\n")
  set(scripts postinst prerm postrm)
  list(TRANSFORM scripts PREPEND ${PROJECT_SOURCE_DIR}/packaging/debian/)
  set(CPACK_DEBIAN_${SERVICE}_PACKAGE_CONTROL_EXTRA ${conffiles} ${scripts})
endforeach()

set(CPACK_COMPONENTS_ALL speaker speaker-debian)
if(NOT TUTTI_SPEAKER_ONLY)
  list(APPEND CPACK_COMPONENTS_ALL server server-debian tools)
endif()
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
