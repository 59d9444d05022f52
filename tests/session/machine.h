/* The real server, from its command table to its state folder, on a simulated clock and with no sockets. */
#pragma once

#include "server/session/session.h"

enum { SONG_LOOP, SONG_PIECE, SONG_SUITE, SONG_COUNT, DAY_S = 86400 };

/* The first is always there. The others are on a drive, which may be late. */
extern const char *const SONG_TITLES[SONG_COUNT];

typedef struct {
    frame_time true_time; /* since a midnight */
    frame_time offset;    /* from that to the server's clock */
    bool is_up;           /* running, and not asleep */
    bool has_drive;
    int versions[SONG_COUNT];
    size_t bytes_written;
    bool logs;
} machine_state;

extern machine_state machine;

static inline frame_time machine_now(void) { return machine.true_time + machine.offset; }

/* With an empty state folder. */
void machine_install(void);
void machine_remove(void);

void machine_start(void);

/* Without `cleanly`, nothing more reaches the disk. */
void machine_stop(bool cleanly);

/* Its clock has stood still since `slept_at`, a true time. */
void machine_wake(frame_time slept_at);

void machine_tick(void);

/* Brings the library up to date with `has_drive` and `versions`. */
void machine_scan_songs(void);

/* Any song that the server has ever had, as a speaker keeps it. */
const song *machine_find_song(const hash *id);

void machine_write_config(const char *text);

/* A command of `tutti ctl`, in which a speaker is its id. Returns the answer, or NULL if it was refused. */
__attribute__((format(printf, 2, 3))) json_t *machine_command(const char *session_name, const char *format, ...);

/* Fails the test if the command was refused, and frees the answer. */
void machine_confirm(json_t *answer);
