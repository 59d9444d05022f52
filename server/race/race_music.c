#include "server/race/race_music.h"

#include <math.h>

#include "server/session/transport.h"

enum {
    PLAIN_BEAT_FRAMES = SONG_RATE * 3 / 5,
    QUICKEST_BEAT_FRAMES = SONG_RATE * 7 / 20, /* of a faster song, every second beat is counted */
    GET_READY_FRAMES = SONG_RATE,              /* to get a thumb on the screen before the first light */
};

/* Songs tend to build, so the race gets a late arrangement and the last lap the last. -1 leaves a long piece alone. */
static int arrangement_for(const song *packed, int moment) {
    if (packed->race_arrangements[moment] >= 0) return packed->race_arrangements[moment];
    if (!song_shape_has_tempo(&packed->shape)) return -1;
    static const int QUARTERS[] = {
        [SONG_RACE_LOBBY] = 0, [SONG_RACE_RACE] = 3, [SONG_RACE_LAST_LAP] = 4, [SONG_RACE_PODIUM] = 1};
    const int last = packed->shape.arrangement_count - 1;
    return (last * QUARTERS[moment] + 1) / 4;
}

static void divert(struct session *session, int moment, frame_time frame, frame_time now) {
    const int arrangement = arrangement_for(song_of_entry(transport_last_entry(session)), moment);
    if (arrangement >= 0) transport_divert(session, arrangement, frame, now);
}

void race_music_follow(struct session *session, int moment, frame_time now) { divert(session, moment, now, now); }

void race_music_count_in(struct session *session, heat_setup *setup, frame_time now) {
    const timeline_entry *last = transport_last_entry(session);
    const bool has_beat = transport_timeline(session) && last->playing && song_shape_has_tempo(last->song);
    double beat_frames = has_beat ? last->song->beat_frames : PLAIN_BEAT_FRAMES;
    while (beat_frames < QUICKEST_BEAT_FRAMES) beat_frames *= 2;
    setup->beat_frames = (int32_t)lround(beat_frames);
    int64_t ready_frame = transport_earliest_frame(session, now) + GET_READY_FRAMES;
    /* The beats to count are those of a song that has begun, and a pending switch may be overtaken. */
    if (has_beat && last->grid_frame > ready_frame) ready_frame = last->grid_frame;
    setup->start_frame = ready_frame + HEAT_COUNT_BEATS * (int64_t)setup->beat_frames;
    if (has_beat) setup->start_frame = timeline_next_bar(transport_timeline(session), setup->start_frame);
    divert(session, SONG_RACE_RACE, setup->start_frame, now);
}
