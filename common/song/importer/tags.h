/* The tempo in a file's tags, which the decoding libraries do not give out. */
#pragma once

/* From an ID3v2 TBPM frame, or a Vorbis comment named BPM or TEMPO, near either end of the file. 0 if there is none. */
double tags_read_bpm(const char *path);
