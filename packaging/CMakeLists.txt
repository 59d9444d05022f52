# What is installed beside the programs. Each of the components server, speaker and tools becomes a package.

# Installs a program's man pages and completions, which are made from what the command after `component` prints.
function(tutti_install_manual name component)
  set(out ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set(data ${CMAKE_INSTALL_DATADIR})
  file(GLOB generator CONFIGURE_DEPENDS manual/*)
  list(GET ARGN -1 program)
  add_custom_command(OUTPUT ${out}/fish
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual/generate ${out} ${PROJECT_VERSION} ${name} ${ARGN}
    DEPENDS ${generator} ${program} COMMENT "Writing the man pages and completions of ${name}" VERBATIM)
  add_custom_target(${name}-manual ALL DEPENDS ${out}/fish)
  install(DIRECTORY ${out}/man1 DESTINATION ${CMAKE_INSTALL_MANDIR} COMPONENT ${component})
  install(FILES ${out}/bash RENAME ${name} DESTINATION ${data}/bash-completion/completions COMPONENT ${component})
  install(FILES ${out}/fish RENAME ${name}.fish DESTINATION ${data}/fish/vendor_completions.d COMPONENT ${component})
  install(CODE "tutti_install_zsh([[${out}/zsh]] ${name} [[${data}]])" COMPONENT ${component})
endfunction()

function(tutti_install_program name component)
  install(TARGETS ${name} COMPONENT ${component})
  tutti_install_manual(${name} ${component} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${name}>)
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE RENAME copyright
          DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/tutti-${component} COMPONENT ${component})
endfunction()

function(tutti_install_service component)
  set(name tutti-${component})
  install(CODE "tutti_install_unit(${name}.service.in ${name} system [[${CMAKE_INSTALL_BINDIR}]])"
          COMPONENT ${component})
  foreach(kind sysusers tmpfiles)
    install(FILES systemd/${name}.${kind} RENAME ${name}.conf DESTINATION lib/${kind}.d COMPONENT ${component})
  endforeach()
  # Only a package writes outside its prefix.
  install(FILES debian/${name}.default RENAME ${name} DESTINATION /etc/default
          COMPONENT ${component}-debian EXCLUDE_FROM_ALL)
endfunction()

install(SCRIPT ${PROJECT_SOURCE_DIR}/cmake/install.cmake ALL_COMPONENTS)

tutti_install_program(tutti-speaker speaker)
tutti_install_service(speaker)
install(CODE "tutti_install_unit(tutti-speaker.user.service.in tutti-speaker user [[${CMAKE_INSTALL_BINDIR}]])"
        COMPONENT speaker)
install(FILES debian/tutti-speaker-wifi.conf DESTINATION lib/NetworkManager/conf.d
        COMPONENT speaker-debian EXCLUDE_FROM_ALL)

if(NOT TUTTI_SPEAKER_ONLY)
  tutti_install_program(tutti tools)
  tutti_install_program(tutti-server server)
  tutti_install_service(server)
  install(PROGRAMS tutti-console-link TYPE BIN COMPONENT server)
  tutti_install_manual(tutti-console-link server ${CMAKE_CURRENT_SOURCE_DIR}/tutti-console-link)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/stems DESTINATION ${CMAKE_INSTALL_DATADIR}/tutti COMPONENT server)
  # The manual keeps the source's layout, so that its links work.
  set(manual ${CMAKE_INSTALL_DATADIR}/doc/tutti-server)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${manual} COMPONENT server)
  foreach(file README.md CHANGELOG.md LICENSE packaging/nginx.conf tests/rig/README.md)
    cmake_path(GET file PARENT_PATH folder)
    install(FILES ${PROJECT_SOURCE_DIR}/${file} DESTINATION ${manual}/${folder} COMPONENT server)
  endforeach()
  install(FILES nginx.conf DESTINATION ${manual}/examples COMPONENT server)
endif()

include(${PROJECT_SOURCE_DIR}/cmake/debian.cmake)
