/* Everything that decides what one speaker plays at each frame of server time. Real-time safe. */
#pragma once

#include "core/music/floor_plan.h"
#include "core/music/overlays.h"
#include "core/music/segment_audio.h"

typedef enum {
    TUNING_ALOUD,
    TUNING_MASKED, /* by the speaker's own music */
    TUNING_RISING, /* likewise at first, and then with more treble, for a newcomer that is hard to hear */
} tuning_signal;

/* Its part in measuring the room. Zero is none. */
typedef struct {
    int64_t hush_until_frame; /* the music is silent until then */
    int64_t start_frame, end_frame;
    tuning_signal signal;
    uint32_t seeds[ROUTING_MAX_OUTPUTS]; /* 0 for an output that plays no signal */
} tuning_cue;

/* A song that a trigger may call for at any moment: a cue bank, or the song of a scene. */
typedef struct {
    const song_shape *song; /* NULL until its manifest is there */
    bool is_bank;
} standby_song;

enum { SCORE_MAX_STANDBY = 24 };

typedef struct {
    timeline timeline;
    seating seats;
    routing routes;
    const song_shape *coming;           /* to be fetched now and played later; may be NULL */
    float layer_gains[SONG_MAX_LAYERS]; /* with every volume and mute in them */
    float effects_gain;                 /* for cues and a race, and for the tuning signal when it is played aloud */
    float signal_gain;                  /* for the three that follow */
    int64_t sweep_frame;                /* when it plays the sweep of a test; 0 for never */
    int64_t chirp_frame;                /* when the speaker identifies itself, whatever its volume; 0 for never */
    speaker_side side;
    bool clicks; /* on every beat, or every second without one, for setting the trim by ear */
    tuning_cue tuning;
    int standby_count;
    standby_song standby[SCORE_MAX_STANDBY];
    floor_plan floor;
    overlays over;
} score;

/* A fader position, held to 0 to 100, as a gain. The square is close to how loudness is heard: 50 is -12 dB. */
float score_gain_of_volume(double volume);

/* From fader positions: the session's, the speaker's own and each layer's. A mute is 0. */
void score_set_gains(score *music, double master_volume, double own_volume, const double levels[SONG_MAX_LAYERS]);

/* What its seat or its pins give it, on all of its outputs together. */
layer_set score_own_layers(const score *music, seat_place place, const song_shape *song);

/* Those, and the layers that have a place on the floor plan if the speaker is on it. */
layer_set score_layers(const score *music, seat_place place, const song_shape *song);

/* NULL unless it has that bank's manifest. */
const song_shape *score_find_bank(const score *music, uint64_t id);

/* Whether it may play more at once than a song's own gain allows for. */
bool score_may_overload(const score *music);

/* As assigning it, but quicker: it passes over the cues and paths that are not in use. */
void score_copy(score *to, const score *from);
