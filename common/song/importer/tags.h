/* What a file's tags say of its tempo and its loop. */
#pragma once

#include "song/importer/audio_file.h"

/* Sets `tag_bpm`, and the loop unless the hints have one. */
void tags_read(const char *path, audio_hints *hints);
