# Read by CPack in a cross build, where its own call of dpkg-shlibdeps would look among the installed packages.
execute_process(
  COMMAND ${CMAKE_COMMAND} -E env DEB_HOST_ARCH=${CPACK_DEBIAN_PACKAGE_ARCHITECTURE}
          dpkg-shlibdeps -O --warnings=0 -S${CPACK_TUTTI_SYSROOT} ${CPACK_TUTTI_SPEAKER}
  WORKING_DIRECTORY ${CPACK_TUTTI_SYSROOT}
  OUTPUT_VARIABLE depends OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "shlibs:Depends=" ", " depends "${depends}")
string(APPEND CPACK_DEBIAN_SPEAKER_PACKAGE_DEPENDS "${depends}")
