/* What triggers have started in a session, over its music: cues, scenes, and sounds that are moved live. It is all in
 * speakers' states with its times, so it goes on without the server. */
#pragma once

#include "core/music/overlays.h"
#include "server/exhibit/exhibit_state.h"

typedef struct {
    cue sound; /* but for its outputs */
    hash bank_id;
    hash aim; /* of the points that its trigger gave; empty if it has the cue's own place, and follows its moves */
    char name[SONG_MAX_NAME_BYTES + 1], group[SONG_MAX_NAME_BYTES + 1]; /* the second may be empty */
    frame_time triggered_at;                                            /* the latest time, even if it was ignored */
} triggered_cue;

typedef struct {
    called_scene called;
    hash song_id;
    char name[SONG_MAX_NAME_BYTES + 1];
} triggered_scene;

typedef struct {
    char name[SONG_MAX_NAME_BYTES + 1];
    sound_path path;
    floor_point target;
    bool is_pending; /* the path does not lead to the target yet */
    json_t *was;     /* what the config said of the sound when it was moved, or NULL */
} moved_sound;

typedef struct triggered {
    uint32_t epoch;
    bool was_playing;
    frame_time moves_told_at;
    int cue_count, scene_count, moved_count;
    int ticked_scene_count; /* at the last tick */
    triggered_cue cues[OVERLAYS_MAX_CUES];
    triggered_scene scenes[OVERLAYS_MAX_SCENES];
    moved_sound moved[FLOOR_MAX_PATHS];
} triggered;

/* The session's, or NULL if it has never had any. It is first brought up to date: what has ended is dropped, what a
 * stop has ended is cut short, and times are moved into a new epoch. */
triggered *triggered_find(const struct session *session, frame_time now);

/* Likewise, for a trigger. NULL after failing if speakers cannot be told of one now. */
triggered *triggered_begin(struct session *session, frame_time now, failure *why);

/* The first frame at which the listed speakers, or with `by_all` the guests too, can play a sound that they hold. */
frame_time triggered_soonest_frame(struct session *session, bool by_all, frame_time now);

/* Tells those speakers. What `lasts` is also saved, as often as a disk can bear. */
void triggered_report(struct session *session, bool to_all, bool lasts, frame_time now);

/* Each ends it at `frame`, unless it ends sooner. */
void triggered_cut_cue(triggered_cue *one, frame_time frame);
void triggered_cut_scene(triggered_scene *one, frame_time frame, int fall_frames);

/* Tells speakers and consoles that a scene is over. */
void triggered_tick(struct session *session, frame_time now);

/* NULL if there is nothing to save. What cannot be read back is passed over. */
json_t *triggered_save(const struct session *session);
void triggered_restore(struct session *session, const json_t *saved);

void triggered_free(struct session *session);
