/* A simulated speaker: the real follower, which takes the real state messages, on a simulated connection.
 * Its clock is perfect once it has learnt it. */
#pragma once

#include "core/follower/messages.h"
#include "tests/session/machine.h"

enum { DEVICE_COUNT = 6 };

/* What a speaker has been told, in the clock of one epoch. */
typedef struct {
    uint32_t epoch; /* 0 for nothing */
    frame_time offset, told_at;
    score music;
    state_playlist rest; /* which goes on after the score's timeline */
    double master, own;  /* volumes, of which a mute is 0 */
    double levels[SONG_MAX_LAYERS];
} device_score;

typedef struct {
    speaker_hello hello;
    bool is_stopped; /* its output, as by a call */
    bool is_on, is_cut_off, is_connected, is_due, has_new_score;
    frame_time connected_at, retry_at, reported_at, lost_at;
    double wake_ns;
    device_score playing;
} device;

/* What sounds at a moment. All is zero in silence. */
typedef struct {
    uint64_t song_id;
    int arrangement;
    frame_time into_pass;
    frame_time first_beat; /* in true time */
} device_sound;

extern device devices[DEVICE_COUNT];

/* If set, called before a device goes over to a new score. */
extern void (*device_on_score)(const device *self, const device_score *next);

/* All are off. The last two are phones. */
void devices_init(const char *session_name);

/* Switching off closes its connection, unless it is cut off. */
void device_switch(device *self, bool on);

/* The server has closed every connection. */
void devices_disconnect(void);

/* The devices lose their connections and play on. */
void crash_and_start_server(void);

/* Each takes its state, if that is due. */
void devices_receive(void);

/* At the present time: each connects and reports, the server ticks, and they receive. */
void devices_run(void);

/* Whether it has the server's latest word, and has had for a while. */
bool device_is_settled(const device *self, frame_time for_at_least);

/* As the speaker will have extended it by then, if it is told nothing more. */
timeline device_timeline_at(const device_score *of, frame_time true_time);

device_sound device_sound_at(const device_score *of, frame_time true_time);
int device_seat(const device_score *of);
