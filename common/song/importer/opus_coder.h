/* Audio to Ogg Opus in memory, and back. */
#pragma once

#include "os/files.h"
#include "song/importer/stereo.h"

/* The same input always gives the same bytes, which the caller frees. A bitrate of 0 is a transparent one. */
bool opus_coder_encode(const stereo *frames, int count, int channels, int bitrate_kbps, blob *encoded, failure *why);

/* The first `count` frames. */
bool opus_coder_decode(blob encoded, stereo *frames, int count, failure *why);
