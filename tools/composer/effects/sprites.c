/* The one-shot sounds. Their notes are A, B and E, which fit the bundled song's chords. */
#include <assert.h>

#include "effects/sounds.h"
#include "synth/drum.h"
#include "synth/effects.h"
#include "synth/filter.h"
#include "synth/voice.h"

enum { A4 = 69, B4 = 71, E5 = 76, A5 = 81, B5 = 83, E6 = 88, A6 = 93 };

static const double FADE_OUT_S = 0.06;

/* clang-format off */
static const voice_patch BEEP = {
    .oscillators = 2, .detune_cents = 4, .pulse = 1, .width = 0.42, .drive = 0.8,
    .cutoff_hz = 2200, .key_tracking = 0.4, .resonance = 0.35, .envelope_octaves = 1.2,
    .filter = {0.001, 0.04, 0.3, 0.03}, .amplifier = {0.001, 0.1, 0.8, 0.015}};

static const voice_patch HORN = {
    .oscillators = 3, .detune_cents = 12, .vibrato_cents = 25, .drive = 0.8,
    .cutoff_hz = 2000, .key_tracking = 0.4, .resonance = 0.3, .envelope_octaves = 1.6,
    .filter = {0.006, 0.15, 0.4, 0.1}, .amplifier = {0.002, 0.3, 0.7, 0.05}};

static const voice_patch CHIME = {
    .oscillators = 2, .detune_cents = 6, .pulse = 1, .width = 0.45, .drive = 0.5,
    .cutoff_hz = 1100, .key_tracking = 0.6, .resonance = 0.2, .envelope_octaves = 1.6,
    .filter = {0.001, 0.06, 0, 0.05}, .amplifier = {0.001, 0.12, 0, 0.1}};

/* Rich above the rear filter's cut-off, or the filter would have nothing to take away. */
static const voice_patch BUZZER = {
    .oscillators = 2, .detune_cents = 14, .pulse = 1, .width = 0.09, .noise = 0.5, .drive = 0.5,
    .cutoff_hz = 7500, .resonance = 0.45,
    .filter = {0.001, 0.05, 0, 0.05}, .amplifier = {0.002, 0.08, 0.6, 0.012}};

static const drum_patch IMPACT = {{{1, 900, 310, 0.025, 0.09}, {0.5, 1700, 730, 0.012, 0.06}}, {2.6, 1500, 0.6, 0.11, 0.25, 2}, 3};
static const drum_patch SHEET_METAL = {.rattle = {1, 3200, 1, 0.16, 0.9, 0}, .drive = 1.5};
static const drum_patch CYMBAL = {.rattle = {1, 5200, 0.9, 0.2, 0.5, 0}, .drive = 1};
/* clang-format on */

static int frames_in(double seconds) { return TRACK_OVERSAMPLING * (int)lround(seconds * TRACK_OUTPUT_RATE); }

static void play(track *audio, const voice_patch *patch, double at_s, double held_s, int pitch, int slide) {
    noise chance = {(uint64_t)frames_in(at_s) + pitch};
    const voice_note note = {frames_in(at_s), frames_in(held_s), pitch, pitch + slide, .velocity = 1};
    voice_play(patch, &note, &chance, audio);
}

static void hit(track *audio, const drum_patch *patch, double at_s, double velocity) {
    noise chance = {(uint64_t)frames_in(at_s) + 1};
    drum_play(patch, frames_in(at_s), velocity, &chance, audio);
}

static void countdown(track *audio) { play(audio, &BEEP, 0, 0.15, E5, 0); }

static void start(track *audio) {
    play(audio, &BEEP, 0, 0.6, E6, 0);
    play(audio, &HORN, 0, 0.55, A5, -5);
    play(audio, &HORN, 0, 0.55, A4, -5);
    hit(audio, &CYMBAL, 0, 0.6);
}

/* Two tyres, each sticking and slipping at a pitch that wanders and sinks. */
static void skid(track *audio) {
    const double seconds = 0.6, tyre_hz[] = {1180, 1510};
    for (int tyre = 0; tyre < 2; tyre++) {
        noise chance = {(uint64_t)tyre + 7};
        oscillator squeal = {0};
        two_pole wander = two_pole_new(22, 1.5), judder = two_pole_new(110, 1), grit = two_pole_new(2400, 1.2);
        for (int frame = 0; frame < frames_in(seconds); frame++) {
            const double progress = (double)frame / frames_in(seconds);
            const double drift = two_pole_run(&wander, noise_next(&chance)).low;
            const double shake = two_pole_run(&judder, noise_next(&chance)).low;
            oscillator_tune(&squeal, tyre_hz[tyre] * (1 + 1.8 * drift + 0.7 * shake - 0.16 * progress * progress));
            const double tone = saturate(1.6 * oscillator_sine(&squeal) + 0.6) - saturate(0.6);
            const double level = fmin(1, progress / 0.03) * (1 - pow(progress, 2)) / (1 + tyre);
            audio->samples[frame] +=
                level * (tone * (1 + 9 * shake) + 1.5 * two_pole_run(&grit, noise_next(&chance)).band);
        }
    }
}

/* The blow, then parts that bounce ever sooner and fainter. */
static void crash(track *audio) {
    static const double PART_HZ[] = {1320, 2150, 940, 1770, 2600, 1130, 2350, 1540};
    hit(audio, &IMPACT, 0, 1);
    hit(audio, &SHEET_METAL, 0.01, 0.9);
    hit(audio, &IMPACT, 0.17, 0.45);
    double at_s = 0.12, gap_s = 0.16, velocity = 0.6;
    for (unsigned i = 0; i < sizeof PART_HZ / sizeof *PART_HZ; i++, at_s += gap_s, gap_s *= 0.8, velocity *= 0.82) {
        const double hz = PART_HZ[i];
        const drum_patch part = {
            {{1, hz, hz, 1, 0.03}, {0.7, 2.37 * hz, 2.37 * hz, 1, 0.02}}, {1.5, 3000, 1, 0.008, 0.5, 0}, 1};
        hit(audio, &part, at_s, velocity);
    }
}

static void lap(track *audio) {
    play(audio, &CHIME, 0, 0.07, E6, 0);
    play(audio, &CHIME, 0.08, 0.3, A6, 0);
    play(audio, &CHIME, 0.08, 0.3, A5, 0);
}

static void finish(track *audio) {
    static const int RUN[] = {A4, B4, E5, A5}, CHORD[] = {A4, E5, A5, B5, E6};
    const double step_s = 0.12;
    for (int i = 0; i < 4; i++) {
        play(audio, &HORN, i * step_s, 0.07, RUN[i], 0);
        play(audio, &BEEP, i * step_s, 0.07, RUN[i] + 12, 0);
    }
    for (int i = 0; i < 5; i++) {
        play(audio, &HORN, 4 * step_s, 0.1, CHORD[i], 0);
        play(audio, &HORN, 6 * step_s, 0.8, CHORD[i], -2);
    }
    hit(audio, &CYMBAL, 6 * step_s, 1);
}

static void alarm_call(track *audio) {
    for (int i = 0; i < 4; i++) play(audio, &BUZZER, i * 0.15, 0.1, i % 2 ? E5 : A5, 0);
}

track sprite_record(sound_name name) {
    static const struct {
        void (*make)(track *audio);
        double seconds, reverb;
    } SPRITES[] = {[SOUND_COUNTDOWN] = {countdown, 0.35, 0.12},
                   [SOUND_START] = {start, 1.1, 0.25},
                   [SOUND_SKID] = {skid, 0.7, 0.2},
                   [SOUND_CRASH] = {crash, 1.1, 0.25},
                   [SOUND_LAP] = {lap, 0.7, 0.25},
                   [SOUND_FINISH] = {finish, 2.1, 0.3},
                   [SOUND_ALARM] = {alarm_call, 0.68, 0}};
    assert(SPRITES[name].make);
    /* Tracks wrap round, so the tails get room to end in. */
    const int frames = frames_in(SPRITES[name].seconds), spare = frames_in(2);
    track audio = track_new(frames + spare, SYNTH_RATE), room = track_new(frames + spare, SYNTH_RATE);
    SPRITES[name].make(&audio);
    track_mix(&room, &audio, SPRITES[name].reverb);
    effect_reverb(&room, 0.6);
    track_mix(&audio, &room, 1);
    track_free(&room);
    audio.frames = frames;
    for (int i = 0; i < frames_in(FADE_OUT_S); i++) audio.samples[frames - 1 - i] *= (double)i / frames_in(FADE_OUT_S);
    return audio;
}
