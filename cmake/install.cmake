# Runs at install time, for what depends on the prefix: `cmake --install --prefix` and CPack both choose it late.

macro(tutti_install_zsh file name data_folder)
  # Debian's zsh looks in site-functions only under /usr/local.
  set(folder site-functions)
  if(CMAKE_INSTALL_PREFIX STREQUAL /usr AND EXISTS /etc/debian_version)
    set(folder vendor-completions)
  endif()
  set(folder "${data_folder}/zsh/${folder}")
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
  file(INSTALL "${file}" TYPE FILE RENAME _${name} DESTINATION "${folder}")
endmacro()

set(tutti_units "${CMAKE_CURRENT_LIST_DIR}/../packaging/systemd")

# `manager` is system or user.
macro(tutti_install_unit template name manager programs)
  set(bin_folder "${programs}")
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
  cmake_path(ABSOLUTE_PATH bin_folder BASE_DIRECTORY "${prefix}")
  file(READ "${tutti_units}/sandbox.conf" sandbox)
  string(STRIP "${sandbox}" sandbox)
  set(unit "${prefix}/lib/systemd/${manager}/${name}.service")
  message(STATUS "Installing: $ENV{DESTDIR}${unit}")
  configure_file("${tutti_units}/${template}" "$ENV{DESTDIR}${unit}" @ONLY NO_SOURCE_PERMISSIONS)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${unit}")
endmacro()
