#include "tools/cli/render/stretch.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

#include "os/memory.h"
#include "os/process.h"
#include "song/importer/parallel.h"
#include "tools/cli/render/offline_speaker.h"
#include "tools/cli/render/wav_file.h"

enum {
    BLOCK_FRAMES = 5 * PLAYER_BLOCK_FRAMES, /* few enough to stay in the processor's cache */
    /* All speakers play one turn before any plays the next, so that they share what is decoded. A turn is a whole
     * number of blocks and of cycles of the keep-awake tone, so a sample is the same wherever the stretch starts. */
    TURN_FRAMES = 20 * BLOCK_FRAMES,
    /* Played before the stretch, until the limiters and high-passes have forgotten that they started late. */
    SETTLING_TURNS = 2,
    MAX_OPEN_FILES = 256,
    MAX_SHARES = 4, /* of one board, since each converts all its channels */
};

typedef struct {
    wav_file file;
    int share_count;
    int16_t *turns[MAX_SHARES]; /* that its shares have played, until the last of them has */
    atomic_int turn_count;
} recording;

typedef struct {
    int64_t from_frame, to_frame;
    int64_t turn_frame; /* where the turn that is being played starts */
    offline_session session;
    segment_pool pool;
    int recording_count;
    recording recordings[MAX_OPEN_FILES];
    int count, playing_count; /* of the shares of all speakers; the second is 0 until the first turn is prepared */
    offline_speaker *speakers[MAX_OPEN_FILES * MAX_SHARES];
    recording *recording_of[MAX_OPEN_FILES * MAX_SHARES];
} stretch;

static bool write_turn(recording *into, int channels, int first, int end, failure *why) {
    int16_t *sum = into->turns[0];
    for (int i = 1; i < into->share_count; i++) wav_file_merge(into->turns[i], sum, end * channels);
    const bool ok = first >= end || wav_file_write(&into->file, sum + first * channels, end - first, why);
    for (; into->turn_count; into->turn_count--) {
        free(into->turns[into->turn_count - 1]);
        into->turns[into->turn_count - 1] = NULL;
    }
    return ok;
}

static bool play_turn(stretch *self, int index, failure *why) {
    offline_speaker *speaker = self->speakers[index];
    recording *into = self->recording_of[index];
    const int channels = speaker->channels;
    const int first = (int)MAX(self->from_frame - self->turn_frame, 0);
    const int end = (int)MIN(self->to_frame - self->turn_frame, TURN_FRAMES);
    float *block = memory_resize(NULL, BLOCK_FRAMES * channels, sizeof *block);
    int16_t *turn = into->turns[speaker->share.index] = memory_resize(NULL, TURN_FRAMES * channels, sizeof *turn);
    for (int done = 0; done < end; done += BLOCK_FRAMES) {
        offline_speaker_play(speaker, self->turn_frame + done, block, BLOCK_FRAMES);
        wav_file_convert(block, turn + done * channels, BLOCK_FRAMES * channels);
    }
    free(block);
    return ++into->turn_count < into->share_count || write_turn(into, channels, first, end, why);
}

/* The next turn is decoded while this one is played, which keeps the cores busy when there are few speakers. */
static bool play_or_decode(void *context, int index, failure *why) {
    stretch *self = context;
    return index < self->playing_count ? play_turn(self, index, why)
                                       : segment_pool_decode(&self->pool, index - self->playing_count, why);
}

static bool prepare_turn(stretch *self, int64_t frame, failure *why) {
    const int64_t end_frame = MIN(frame + TURN_FRAMES, self->to_frame);
    if (!offline_session_advance(&self->session, frame, end_frame, why)) return false;
    for (int i = 0; i < self->count; i++) {
        const shelf_needs *needs = &self->speakers[i]->needs;
        offline_speaker_prepare(self->speakers[i], &self->session, frame, end_frame);
        for (int k = 0; k < needs->playing_count; k++)
            segment_pool_want(&self->pool, needs->keys[k], self->to_frame - frame);
    }
    return true;
}

static bool play(stretch *self, int64_t first_frame, failure *why) {
    for (self->turn_frame = first_frame - TURN_FRAMES;; self->turn_frame += TURN_FRAMES) {
        const bool is_last = self->turn_frame + TURN_FRAMES >= self->to_frame;
        if ((!is_last && !prepare_turn(self, self->turn_frame + TURN_FRAMES, why)) ||
            !parallel_run(self->playing_count + segment_pool_count_undecoded(&self->pool), play_or_decode, self, why))
            return false;
        if (is_last) return true;
        segment_pool_end_turn(&self->pool);
        for (int i = 0; i < self->count; i++) offline_speaker_move_on(self->speakers[i], &self->pool);
        self->playing_count = self->count;
    }
}

/* A board is shared out only if it would otherwise be more than one core's part of the work. */
static int count_shares(const config_session *setup, int index) {
    const int own = setup->speakers[index].output_count;
    int all = own;
    for (int i = 0; i < setup->speaker_count; i++) all += i == index ? 0 : setup->speakers[i].output_count;
    return MIN(MIN(own, MAX_SHARES), howmany(own * process_core_count(), all));
}

static bool add_speaker(stretch *self, int index, int64_t first_frame, const char *folder, failure *why) {
    const session_plan *plan = self->session.plan;
    recording *into = &self->recordings[self->recording_count++];
    const offline_speaker *speaker;
    output_share share = {.count = into->share_count = count_shares(plan->setup, index)};
    do {
        speaker = self->speakers[self->count] = offline_speaker_new(plan, index, share, first_frame);
        self->recording_of[self->count++] = into;
    } while (++share.index < share.count);
    return wav_file_open(&into->file, folder, speaker->entry->name, speaker->channels,
                         self->to_frame - self->from_frame, why);
}

static bool write_group(stretch *self, const session_plan *plan, int first_speaker, const char *folder, failure *why) {
    /* One turn before the first sound is enough, since all is silent until then. */
    const int64_t first_frame = MAX(self->from_frame / TURN_FRAMES - SETTLING_TURNS, -1) * TURN_FRAMES;
    bool ok = true;
    offline_session_start(&self->session, plan);
    for (int i = first_speaker; ok && i < MIN(plan->setup->speaker_count, first_speaker + MAX_OPEN_FILES); i++)
        ok = add_speaker(self, i, first_frame, folder, why);
    ok = ok && play(self, first_frame, why);
    for (recording *each = self->recordings; each < self->recordings + self->recording_count; each++) {
        ok &= wav_file_close(&each->file, ok ? why : &(failure){0});
        for (int i = 0; i < each->share_count; i++) free(each->turns[i]);
    }
    while (self->count) free(self->speakers[--self->count]);
    segment_pool_free(&self->pool);
    return ok;
}

bool stretch_write(const session_plan *plan, int64_t from_frame, int64_t to_frame, const char *folder, failure *why) {
    bool ok = true;
    for (int first = 0; ok && first < plan->setup->speaker_count; first += MAX_OPEN_FILES) {
        stretch *self = memory_new(1, sizeof *self);
        self->from_frame = from_frame;
        self->to_frame = to_frame;
        ok = write_group(self, plan, first, folder, why);
        free(self);
    }
    return ok;
}
