/* Decodes one Ogg Opus segment of a stem for the player. */
#pragma once

#include "core/music/segment_audio.h"
#include "song/song.h"

/* Checks that the untrusted bytes have the hash, channels and length that the manifest gives, and decodes them
 * at the song's gain. The caller frees `audio->samples`. Any thread; takes some milliseconds. */
bool segment_decode(const song *packed, segment_key key, const void *bytes, size_t size, segment_audio *audio,
                    failure *why);
