# Finds wasi-libc, for the pages' WebAssembly. Sets TUTTI_WASI_SYSROOT, which may be given, and TUTTI_WASI_TARGET.
set(TUTTI_WASI_SYSROOT "" CACHE PATH "Where wasi-libc is installed, if it is not found")

function(tutti_find_wasi)
  set(places ${TUTTI_WASI_SYSROOT})
  if(NOT places)
    if(DEFINED ENV{WASI_SDK_PATH})
      set(places $ENV{WASI_SDK_PATH}/share/wasi-sysroot)
    endif()
    foreach(prefix ${CMAKE_PREFIX_PATH} /usr/local /usr /opt/wasi-sdk)
      list(APPEND places ${prefix} ${prefix}/share/wasi-sysroot ${prefix}/wasm32-wasi)
    endforeach()
  endif()
  foreach(place ${places})
    # The second is the newer name for the same thing.
    foreach(target wasm32-wasi wasm32-wasip1)
      if(EXISTS ${place}/lib/${target}/crt1-reactor.o)
        set_property(CACHE TUTTI_WASI_SYSROOT PROPERTY VALUE ${place})
        set(TUTTI_WASI_TARGET ${target} CACHE INTERNAL "")
        return()
      endif()
    endforeach()
  endforeach()
  list(JOIN places ", " places)
  message(FATAL_ERROR "The pages need wasi-libc, which is not in ${places}. Install it, or give "
                      "-DTUTTI_WASI_SYSROOT=FOLDER, where FOLDER holds lib/wasm32-wasi or lib/wasm32-wasip1.")
endfunction()

tutti_find_wasi()
