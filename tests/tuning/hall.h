/* A simulated hall: real players behind hidden delays, small loudspeakers, echoes, talk, and a microphone on a crystal
 * of its own. The real survey listens, and the signals are stopped as the server stops them. */
#pragma once

#include "core/tuning/survey.h"
#include "song/import.h"
#include "tests/support/random.h"

typedef struct {
    double delay_ms;  /* of the direct sound; the loudspeaker's filters add some tens of microseconds */
    double offset_ms; /* its trim, which the survey is told */
    double drift_ppm; /* of its own clock */
    double step_ms;   /* by which its delay grows a second into the signal */
    double level_db;  /* of all that reaches the microphone */
    bool reversed;
    double low_hz, high_hz; /* the loudspeaker's band: 24 dB an octave below, and 12 above */
    double resonance_hz, resonance_db;
    double distortion;       /* its third harmonic at -12 dBFS, as a share */
    double echo_ms, echo_db; /* the loud reflection, after and against the direct sound */
    double tail_db;          /* the reverberation's energy against the direct sound's */
} hall_speaker;

typedef struct {
    int speaker_count, measured_count; /* the first ones are measured */
    hall_speaker speakers[ROUND_MAX_SIGNALS];
    double decay_s;              /* for the reverberation to fall 60 dB */
    double talk_db;              /* against all the speakers together */
    double rate_hz, crystal_ppm; /* the microphone's */
    const imported_song *song;   /* to hide the signals under, a layer to each speaker; or NULL */
    double song_share;           /* how far into its arrangements the round is */
    bool for_levels;
    unsigned seed;
    bool has_no_hiss; /* as on the desk, where the microphone is a sum of samples */
    double whine_hz;  /* a fan's steady tone, at -60 dBFS; or 0 */
} hall;

typedef struct {
    round_report report;
    double seconds[ROUND_MAX_SIGNALS]; /* from the tap until each finding was sure, or the round ended */
    double total_s;
    double analysis_s; /* of this machine's processor */
} hall_result;

/* Reverberation of 0.3 to 1 s, a reflection 1 to 10 dB louder than the direct sound, talk 10 dB down, levels 15 dB
 * apart, delays of 0 to 300 ms, and a microphone up to 500 ppm off. */
hall hall_at_random(unsigned seed, int speaker_count);

/* The same under a song. Speaker 0 is the guest, and is compared with the four loudest of the others. */
hall hall_with_late_guest(unsigned seed, int speaker_count, const imported_song *music);

/* One round, heard by a microphone that has heard none before. */
hall_result hall_measure(const hall *room);

/* A finding's delay less the truth, which leaves the microphone's latency. */
double hall_error_ms(const hall *room, const hall_result *result, int speaker);

/* The median of those errors, which is what tuning takes to be common to all. Sure findings outrank rough ones. */
double hall_common_error_ms(const hall *room, const hall_result *result, int first_speaker);
