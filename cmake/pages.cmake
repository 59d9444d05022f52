# Builds the pages, and the WebAssembly that they run, into one C file for the server.
find_program(TUTTI_NODE NAMES node nodejs REQUIRED)
find_program(TUTTI_NPM npm REQUIRED)
find_program(TUTTI_WASM_CLANG clang REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/wasi.cmake)
set(TUTTI_PAGES_FROM "" CACHE PATH "Another build folder whose finished pages to use")

set(pages_build ${PROJECT_BINARY_DIR}/pages)
file(MAKE_DIRECTORY ${pages_build})

# Sets `object` to the WebAssembly object of a source, which a folder's modules share. `clang` is the caller's.
function(tutti_wasm_object source object)
  cmake_path(NORMAL_PATH source)
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
  string(MAKE_C_IDENTIFIER ${name} stem)
  set(made ${CMAKE_CURRENT_BINARY_DIR}/wasm_${stem}.o)
  set(${object} ${made} PARENT_SCOPE)
  get_source_file_property(is_declared ${made} GENERATED)
  if(is_declared)
    return()
  endif()
  set(level -O2)
  # These touch no samples, and are compiled for size, to keep the phone's page small.
  if(name MATCHES "^common/(json|net|os|song|web/shim|core/(clock|follower))/|/(scene_builder|prefetch_order|timeline|score|playlist|shuffle|song_place|shelf|spans|scatter|sound_path|seats|routing|song_shape)[.]c$")
    set(level -Oz)
  endif()
  get_directory_property(warnings COMPILE_OPTIONS)
  list(FILTER warnings INCLUDE REGEX "^-W")
  # NDEBUG, because assert() would bring in files.
  add_custom_command(OUTPUT ${made}
    COMMAND ${clang} ${level} -std=c11 -fno-math-errno -fno-trapping-math ${warnings} ${TUTTI_CLANG_WARNINGS} -DNDEBUG
            -D_GNU_SOURCE -DTUTTI_VERSION="${PROJECT_VERSION}" -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/common
            -I${PROJECT_SOURCE_DIR}/common/web/shim -MD -MF ${made}.d -c ${source} -o ${made}
    DEPENDS ${source} DEPFILE ${made}.d VERBATIM)
endfunction()

# Links the core, a folder of C that exports it, and any further files of common/, which may have a *.
# A page names the result as new URL('./NAME', import.meta.url).
function(tutti_wasm name folder)
  get_target_property(core_folder tutti_core SOURCE_DIR)
  get_target_property(sources tutti_core SOURCES)
  list(TRANSFORM sources PREPEND ${core_folder}/)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/common/)
  file(GLOB others CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.c ${ARGN})
  set(clang ${TUTTI_WASM_CLANG} --target=${TUTTI_WASI_TARGET} --sysroot=${TUTTI_WASI_SYSROOT} -flto -msimd128
      -mbulk-memory -mnontrapping-fptoint)
  foreach(source ${sources} ${others})
    tutti_wasm_object(${source} object)
    list(APPEND objects ${object})
  endforeach()
  # The small stack comes first in memory, so that an overflow traps.
  add_custom_command(OUTPUT ${pages_build}/${name}
    COMMAND ${clang} -O2 -mexec-model=reactor -Wl,--strip-all,--stack-first,-z,stack-size=524288 ${objects}
            -o ${pages_build}/${name}
    DEPENDS ${objects} COMMENT "Linking ${name}" VERBATIM)
  set_property(GLOBAL APPEND PROPERTY TUTTI_PAGE_INPUTS ${pages_build}/${name})
endfunction()

# Serves FOLDER/index.html, and all that it refers to, at each of the paths that follow. A * stands for one name.
function(tutti_page folder)
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*)
  list(TRANSFORM ARGN APPEND "=${PROJECT_SOURCE_DIR}/${folder}")
  set_property(GLOBAL APPEND PROPERTY TUTTI_PAGE_INPUTS ${inputs})
  set_property(GLOBAL APPEND PROPERTY TUTTI_PAGES ${ARGN})
endfunction()

# Adds every page declared so far to a program.
function(tutti_embed_pages target)
  if(TUTTI_PAGES_FROM)
    target_sources(${target} PRIVATE ${TUTTI_PAGES_FROM}/pages/page_files.c)
    return()
  endif()
  set(package ${PROJECT_SOURCE_DIR}/package.json ${PROJECT_SOURCE_DIR}/package-lock.json)
  add_custom_command(OUTPUT ${pages_build}/node_modules/.package-lock.json
    COMMAND ${CMAKE_COMMAND} -E copy ${package} ${pages_build}
    COMMAND ${TUTTI_NPM} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
    WORKING_DIRECTORY ${pages_build} DEPENDS ${package}
    COMMENT "Installing the pages' npm packages" VERBATIM)

  get_property(pages GLOBAL PROPERTY TUTTI_PAGES)
  get_property(inputs GLOBAL PROPERTY TUTTI_PAGE_INPUTS)
  file(GLOB_RECURSE shared CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/common/web/* ${PROJECT_SOURCE_DIR}/cmake/*.js)
  add_custom_command(OUTPUT ${pages_build}/page_files.c
    COMMAND ${TUTTI_NODE} ${PROJECT_SOURCE_DIR}/cmake/embed_pages.js ${pages_build} ${pages}
    DEPENDS ${inputs} ${shared} ${pages_build}/node_modules/.package-lock.json
    COMMENT "Bundling the pages" VERBATIM)
  target_sources(${target} PRIVATE ${pages_build}/page_files.c)
endfunction()
