/* What the importer made of a song, as `tutti check --json` prints it and the host console shows it. */
#pragma once

#include "song/import.h"

json_t *report_song(const imported_song *imported);
