/* What a session plays, and when. Frames count server time at SONG_RATE. Real-time safe. */
#pragma once

#include "core/music/song_shape.h"

enum { TIMELINE_MAX_ENTRIES = 32, TIMELINE_MAX_FADE_FRAMES = 120 * SONG_RATE };

/* In force from its start until the next entry's. */
typedef struct {
    int64_t start_frame;
    const song_shape *song; /* NULL is silence, as while a speaker fetches the manifest */
    bool playing;
    bool replaceable; /* by a later request, until it is inside the look-ahead */
    int arrangement;
    int order_step;      /* where `arrangement` stands in the song's order, or -1 to repeat it */
    int64_t grid_frame;  /* where beat 0 falls; switches keep it, so bars never drift */
    int64_t origin_beat; /* where the first pass began, which is before the start if it enters part-way */
    int fade_frames;     /* of the rise after its start or, if it is a stop, of the fall before; 0 for the usual */
    int overlap_frames;  /* for which the entry before it plays on, in a cross-fade */
    uint32_t seed;       /* of all that the song leaves to chance; 0 if it leaves nothing */
    uint32_t round;      /* of a shuffled song: the number of the time through its order that the first pass is in */
    int64_t age_frames;  /* how long the song had run at `grid_frame`. Free loops, scatter and paths go by its age */
} timeline_entry;

/* Zero is empty, and silent. */
typedef struct {
    int count;
    timeline_entry entries[TIMELINE_MAX_ENTRIES]; /* earliest first */
    uint32_t seed;                                /* for songs that are started from now on */
} timeline;

/* Once through an arrangement. */
typedef struct {
    int arrangement, order_step;
    uint32_t round;
    int64_t start_beat;
    int64_t start_frame, end_frame;
} timeline_pass;

typedef enum { SWITCH_ON_BAR, SWITCH_ON_BEAT, SWITCH_ON_PHRASE } switch_point;

static inline double timeline_frame_at(double server_ns) { return server_ns * (SONG_RATE / 1e9); }

/* The index of the entry in force, or -1 before the first. */
int timeline_index_at(const timeline *line, int64_t frame);

static inline bool timeline_entry_sounds(const timeline_entry *entry) { return entry->playing && entry->song; }

static inline int64_t timeline_age_at(const timeline_entry *entry, int64_t frame) {
    return frame - entry->grid_frame + entry->age_frames;
}

/* Whether an entry from outside is safe to play. */
bool timeline_entry_is_valid(const timeline_entry *entry);

/* The pass of a sounding entry that holds `frame`, which is not before the entry's start. */
timeline_pass timeline_pass_at(const timeline_entry *entry, int64_t frame);

/* How many whole beats into the pass `frame` is. The song must have a tempo. */
int timeline_beat_of_pass(const timeline_entry *entry, const timeline_pass *pass, int64_t frame);

/* The first such point of a sounding entry at or after `frame`. With no tempo, every frame is a bar and a beat. */
int64_t timeline_next_point(const timeline_entry *entry, switch_point point, int64_t frame);

/* Likewise of whichever entry is in force by then; in silence, `frame` itself. */
int64_t timeline_find_point(const timeline *line, switch_point point, int64_t frame);

static inline int64_t timeline_next_bar(const timeline *line, int64_t frame) {
    return timeline_find_point(line, SWITCH_ON_BAR, frame);
}

/* Moves every entry later, as when the clock that it was written in is replaced. */
void timeline_shift(timeline *line, int64_t frames);
