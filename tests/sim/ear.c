#include "tests/sim/ear.h"

#include <math.h>

#include "tests/support/made_song.h"

static const double BPM = 123.7, LEVEL = 0.9;
/* A single dropped sample bends the wave by 1.2e-3; rounding to 16 bits, by a tenth of that. */
static const float CLICK_BEND = 5e-4F;
enum { BEATS = 32, CYCLES = 160 };

static double cycle_frames(void) { return (double)ear_song()->arrangements[0].frames / CYCLES; }

static double tone(const song_shape *song, int arrangement, int layer, int channel, int64_t frame) {
    (void)song, (void)arrangement, (void)layer;
    return LEVEL * sin(2 * M_PI * (double)frame / cycle_frames() + channel * M_PI / 2);
}

const song_shape *ear_song(void) {
    static song_shape song;
    if (!song.id) song = made_song_shape(BPM, 4, BEATS / 4, 1, 1);
    return &song;
}

const shelf *ear_shelf(void) {
    static shelf held;
    if (!held.count) made_song_shelve(&held, ear_song(), 2, tone);
    return &held;
}

double ear_lead_s(const float frame[2], double song_time_s) {
    if (fabs(hypotf(frame[0], frame[1]) - LEVEL) > 0.01) return NAN;
    /* Worked out apart from the core: each pass starts on the frame nearest to its true time. */
    const double pass_s = BEATS * 60 / BPM, pass_frame = round(floor(song_time_s / pass_s) * pass_s * SONG_RATE);
    const double heard_frame = atan2f(frame[0], frame[1]) / (2 * M_PI) * cycle_frames();
    return remainder(heard_frame - (song_time_s * SONG_RATE - pass_frame), cycle_frames()) / SONG_RATE;
}

bool ear_hears_click(const float *frames, int count, float recent[2]) {
    bool click = false;
    for (int i = 0; i < count; i++) {
        click |= fabsf(frames[2 * i] - 2 * recent[1] + recent[0]) > CLICK_BEND;
        recent[0] = recent[1];
        recent[1] = frames[2 * i];
    }
    return click;
}
