# Writes stems/effects into effects_bytes.h, for song_files.c, and into cue_bytes.h, for built_in_cues.c.
set(effects ${PROJECT_SOURCE_DIR}/stems/effects)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${effects}/effects.json ${effects}/effects.opus
  ${effects}/song.json)

function(tutti_read_bytes file variable)
  file(READ ${file} digits HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${digits})
  set(${variable} ${bytes} PARENT_SCOPE)
endfunction()

tutti_read_bytes(${effects}/effects.json index_bytes)
tutti_read_bytes(${effects}/effects.opus audio_bytes)
file(READ ${effects}/effects.json index)
string(JSON audio_name GET ${index} audio)
file(CONFIGURE OUTPUT generated/effects_bytes.h CONTENT [[
#define AUDIO_NAME "${audio_name}"
static const unsigned char INDEX_BYTES[] = {${index_bytes}};
static const unsigned char AUDIO_BYTES[] = {${audio_bytes}};
]])

# A segment is named by its content, so the manifest changes whenever one does.
file(GLOB cue_files ${effects}/song.json ${effects}/segments/*.opus)
set(cue_rows "")
foreach(path IN LISTS cue_files)
  tutti_read_bytes(${path} bytes)
  file(SIZE ${path} size)
  cmake_path(GET path FILENAME name)
  string(APPEND cue_rows "{\"${name}\", (const unsigned char[]){${bytes}}, ${size}},\n")
endforeach()
file(CONFIGURE OUTPUT generated/cue_bytes.h CONTENT [[
static const built_in_file FILES[] = {${cue_rows}};
]])
target_include_directories(tutti-server PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
