/* The command line of `tutti render`. */
#pragma once

#include "core/music/seats.h"
#include "core/music/timeline.h"

enum { RENDER_MAX_SWITCHES = 1000 };

typedef struct {
    int64_t frame;
    const char *arrangement;
} switch_option;

typedef struct {
    char **songs;
    int song_count;
    const char *folder;
    int64_t from_frame, frames;
    int seed; /* 0 if it is not given */
    int mode; /* a seat_mode, or -1 likewise */

    const char *config, *library, *session; /* each may be NULL, and all are without a config */

    /* Only without a config: */
    int speaker_count, switch_count;
    const switch_option *switches; /* earliest first */
    switch_point point;
} render_options;

/* Ends the program if it has a mistake. */
render_options render_options_parse(int argc, char **argv);
