#include "core/tuning/survey.h"

#include <math.h>
#include <string.h>

#include "core/tuning/first_arrival.h"

_Static_assert((int)SURVEY_MIN_RATE == RECORDING_MIN_RATE && (int)SURVEY_MAX_RATE == RECORDING_MAX_RATE, "one range");

enum {
    FIRST_LOOK_FRAMES = SONG_RATE * 17 / 10,
    LOUD_LOOK_FRAMES = SONG_RATE * 6 / 10,
    HIDDEN_LOOK_FRAMES = SONG_RATE * 2,
    LATEST_ONSET_FRAMES = SONG_RATE / 2, /* by when even the slowest speaker is heard */
    CRYSTAL_RANGES = 4,                  /* each of BLOCK_DRIFT either way, which makes 600 ppm */
    SCOUTS = 5,                          /* signals in which one look seeks the microphone's rate */
};

/* Within one block, a drift of more than this smears the treble. */
static const double BLOCK_DRIFT = 150e-6;
/* A speaker's own clock may drift from the others', as a browser's does. A look shares this many steps of drift among
 * its signals, to search that with. */
static const double SEARCH_STEPS = 240, MAX_OWN_DRIFT = 450e-6;
/* With this a level is good to about 0.1 dB, and with the least that is sure to about 0.6. */
static const double LEVEL_CLARITY_DB = 40;
/* The two bands have found the same arrival if they are within this. */
static const double SAME_ARRIVAL_STEPS = 0.4 * STEPS_PER_MS;

/* Where a signal was heard, in terms that hold whatever the microphone's rate proves to be. */
typedef struct {
    double speed;                    /* of the microphone against this speaker */
    double due_frames, heard_frames; /* from the first sample, by the server and by the microphone */
    double step;                     /* in its response */
    round_verdict verdict;
    double clarity_db, phase;
} sighting;

struct survey {
    tuning_round round;
    bool is_listening;
    double from_frame, to_frame; /* of the sound that is wanted */
    double first_frame, next_look_frame;
    double marked_frame; /* the best time of one sample, for the delays to count from */
    int marked_count;
    double speed; /* of the microphone's crystal; 0 while that is not known */
    int next_scout;
    sighting by_band[ROUND_MAX_SIGNALS][BAND_COUNT], sightings[ROUND_MAX_SIGNALS]; /* the second are believed */
    round_report report;
    response room;
    recording heard;
    float samples[];
};

size_t survey_bytes(double rate_hz) { return sizeof(survey) + recording_capacity(rate_hz) * sizeof(float); }

survey *survey_init(void *memory, double rate_hz) {
    survey *self = memory;
    recording_init(&self->heard, rate_hz, self->samples);
    response_init(&self->room);
    return self;
}

static double offset_frames(const round_signal *signal) { return signal->offset_ms * SONG_RATE / 1000; }

static void stop_listening(survey *self) {
    if (self->is_listening) {
        recording_erase(&self->heard);
        memset(self->room.blocks, 0, sizeof self->room.blocks);
    }
    self->is_listening = false;
}

void survey_begin(survey *self, const tuning_round *round) {
    stop_listening(self);
    if (!round || !round->count) return;
    double earliest = INFINITY, latest = -INFINITY;
    for (int i = 0; i < round->count; i++) {
        earliest = fmin(earliest, offset_frames(&round->signals[i]));
        latest = fmax(latest, offset_frames(&round->signals[i]));
    }
    self->round = *round;
    self->is_listening = true;
    self->from_frame = (double)round->start_frame + earliest - BLOCK_LEAD_STEPS * STEP_FRAMES;
    self->to_frame = (double)round->end_frame + latest + ROUND_TAIL_FRAMES;
    self->next_look_frame = (double)round->start_frame + (round->hidden ? HIDDEN_LOOK_FRAMES : FIRST_LOOK_FRAMES);
    self->report = (round_report){.count = round->count};
    memset(self->by_band, 0, sizeof self->by_band);
}

void survey_hear(survey *self, const float *samples, int count, double frame) {
    if (!self->is_listening ||
        (!self->heard.count && frame + count * SONG_RATE / self->heard.rate_hz < self->from_frame))
        return;
    if (!self->heard.count) survey_mark_time(self, self->first_frame = frame);
    recording_add(&self->heard, samples, count);
}

void survey_mark_time(survey *self, double frame) {
    if (self->heard.count == self->heard.capacity) return;
    self->marked_frame = frame;
    self->marked_count = self->heard.count;
}

void survey_note_gap(survey *self) {
    if (self->is_listening && self->heard.count) self->report.fault = FAULT_LOST;
}

/* The frame of a signal that is due at the first sample, to a whole step. */
static int64_t zero_frame_of(const survey *self, int index) {
    return STEP_FRAMES * (int64_t)floor((self->first_frame - offset_frames(&self->round.signals[index])) / STEP_FRAMES);
}

static bool correlate(survey *self, int index) {
    return response_correlate(&self->room, &self->heard, &self->round, self->round.signals[index].seed,
                              zero_frame_of(self, index));
}

static int in_recording(const survey *self, double frame) {
    return (int)fmax(0, fmin(frame - self->first_frame, RECORDING_FRAMES));
}

/* Music fills the whole recording. A round that is played aloud has a hush before its signals and after them. */
static void read_for_timing(survey *self, noise_band band, double speed) {
    const double onset_frame = self->from_frame + BLOCK_LEAD_STEPS * STEP_FRAMES + LATEST_ONSET_FRAMES;
    recording_read(&self->heard, band, speed);
    if (self->round.hidden)
        recording_whiten(&self->heard, true, 0, RECORDING_FRAMES);
    else
        recording_whiten(&self->heard, false, in_recording(self, onset_frame),
                         in_recording(self, (double)self->round.end_frame));
}

/* Stays 0 unless one of the next few signals is heard at some rate. */
static void find_speed(survey *self) {
    const int scouts = self->round.count < SCOUTS ? self->round.count : SCOUTS;
    double best_db = 0;
    for (int range = 0; range < CRYSTAL_RANGES; range++) {
        const double error = (2 * range + 1 - CRYSTAL_RANGES) * BLOCK_DRIFT;
        read_for_timing(self, BAND_LOW, 1 + error);
        for (int i = 0; i < scouts; i++) {
            if (!correlate(self, (self->next_scout + i) % self->round.count)) continue;
            const double drift = response_find_drift(&self->room, &self->heard, 0, BLOCK_DRIFT);
            if (!(first_arrival_clarity_db(&self->room) > best_db)) continue;
            best_db = first_arrival_clarity_db(&self->room);
            self->speed = (1 + error) * (1 + drift);
        }
    }
    self->next_scout = (self->next_scout + scouts) % self->round.count;
}

static void examine(survey *self, int index, double search_steps) {
    sighting *seen = &self->by_band[index][self->heard.band];
    const double speed = self->heard.speed;
    const double drift =
        response_find_drift(&self->room, &self->heard, seen->verdict == VERDICT_ROUGH ? seen->speed / speed - 1 : 0,
                            fmin(search_steps * response_drift_step(&self->room), MAX_OWN_DRIFT));
    const first_arrival direct = first_arrival_find(&self->room, &self->heard, drift);
    const double middle_frames = response_middle_step(&self->room) * STEP_FRAMES;
    *seen = (sighting){
        .verdict = direct.verdict, .clarity_db = direct.clarity_db, .phase = direct.phase, .step = direct.step};
    const bool lacks_level = self->round.for_levels && !self->report.is_final && direct.clarity_db < LEVEL_CLARITY_DB;
    if (lacks_level && seen->verdict == VERDICT_SURE) seen->verdict = VERDICT_ROUGH;
    seen->speed = speed * (1 + drift);
    seen->heard_frames = speed * (middle_frames + (direct.step - BLOCK_LEAD_STEPS) * STEP_FRAMES);
    seen->due_frames = (double)zero_frame_of(self, index) + middle_frames + offset_frames(&self->round.signals[index]) -
                       self->first_frame;
}

static void examine_band(survey *self, noise_band band) {
    bool is_read = false;
    for (int i = 0; i < self->round.count; i++) {
        if (self->report.findings[i].verdict == VERDICT_SURE || self->by_band[i][BAND_LOW].verdict == VERDICT_SURE)
            continue;
        if (!is_read) read_for_timing(self, band, self->speed);
        is_read = true;
        if (correlate(self, i)) examine(self, i, SEARCH_STEPS / self->round.count);
    }
}

/* The clearer band is believed. But a loudspeaker beams its treble, which may then arrive only by a reflection, so the
 * high band is not sure while the low one has found something earlier. */
static sighting choose_sighting(const sighting bands[BAND_COUNT]) {
    sighting low = bands[BAND_LOW], high = bands[BAND_HIGH];
    if (low.verdict == VERDICT_SURE || (high.verdict != VERDICT_SURE && low.clarity_db >= high.clarity_db)) return low;
    if (high.verdict == VERDICT_SURE && low.verdict == VERDICT_ROUGH && low.step < high.step - SAME_ARRIVAL_STEPS)
        high.verdict = VERDICT_ROUGH;
    return high;
}

/* The median, since a speaker's own clock may be moving. */
static void settle_speed(survey *self) {
    double speeds[ROUND_MAX_SIGNALS];
    int count = 0;
    for (int i = 0; i < self->round.count; i++) {
        if (self->report.findings[i].verdict < VERDICT_ROUGH) continue;
        int place = count++;
        for (; place && speeds[place - 1] > self->sightings[i].speed; place--) speeds[place] = speeds[place - 1];
        speeds[place] = self->sightings[i].speed;
    }
    if (count) self->speed = (speeds[count / 2] + speeds[(count - 1) / 2]) / 2;
    if (!count && self->report.is_final) self->speed = 0;
}

/* From only as much of the signal as has been heard in full. */
static void measure_level(survey *self, int index, double unit) {
    const sighting *seen = &self->sightings[index];
    const int64_t zero_frame = zero_frame_of(self, index);
    const int64_t first_heard = zero_frame + (int64_t)((BLOCK_LEAD_STEPS - seen->step) * STEP_FRAMES);
    tuning_round part = self->round;
    const int64_t last_heard = first_heard + (int64_t)self->heard.step_count * STEP_FRAMES - 2 * (int64_t)SLICE_FRAMES;
    if (part.start_frame < first_heard + SLICE_FRAMES) part.start_frame = first_heard + SLICE_FRAMES;
    if (part.end_frame > last_heard) part.end_frame = last_heard;
    response *room = &self->room;
    if (!response_correlate(room, &self->heard, &part, part.signals[index].seed, zero_frame)) return;
    response_sum(room, &self->heard, seen->speed / self->heard.speed - 1, room->first_block, room->end_block);
    const double weight = recording_mean_weight(&self->heard, (int)((part.start_frame - first_heard) / STEP_FRAMES),
                                                (int)((part.end_frame - first_heard) / STEP_FRAMES));
    self->report.findings[index].level_db = 10 * log10(first_arrival_energy(room, seen->step) / unit / weight / weight);
}

static void measure_levels(survey *self, uint64_t signals) {
    const double unit = recording_weigh_for_level(&self->heard) * NOISE_LOUD_AMPLITUDE * NOISE_LOUD_AMPLITUDE;
    for (int i = 0; i < self->round.count; i++)
        if (signals >> i & 1) measure_level(self, i, unit);
}

static void examine_all(survey *self) {
    uint64_t newly_sure = 0;
    examine_band(self, BAND_LOW);
    if (self->round.hidden && recording_has_band(&self->heard, BAND_HIGH)) examine_band(self, BAND_HIGH);
    for (int i = 0; i < self->round.count; i++) {
        if (self->report.findings[i].verdict == VERDICT_SURE) continue;
        const sighting seen = self->sightings[i] = choose_sighting(self->by_band[i]);
        self->report.findings[i] =
            (round_finding){.verdict = seen.verdict, .clarity_db = seen.clarity_db, .phase = seen.phase};
        newly_sure |= (uint64_t)(seen.verdict == VERDICT_SURE) << i;
    }
    if (newly_sure && !self->round.hidden) measure_levels(self, newly_sure);
    settle_speed(self);
    const double marked_after = self->marked_count * (SONG_RATE / self->heard.rate_hz);
    bool all_sure = true;
    for (int i = 0; i < self->round.count; i++) {
        round_finding *found = &self->report.findings[i];
        const sighting *seen = &self->sightings[i];
        if (found->verdict >= VERDICT_ROUGH)
            found->delay_ms = ((seen->heard_frames - marked_after) / self->speed + self->marked_frame -
                               self->first_frame - seen->due_frames) *
                              1000 / SONG_RATE;
        all_sure &= found->verdict == VERDICT_SURE;
    }
    self->report.is_final |= all_sure;
}

const round_report *survey_look(survey *self) {
    round_report *report = &self->report;
    if (!self->is_listening || !self->heard.count) return NULL;
    const double heard_to = self->first_frame + self->heard.count * (SONG_RATE / self->heard.rate_hz);
    const int interval = self->round.hidden ? HIDDEN_LOOK_FRAMES : LOUD_LOOK_FRAMES;
    report->is_final =
        heard_to >= self->to_frame || self->heard.count == self->heard.capacity || report->fault == FAULT_LOST;
    /* A look just before the last would only hold that one up. */
    if (!report->is_final && (heard_to < self->next_look_frame || heard_to > self->to_frame - interval / 2.0))
        return NULL;
    self->next_look_frame = heard_to + interval;
    if (report->fault != FAULT_LOST) report->fault = recording_fault(&self->heard);
    const bool is_usable = report->fault == FAULT_NONE || report->fault == FAULT_CLIPPED;
    if (is_usable && self->speed == 0) find_speed(self);
    if (is_usable && self->speed != 0) examine_all(self);
    if (report->is_final) stop_listening(self);
    return report;
}
