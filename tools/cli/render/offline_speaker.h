/* One listed speaker of an offline session, on a perfect clock. It plays one stretch while it prepares the next. */
#pragma once

#include "core/music/channel_filters.h"
#include "core/music/player.h"
#include "tools/cli/render/offline_session.h"
#include "tools/cli/render/segment_pool.h"

/* Of a speaker's outputs, so that several cores can play one board. Its other channels are silent. */
typedef struct {
    int index, count;
} output_share;

typedef struct {
    const config_speaker *entry;
    output_share share;
    int channels;
    int64_t origin_frame; /* its frame 0, so that times days into a session lose no precision */
    song_set songs;       /* that the next score has pins and paths for */
    score next;
    shelf_needs needs; /* of the next score; it plays the first `playing_count` */
    bool is_outdated;
    scene shown;
    player output;
    channel_filters filters;
} offline_speaker;

/* For the session's speaker with this index. It will play from `origin_frame`. The caller frees it. */
offline_speaker *offline_speaker_new(const session_plan *plan, int index, output_share share, int64_t origin_frame);

/* Finds the score and the needs of the next stretch, which the session has advanced to. */
void offline_speaker_prepare(offline_speaker *self, const offline_session *session, int64_t from_frame,
                             int64_t to_frame);

/* Moves on to that stretch. The samples of the one before must last until this one has been played. */
void offline_speaker_move_on(offline_speaker *self, const segment_pool *pool);

/* Writes interleaved frames of it, which follow the last that it played. */
void offline_speaker_play(offline_speaker *self, int64_t frame, float *out, int count);
