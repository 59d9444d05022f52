#include "audio/changeover.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "audio/backend.h"
#include "core/dsp/fade.h"
#include "os/memory.h"

enum {
    LEARNING_FRAMES = STREAM_USUAL_RATE * 3 / 10,
    FADE_FRAMES = STREAM_USUAL_RATE / 50, /* as long as the player's fade in */
    MAX_TAIL_FRAMES = STREAM_USUAL_RATE / 2,
    LEAVING_FRAMES = STREAM_USUAL_RATE, /* for the tail to be heard */
};

static const double FRAME_NS = 1e9 / STREAM_USUAL_RATE;

/* What the spare stream is doing. */
enum { SPARE_NONE, SPARE_COMING, SPARE_LEAVING, SPARE_LEFT };

static atomic_int spare_state, current_slot;

static struct {
    stream_request request;
    changeover_streams streams;
    int channels;
    char followed[DEVICE_NAME_BYTES];

    /* The audio thread's while there is a spare. */
    double next_heard_ns[CHANGEOVER_SLOTS];
    bool has_come;
    int spare_frames; /* in its present state */
    float *tail;      /* the last of the old stream's sound; NULL if the default is not followed */
    int tail_frames, tail_played;
} self;

void changeover_init(const stream_request *request, int channels, const char *followed, changeover_streams streams) {
    self = (__typeof__(self)){.request = *request, .streams = streams, .channels = channels};
    spare_state = SPARE_NONE;
    current_slot = 0;
    if (!followed) return;
    snprintf(self.followed, sizeof self.followed, "%s", followed);
    self.tail = memory_new((size_t)MAX_TAIL_FRAMES * channels, sizeof *self.tail);
}

void changeover_release(void) {
    free(self.tail);
    self.tail = NULL;
}

static void close_spare_if(int state) {
    if (atomic_compare_exchange_strong(&spare_state, &state, SPARE_NONE)) self.streams.close(!current_slot);
}

bool changeover_tend(const char *default_address) {
    const bool has_changed = self.tail && *default_address && strcmp(default_address, self.followed) != 0;
    close_spare_if(SPARE_LEFT);
    if (has_changed) close_spare_if(SPARE_COMING);
    if (has_changed && spare_state == SPARE_NONE) {
        snprintf(self.followed, sizeof self.followed, "%s", default_address);
        self.spare_frames = self.has_come = 0;
        spare_state = SPARE_COMING;
        if (!self.streams.open(!current_slot, default_address)) close_spare_if(SPARE_COMING);
    }
    return spare_state != SPARE_NONE;
}

/* The old stream's sound from now until the new one's is heard, with a fade. If it has stopped, there is none. */
static void render_tail(double ahead_ns) {
    const double frames = fmax(0, ahead_ns / FRAME_NS) + FADE_FRAMES;
    self.tail_played = 0;
    self.tail_frames = frames <= MAX_TAIL_FRAMES ? (int)frames : 0;
    if (!self.tail_frames) return;
    self.request.on_period(&(stream_period){.samples = self.tail, .frames = self.tail_frames, .stamp_ns = NAN});
    for (int left = 0; left < FADE_FRAMES; left++)
        for (int c = 0; c < self.channels; c++)
            self.tail[(self.tail_frames - 1 - left) * self.channels + c] *= fade_in((float)left / FADE_FRAMES);
}

static void play_spare(stream_period period) {
    memset(period.samples, 0, (size_t)period.frames * self.channels * sizeof(float));
    if (spare_state == SPARE_COMING) {
        period.moved |= !self.has_come;
        self.has_come = true;
        self.spare_frames += isnan(period.stamp_ns) ? 0 : period.frames;
        self.request.on_coming_period(&period);
    } else if (spare_state == SPARE_LEAVING) {
        if (period.moved || period.after_gap) self.tail_played = self.tail_frames; /* it would be out of time */
        const int left = self.tail_frames - self.tail_played, count = left < period.frames ? left : period.frames;
        memcpy(period.samples, self.tail + (size_t)self.tail_played * self.channels,
               (size_t)count * self.channels * sizeof(float));
        self.tail_played += count;
    }
}

static bool takes_over(int slot) {
    return slot != current_slot && spare_state == SPARE_COMING && self.spare_frames >= LEARNING_FRAMES &&
           atomic_compare_exchange_strong(&spare_state, &(int){SPARE_COMING}, SPARE_LEAVING);
}

void changeover_pass(int slot, stream_period period) {
    const double heard_ns = isnan(period.stamp_ns) ? self.next_heard_ns[slot] : period.stamp_ns + period.queued_ns;
    self.next_heard_ns[slot] = heard_ns + period.frames * FRAME_NS;
    period.takes_over = takes_over(slot);
    if (period.takes_over) {
        render_tail(heard_ns - self.next_heard_ns[!slot]);
        current_slot = slot;
        self.spare_frames = 0;
    }
    if (slot != current_slot) {
        play_spare(period);
        return;
    }
    self.request.on_period(&period);
    if (spare_state == SPARE_LEAVING && (self.spare_frames += period.frames) > LEAVING_FRAMES) spare_state = SPARE_LEFT;
}
