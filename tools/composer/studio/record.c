#include "studio/record.h"

#include <assert.h>

#include "studio/notation.h"
#include "synth/dynamics.h"
#include "synth/effects.h"

enum {
    BEAT_FRAMES = SYNTH_RATE * 60 / SCORE_BPM,
    STEP_FRAMES = BEAT_FRAMES / SCORE_STEPS_PER_BEAT,
    LOOP_FRAMES = SCORE_STEPS * STEP_FRAMES,
    /* Every second sixteenth is this late: too little to hear as a shuffle, enough to loosen the grid. */
    SWING_FRAMES = STEP_FRAMES / 20,
    /* A note lets go this long before the next step, so that repeated notes are distinct. */
    BREATH_FRAMES = STEP_FRAMES / 4,
};
static_assert(SCORE_BPM * STEP_FRAMES * SCORE_STEPS_PER_BEAT == SYNTH_RATE * 60, "a step must be whole frames");

static const double ECHO_S = 3.0 * STEP_FRAMES / SYNTH_RATE; /* a dotted eighth */
static const double PART_LUFS = -20;                         /* any level would do: the stem is levelled again */
static const double RUMBLE_HZ = 25, REVERB_LOW_CUT_HZ = 350;
/* Opus moves peaks; this leaves the decoded sum of all layers under -1 dBFS. */
static const double CEILING_DB = -2.2;

static double sweep_at(const part *line, int step) {
    double position = 2.0 * step / SCORE_STEPS;
    int half = position >= 1;
    return line->sweep[half] + (line->sweep[half + 1] - line->sweep[half]) * (position - half);
}

static void play_event(const part *line, const event *played, noise *chance, track *output) {
    int start_frame = played->step * STEP_FRAMES + played->step % 2 * SWING_FRAMES;
    if (line->player->drum) {
        drum_play(line->player->drum, start_frame, played->velocity, chance, output);
        return;
    }
    for (int i = 0; i < played->pitch_count; i++) {
        int pitch = played->pitches[i] + line->transpose;
        voice_note note = {.start_frame = start_frame,
                           .held_frames = played->steps * STEP_FRAMES - BREATH_FRAMES,
                           .pitch = pitch,
                           .from_pitch = pitch + played->slide_semitones,
                           .velocity = played->velocity,
                           .start_octaves = sweep_at(line, played->step),
                           .end_octaves = sweep_at(line, played->step + played->steps)};
        voice_play(line->player->voice, &note, chance, output);
    }
}

static track record_part(const part *line, const phrase *notes, noise *chance) {
    const instrument *player = line->player;
    track audio = track_new(LOOP_FRAMES, SYNTH_RATE);
    for (int i = 0; i < notes->count; i++) play_event(line, &notes->events[i], chance, &audio);
    if (player->high_pass_hz > 0) effect_high_pass(&audio, player->high_pass_hz);
    if (player->ensemble > 0) effect_ensemble(&audio, player->ensemble);
    if (player->echo > 0) effect_echo(&audio, ECHO_S, player->echo);
    if (player->pump_db > 0) dynamics_pump(&audio, BEAT_FRAMES, player->pump_db);
    dynamics_set_loudness(&audio, PART_LUFS + line->level_db);
    return audio;
}

static bool record_stem(const layer *source, int index, track *stem, failure *why) {
    phrase notes[SCORE_MAX_PARTS];
    const part *parts = source->parts[index];
    int count = 0;
    for (; count < SCORE_MAX_PARTS && parts[count].player; count++)
        if (!notation_read(&parts[count], &notes[count], why)) return false;

    track mix = track_new(LOOP_FRAMES, SYNTH_RATE), room = track_new(LOOP_FRAMES, SYNTH_RATE);
    noise chance = {(uint64_t)source->name[0] * SCORE_ARRANGEMENTS + index};
    for (int i = 0; i < count; i++) {
        track audio = record_part(&parts[i], &notes[i], &chance);
        track_mix(&mix, &audio, 1);
        track_mix(&room, &audio, parts[i].player->reverb);
        track_free(&audio);
    }
    effect_high_pass(&room, REVERB_LOW_CUT_HZ);
    effect_reverb(&room, source->reverb_s);
    track_mix(&mix, &room, 1);

    double lufs = source->lufs + score_arrangements[index].level_db;
    dynamics_set_loudness(&mix, lufs);
    dynamics_soften(&mix, lufs + source->crest_db);
    effect_high_pass(&mix, RUMBLE_HZ);
    *stem = track_decimate(&mix);
    dynamics_set_loudness(stem, lufs);
    track_free(&mix);
    track_free(&room);
    return true;
}

bool record_arrangement(int index, track stems[SCORE_LAYERS], failure *why) {
    for (int i = 0; i < SCORE_LAYERS; i++)
        if (!record_stem(score_layers[i], index, &stems[i], why))
            return FAIL(why, "%s in %s: %s", score_layers[i]->name, score_arrangements[index].name, why->text);
    dynamics_limit_together(stems, SCORE_LAYERS, CEILING_DB);
    return true;
}
