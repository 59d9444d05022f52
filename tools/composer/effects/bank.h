/* The sound effects as the cue bank that is built into the server. */
#pragma once

#include "effects/sounds.h"
#include "os/failure.h"

/* Writes song.json and segments/ into the folder. Each sound is at SONG_RATE, and followed by its guard. */
bool bank_write(const char *folder, const track sounds[SOUND_COUNT], failure *why);
