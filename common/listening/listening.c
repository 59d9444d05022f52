#include "listening/listening.h"

#include <stdlib.h>

#include "core/tuning/survey.h"
#include "listening/microphone.h"
#include "net/wire_tuning.h"
#include "os/memory.h"
#include "os/monotonic.h"

static const double REPORT_NS = 1e9;

static survey *ear;
static double ear_rate_hz, reported_ns;
static tuning_task task;
static clock_map server_clock;
static bool has_exact_clock;

bool listening_open(const char *device, failure *why) { return microphone_open(device, why); }

void listening_close(void) {
    microphone_close();
    free(ear);
    ear = NULL;
}

bool listening_take_task(const json_t *message, const clock_map *clock, failure *why) {
    const int before = task.round_id;
    if (!wire_read_tuning_task(message, &task, why)) return false;
    /* Also within a round: a young clock's rate is too rough to be carried to the end of a long one. */
    if (clock) server_clock = *clock, has_exact_clock = true;
    if (task.round_id == before) return true;
    if (!clock) {
        server_clock = (clock_map){.offset_ns = 1e9 * (double)task.now_frame / SONG_RATE - (double)monotonic_ns()};
        has_exact_clock = false;
    }
    if (ear) survey_begin(ear, &task.round);
    return true;
}

static void hear(const microphone_sound *sound) {
    if (!ear || sound->rate_hz != ear_rate_hz) {
        free(ear);
        ear_rate_hz = sound->rate_hz;
        ear = survey_init(memory_new(1, survey_bytes(ear_rate_hz)), ear_rate_hz);
        survey_begin(ear, &task.round);
    }
    if (sound->after_gap) survey_note_gap(ear);
    const double frame = timeline_frame_at(clock_map_server_ns(&server_clock, sound->first_ns));
    if (has_exact_clock) survey_mark_time(ear, frame);
    survey_hear(ear, sound->samples, sound->count, frame);
}

bool listening_step(json_t **report, failure *why) {
    microphone_sound sound;
    *report = NULL;
    do {
        if (!microphone_read(&sound, why)) return false;
        if (sound.count) hear(&sound);
    } while (sound.count);
    const round_report *found = ear ? survey_look(ear) : NULL;
    if (!found && (!ear || (double)monotonic_ns() < reported_ns + REPORT_NS)) return true;
    reported_ns = (double)monotonic_ns();
    *report = wire_round_report(found ? task.round_id : 0, found);
    return true;
}
