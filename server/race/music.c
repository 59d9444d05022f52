#include "server/race/music.h"

#include <math.h>

#include "server/server_clock.h"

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

static bool is_playing(const session *group) { return session_is_current(group) && session_last_entry(group)->playing; }

/* A full timeline costs the race its change of music, and no more. */
static void switch_from(session *group, int arrangement, int64_t frame) {
    failure unused;
    if (arrangement < 0 || !is_playing(group)) return;
    const int64_t earliest_frame = session_begin_request(group);
    const int64_t from = frame > earliest_frame ? frame : earliest_frame;
    session_finish_request(group, request_switch(&group->plan, arrangement, SWITCH_ON_BAR, from), &unused);
}

music_bookmark race_music_note(const session *group) {
    const timeline_entry *last = session_last_entry(group);
    const int64_t now_frame = server_clock_frame();
    const bool is_heard = is_playing(group) && last->start_frame <= now_frame;
    return (music_bookmark){last->song->id,
                            is_heard ? timeline_pass_at(last, now_frame).arrangement : last->arrangement};
}

void race_music_resume(session *group, music_bookmark before) {
    if (session_last_entry(group)->song->id == before.song_id) switch_from(group, before.arrangement, 0);
}

void race_music_follow(session *group, int moment) {
    switch_from(group, arrangement_for(song_of_entry(session_last_entry(group)), moment), 0);
}

void race_music_count_in(session *group, heat_setup *setup) {
    const timeline_entry *last = session_last_entry(group);
    const bool has_beat = is_playing(group) && song_shape_has_tempo(last->song);
    double beat_frames = has_beat ? last->song->beat_frames : PLAIN_BEAT_FRAMES;
    while (beat_frames < QUICKEST_BEAT_FRAMES) beat_frames *= 2;
    setup->beat_frames = (int32_t)lround(beat_frames);
    int64_t ready_frame = session_earliest_frame(group) + GET_READY_FRAMES;
    /* The beats to count are those of a song that has begun, and a pending switch may be overtaken. */
    if (has_beat && last->grid_frame > ready_frame) ready_frame = last->grid_frame;
    setup->start_frame = ready_frame + HEAT_COUNT_BEATS * (int64_t)setup->beat_frames;
    if (has_beat) setup->start_frame = timeline_next_bar(&group->plan, setup->start_frame);
    switch_from(group, arrangement_for(song_of_entry(last), SONG_RACE_RACE), setup->start_frame);
}
