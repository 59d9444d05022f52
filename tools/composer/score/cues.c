#include "score/cues.h"

#include "score/score.h"
#include "synth/dynamics.h"
#include "synth/effects.h"
#include "synth/filter.h"

enum {
    BAR_FRAMES = 60 * SYNTH_RATE / SCORE_BPM * SCORE_BEATS_PER_BAR,
    SPARE_FRAMES = 4 * SYNTH_RATE, /* tracks wrap round, so the tails get room to end in */
};

static const double A2_HZ = 110, A5_HZ = 880;
static const double CEILING_DB = -3;

/* One way in which a piece of metal rings. Nothing is quite round, so each is two tones that beat. */
typedef struct {
    double hz, beat_hz, level;
    double rise_s, decay_s; /* time constants */
    double sag;             /* the share by which it starts sharp */
} ringing;

static void ring(track *audio, ringing mode) {
    oscillator low = {0}, high = {0};
    for (int frame = 0; frame < audio->frames - SPARE_FRAMES; frame++) {
        const double seconds = (double)frame / SYNTH_RATE, hz = mode.hz * (1 + mode.sag * exp(-2 * seconds));
        oscillator_tune(&low, hz);
        oscillator_tune(&high, hz + mode.beat_hz);
        audio->samples[frame] += mode.level * (1 - exp(-seconds / mode.rise_s)) * exp(-seconds / mode.decay_s) *
                                 (oscillator_sine(&low) + 0.4 * oscillator_sine(&high));
    }
}

/* A cast bell has a minor third among its partials, so one in A sounds the song's own chord. */
static void strike_bell(track *audio) {
    static const struct {
        double ratio, level, decay_s;
    } PARTIALS[] = {{0.5, 0.5, 1},     {1, 0.7, 0.75},    {1.189, 0.6, 0.6}, {1.498, 0.2, 0.45}, {2, 1, 0.5},
                    {2.51, 0.25, 0.2}, {2.66, 0.3, 0.18}, {3.01, 0.5, 0.25}, {4.17, 0.35, 0.12}, {5.43, 0.2, 0.07}};
    static const drum_patch CLAPPER = {.rattle = {1.2, 4200, 1, 0.004, 0, 0}, .drive = 1};
    for (unsigned i = 0; i < sizeof PARTIALS / sizeof *PARTIALS; i++)
        ring(audio,
             (ringing){A5_HZ * PARTIALS[i].ratio, 1.3 + 0.6 * i, PARTIALS[i].level, 3e-4, PARTIALS[i].decay_s, 0});
    drum_play(&CLAPPER, 0, 1, &(noise){1}, audio);
}

/* The low note sounds at once. The shimmer swells after it, and is what a phone's speaker plays. */
static void strike_gong(track *audio) {
    enum { SHIMMERS = 90 };
    static const double RATIOS[] = {1, 2, 2.98, 3.62, 4.04, 5.37, 6.1};
    static const drum_patch MALLET = {{{0.8, 190, 85, 0.02, 0.05}}, {0.9, 600, 0.8, 0.015, 0, 0}, 1};
    noise chance = {2};
    for (unsigned i = 0; i < sizeof RATIOS / sizeof *RATIOS; i++)
        ring(audio, (ringing){A2_HZ * RATIOS[i], 0.7 + 0.5 * i, 0.7 / (1 + 0.2 * i), 0.002, 1.4 - 0.08 * i, 0.015});
    for (int i = 0; i < SHIMMERS; i++) {
        const double height = (i + noise_phase(&chance)) / SHIMMERS;
        ring(audio, (ringing){420 * pow(12, height), 1 + 6 * noise_phase(&chance), 0.2 - 0.13 * height,
                              0.03 + 0.45 * height, 1.1 - 0.45 * height, 0.006});
    }
    drum_play(&MALLET, 0, 1, &chance, audio);
}

/* Air and a fifth climb two octaves to A in two bars, so one that starts on a bar line peaks on a bar line. */
static void rise(track *audio) {
    enum { FRAMES = 2 * BAR_FRAMES, STEP_FRAMES = BAR_FRAMES / SCORE_STEPS_PER_BAR, RELEASE_FRAMES = SYNTH_RATE / 100 };
    static const double RATIOS[] = {0.994, 1.006, 1.498};
    oscillator saws[sizeof RATIOS / sizeof *RATIOS] = {0};
    ladder filter = {0};
    noise chance = {3};
    for (int frame = 0; frame < FRAMES; frame++) {
        const double progress = (double)frame / FRAMES, hz = A5_HZ * pow(4, progress - 1);
        double sum = 3 * noise_next(&chance);
        for (unsigned i = 0; i < sizeof saws / sizeof *saws; i++) {
            oscillator_tune(&saws[i], hz * RATIOS[i]);
            sum += 0.3 * oscillator_wave(&saws[i], 0, 0);
        }
        ladder_tune(&filter, 700 * pow(13, progress), 0.65);
        const double flutter = 1 + 0.45 * progress * cos(2 * M_PI * frame / STEP_FRAMES);
        const double edges = fmin(1, fmin(frame, FRAMES - frame) / RELEASE_FRAMES);
        audio->samples[frame] = ladder_run(&filter, 0.4 * sum) * (0.25 + 0.75 * progress * progress) * flutter * edges;
    }
    effect_high_pass(audio, 200);
}

/* Several people, who are never quite together. */
static void clap_hands(track *audio) {
    static const double LATE_S[] = {0, 0.007, 0.016, 0.023};
    noise chance = {4};
    for (unsigned i = 0; i < sizeof LATE_S / sizeof *LATE_S; i++)
        drum_play(clap.drum, (int)(LATE_S[i] * SYNTH_RATE), 1 - 0.15 * i, &chance, audio);
}

static const struct {
    const char *name;
    void (*play)(track *audio);
    double seconds, fade_s, reverb;
    double lufs; /* all layers of the song together are near -13 */
} CUES[SCORE_CUES] = {{"bell", strike_bell, 2.6, 1, 0.2, -16},
                      {"clap", clap_hands, 0.8, 0.3, 0.35, -19},
                      {"gong", strike_gong, 4.4, 1.8, 0.3, -15},
                      {"riser", rise, 4.3, 0.4, 0.3, -16}};

const char *cues_name(int index) { return CUES[index].name; }

track cues_record(int index) {
    const int frames = (int)lround(CUES[index].seconds * TRACK_OUTPUT_RATE);
    track dry = track_new(frames * TRACK_OVERSAMPLING + SPARE_FRAMES, SYNTH_RATE),
          room = track_new(dry.frames, SYNTH_RATE);
    CUES[index].play(&dry);
    track_mix(&room, &dry, CUES[index].reverb);
    effect_reverb(&room, 1.3);
    track_mix(&dry, &room, 1);
    dynamics_set_loudness(&dry, CUES[index].lufs);
    dynamics_soften(&dry, CEILING_DB);
    track audio = track_decimate(&dry);
    audio.frames = frames;
    const double fade_frames = CUES[index].fade_s * TRACK_OUTPUT_RATE;
    for (int i = 0; i < fade_frames; i++) audio.samples[frames - 1 - i] *= (1 - cos(M_PI * i / fade_frames)) / 2;
    track_free(&room);
    track_free(&dry);
    return audio;
}
