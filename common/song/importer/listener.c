#include "song/importer/listener.h"

#include <ebur128.h>
#include <math.h>
#include <soxr.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "os/memory.h"
#include "song/importer/decoded_copy.h"
#include "song/importer/onsets.h"

enum {
    BLOCK_FRAMES = 4096,
    STEPS_PER_SECOND = SONG_RATE / SOUND_STEP_FRAMES,
    MP3_PADDING_FRAMES = 2 * 1152, /* an encoder fills its last packet and adds another */
};

/* Takes the bass down, which would otherwise be most of every sketch. */
static const float EMPHASIS = 0.9f;

struct listener {
    track *heard;
    audio_file *file;
    decoded_copy *copy;
    ebur128_state *meter; /* NULL unless the loudness is wanted */
    soxr_t resampler;
    /* In the file's own frames, from the track's origin. */
    int64_t position, end, first_sound, end_of_sound;
    bool ended;
    int64_t steps; /* whose level is known */
    double step_energy, point_energy;
    float mono[BLOCK_FRAMES];
    size_t mono_taken, mono_count;
    int64_t sketched_steps;
    float ring[SPECTRUM_RING_SAMPLES];
    float waveform[2 + SOUND_STEP_SAMPLES]; /* a step, after the last two samples of the one before */
};

static int64_t at_song_rate(int64_t frames, const track *each) {
    return llround((double)frames * SONG_RATE / each->format.rate);
}

static bool has_loop_points(const draft *work, const track *each) {
    const audio_hints *hints = &each->format.hints;
    const int64_t length = each->format.stated_frames;
    /* Some programs write the end one frame late. */
    return !each->is_cue && recipe_uses_loop_points(&work->wishes) && hints->loop_end <= length + 1 &&
           at_song_rate(hints->loop_end - hints->loop_start, each) > 2 * SONG_MIN_FRAMES &&
           (hints->loop_start > 0 || hints->loop_end < length - 1);
}

listener *listener_open(const draft *work, track *each, failure *why) {
    const audio_hints hints = each->format.hints;
    audio_file *file = audio_file_open(each->path, each->label, &each->format, why);
    each->format.hints = hints;
    if (!file) return NULL;
    if (has_loop_points(work, each)) {
        each->origin = hints.loop_start;
    } else {
        each->format.hints.loop_end = 0;
        if (each->format.edges_guessed) each->origin = recipe_mp3_delay(&work->wishes);
    }
    each->slack_frames =
        each->format.edges_guessed ? (int)at_song_rate(MP3_PADDING_FRAMES, each) : TRACK_ROUNDING_FRAMES;
    const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_LQ, 0);
    listener *self = memory_new(1, sizeof *self);
    self->heard = each;
    self->file = file;
    self->copy = decoded_copy_open(each);
    self->end = each->format.hints.loop_end ? hints.loop_end - each->origin : INT64_MAX;
    self->resampler = memory_checked(soxr_create(each->format.rate, ONSETS_RATE, 1, NULL, NULL, &quality, NULL));
    if (draft_is_lone(work)) self->meter = ebur128_init(STEREO_CHANNELS, each->format.rate, EBUR128_MODE_I);
    const bool has_audio = !each->origin || each->origin < each->format.stated_frames;
    if ((has_audio || FAIL(why, "%s: holds no audio", each->label)) &&
        draft_check_length(work, (double)at_song_rate(each->format.stated_frames, each), why) &&
        (!each->origin || audio_file_seek(file, each->origin, why)))
        return self;
    listener_close(self);
    return NULL;
}

static int64_t start_of_step(const listener *self, int64_t step) {
    return step * self->heard->format.rate / STEPS_PER_SECOND;
}

static void end_step(listener *self) {
    sound *kept = self->heard->sound;
    const int64_t step = self->steps++, start = start_of_step(self, step), point = step / SOUND_OUTLINE_STEPS;
    const double mean_square = self->step_energy / STEREO_CHANNELS / (double)(start_of_step(self, step + 1) - start);
    self->step_energy = 0;
    if (self->end_of_sound > start) {
        while (kept->sounding_steps < step) kept->ending[kept->sounding_steps++ % SOUND_ENDING_STEPS] = 0;
        kept->ending[kept->sounding_steps++ % SOUND_ENDING_STEPS] = sound_level_of(mean_square);
    }
    self->point_energy += mean_square / SOUND_OUTLINE_STEPS;
    if (self->steps % SOUND_OUTLINE_STEPS || point >= SOUND_OUTLINE_SIZE) return;
    kept->outline[kept->outline_size++] = sound_level_of(self->point_energy);
    self->point_energy = 0;
}

static bool is_audible(stereo frame) {
    return fabsf(frame.channel[0]) > TRACK_AUDIBLE_SAMPLE || fabsf(frame.channel[1]) > TRACK_AUDIBLE_SAMPLE;
}

/* Frames that all lie in one step. */
static void take_frames(listener *self, const stereo *frames, int count) {
    float energy = 0;
    int differing = 0, audible = 0, first = 0, end = count;
    float *mono = self->mono + self->mono_count;
#pragma omp simd reduction(+ : energy) reduction(| : differing, audible)
    for (int i = 0; i < count; i++) {
        const float left = frames[i].channel[0], right = frames[i].channel[1];
        energy += left * left + right * right;
        differing |= left != right;
        audible |= (fabsf(left) > TRACK_AUDIBLE_SAMPLE) | (fabsf(right) > TRACK_AUDIBLE_SAMPLE);
        mono[i] = (left + right) / 2;
    }
    if (audible) {
        while (!is_audible(frames[first])) first++;
        while (!is_audible(frames[end - 1])) end--;
        if (!self->end_of_sound) self->first_sound = self->position + first;
        self->end_of_sound = self->position + end;
    }
    self->heard->is_stereo |= differing;
    self->step_energy += energy;
    self->mono_count += count;
    self->position += count;
    if (self->position == start_of_step(self, self->steps + 1)) end_step(self);
}

static bool finish(listener *self, failure *why) {
    track *each = self->heard;
    self->ended = true;
    end_step(self);
    each->frames = at_song_rate(self->position, each);
    each->silent_frames = at_song_rate(self->first_sound, each);
    each->audible_frames = at_song_rate(self->end_of_sound, each);
    if (self->meter) ebur128_loudness_global(self->meter, &each->lufs);
    return each->frames > 0 || FAIL(why, "%s: holds no audio", each->label);
}

static bool read_block(listener *self, failure *why) {
    stereo block[BLOCK_FRAMES];
    self->mono_taken = self->mono_count = 0;
    if (self->ended) {
        memset(self->mono, 0, sizeof self->mono);
        self->mono_count = BLOCK_FRAMES;
        return true;
    }
    const int count = audio_file_read(self->file, block, (int)MIN(BLOCK_FRAMES, self->end - self->position), why);
    if (count < 0) return false;
    decoded_copy_write(self->copy, block, count);
    if (self->meter) ebur128_add_frames_float(self->meter, block->channel, count);
    for (int done = 0; done < count; done = (int)self->mono_count)
        take_frames(self, block + done, (int)MIN(count - done, start_of_step(self, self->steps + 1) - self->position));
    if (at_song_rate(self->position, self->heard) > SONG_MAX_FRAMES)
        return FAIL(why, "%s: lasts over the limit of %d hours", self->heard->label, SONG_MAX_HOURS);
    return (count == BLOCK_FRAMES && self->position < self->end) || finish(self, why);
}

/* SplitMix64's mixing of a counter. */
static uint64_t signs_of(int64_t step) {
    uint64_t bits = (uint64_t)(step + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* Blocks grow longer with time, so that a short loop fills several and a song fills them all. */
static void sketch_step(listener *self, const float *samples) {
    sound *kept = self->heard->sound;
    const int64_t step = self->sketched_steps++;
    const int block = (int)(3 * sqrt((double)step / STEPS_PER_SECOND)) % SOUND_BLOCKS;
    const uint64_t signs = signs_of(step);
    float *sums = kept->sketch + block * SOUND_STEP_SAMPLES, *now = self->waveform + 2, own = 0, one = 0, two = 0;
    memcpy(self->waveform, now + SOUND_STEP_SAMPLES - 2, 2 * sizeof *now);
    memcpy(now, samples, SOUND_STEP_SAMPLES * sizeof *now);
#pragma omp simd reduction(+ : own, one, two)
    for (int i = 0; i < SOUND_STEP_SAMPLES; i++) {
        own += now[i] * now[i];
        one += now[i] * now[i - 1];
        two += now[i] * now[i - 2];
    }
    for (int i = 0; i < SOUND_STEP_SAMPLES; i++)
        sums[i] += (float)(1 - 2 * (int)(signs >> i & 1)) * (now[i] - EMPHASIS * now[i - 1]);
    kept->lag_sums[0] += own;
    kept->lag_sums[1] += one;
    kept->lag_sums[2] += two;
}

static float sign_of(int64_t stretch) { return (float)(1 - 2 * (int)(signs_of(stretch) & 1)); }

static void wrap_step(listener *self, const float *samples) {
    const int64_t position = self->sketched_steps * SOUND_STEP_SAMPLES, stretch = position / SPECTRUM_GAIN_SAMPLES;
    spectrum_wrap(self->ring, position, samples, SOUND_STEP_SAMPLES, sign_of(stretch), sign_of(stretch + 1));
}

bool listener_read(listener *self, float *samples, int count, failure *why) {
    for (size_t done = 0, taken, made; done < (size_t)count; done += made) {
        if (self->mono_taken == self->mono_count && !read_block(self, why)) return false;
        const soxr_error_t error =
            soxr_process(self->resampler, self->mono + self->mono_taken, self->mono_count - self->mono_taken, &taken,
                         samples + done, count - done, &made);
        if (error) return FAIL(why, "resampling failed: %s", error);
        self->mono_taken += taken;
    }
    for (int i = 0; i < count; i += SOUND_STEP_SAMPLES) {
        wrap_step(self, samples + i);
        sketch_step(self, samples + i);
    }
    if (listener_has_ended(self)) spectrum_of_ring(&self->heard->sound->spectrum, self->ring);
    return true;
}

bool listener_has_ended(const listener *self) { return self->ended && self->sketched_steps >= self->steps; }

void listener_close(listener *self) {
    if (!self) return;
    audio_file_close(self->file);
    decoded_copy_close(self->copy);
    soxr_delete(self->resampler);
    if (self->meter) ebur128_destroy(&self->meter);
    free(self);
}
