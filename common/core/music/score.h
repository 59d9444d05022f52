/* Everything that decides what one speaker plays at each frame of server time. Real-time safe. */
#pragma once

#include "core/music/routing.h"
#include "core/music/segment_audio.h"
#include "core/music/timeline.h"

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

typedef struct {
    timeline timeline;
    seating seats;
    routing routes;
    const song_shape *coming;           /* to be fetched now and played later; may be NULL */
    float layer_gains[SONG_MAX_LAYERS]; /* with every volume and mute in them */
    float effects_gain;                 /* for a race, and for the tuning signal when it is played aloud */
    float signal_gain;                  /* for the three that follow */
    int64_t sweep_frame;                /* when it plays the sweep of a test; 0 for never */
    int64_t chirp_frame;                /* when the speaker identifies itself, whatever its volume; 0 for never */
    speaker_side side;
    bool clicks; /* on every beat, or every second without one, for setting the trim by ear */
    tuning_cue tuning;
} score;

/* A stretch of time in which the same segments play on. */
typedef struct {
    int64_t start_frame, end_frame;
    layer_set layers; /* none in silence, and then the rest is unset */
    bool pinned;
    uint64_t song_id;
    int arrangement, index;
    int64_t segment_frame; /* where the segments' own first frame falls */
    int64_t overlap_end;   /* of a cross-fade between songs, which lasts: */
    int overlap_frames;    /* 0 for none; negative for the song that goes out */
    speaker_side side;
} score_span;

/* A fader position, held to 0 to 100, as a gain. The square is close to how loudness is heard: 50 is -12 dB. */
float score_gain_of_volume(double volume);

/* From fader positions: the session's, the speaker's own and each layer's. A mute is 0. */
void score_set_gains(score *music, double master_volume, double own_volume, const double levels[SONG_MAX_LAYERS]);

/* On all of the speaker's outputs together. */
layer_set score_layers(const score *music, seat_place place, const song_shape *song);

score_span score_span_at(const score *music, int64_t frame);

/* What sounds beside that span: the tail of the last pass that was played to its end, in this timeline entry or in
 * the one before it. A stop, another song or the end of another pass ends it. */
score_span score_tail_at(const score *music, int64_t frame);

/* Likewise the entry before, while it fades out under the one in force. */
score_span score_outgoing_at(const score *music, int64_t frame);

/* Adds the segments that play in a range of frames to `count` keys, soonest first and each once. Returns the new count.
 */
int score_list_segments(const score *music, int64_t from_frame, int64_t to_frame, segment_key *keys, int count,
                        int max_keys);
