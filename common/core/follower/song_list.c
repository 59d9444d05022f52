#include "core/follower/song_list.h"

/* However often a server names a song that it does not give. */
static const double FAILURE_REST_NS = 0.5e9;

static const song_shape *song_in(const song_slot *slot) { return slot->job.is_running ? NULL : slot->job.song; }

const song_shape *song_list_need(song_list *self, driver_handle driver, const hash *id, const char *text,
                                 double now_ns) {
    song_slot *free_slot = NULL;
    for (song_slot *slot = self->slots; slot < self->slots + SONG_LIST_CAPACITY; slot++) {
        if (!slot->job.is_running && !slot->job.song && now_ns >= slot->resting_until_ns)
            free_slot = slot;
        else if (hash_prefix(&slot->job.song_id) == hash_prefix(id)) /* a score tells songs apart by this much */
            return strcmp(slot->job.song_id.text, id->text) == 0 ? song_in(slot) : NULL;
    }
    if (!free_slot) return NULL;
    free_slot->job =
        (fetch_job){.is_running = true, .is_manifest = true, .is_urgent = true, .song_id = *id, .text = text};
    if (!driver.calls->fetch(driver.user, &free_slot->job)) free_slot->job.is_running = false;
    return song_in(free_slot);
}

const fetch_job *song_list_find(const song_list *self, uint64_t shape_id) {
    for (const song_slot *slot = self->slots; slot < self->slots + SONG_LIST_CAPACITY; slot++)
        if (song_in(slot) && slot->job.song->id == shape_id) return &slot->job;
    return NULL;
}

void song_list_finish(fetch_job *job, bool ok, double now_ns) {
    ((song_slot *)job)->resting_until_ns = ok ? 0 : now_ns + FAILURE_REST_NS;
}

static bool has_song(const timeline *line, const song_shape *song) {
    for (int i = 0; i < line->count; i++)
        if (line->entries[i].song == song) return true;
    return false;
}

bool song_list_lacks_song(const timeline *line) { return has_song(line, NULL); }

static bool is_in_score(const score *music, const song_shape *song) {
    bool found = has_song(&music->timeline, song) || music->coming == song;
    for (int i = 0; i < music->standby_count; i++) found |= music->standby[i].song == song;
    for (int i = 0; i < music->over.scene_count; i++) found |= music->over.scenes[i].entry.song == song;
    return found;
}

static bool is_used(const scene_builder *builder, const song_shape *song) {
    bool found = is_in_score(&builder->offered, song) || is_in_score(&builder->shown.music, song);
    for (int i = 0; i < builder->rest.count; i++) found |= builder->rest_items[i].song == song;
    return found;
}

void song_list_prune(song_list *self, driver_handle driver, const scene_builder *builder) {
    for (song_slot *slot = self->slots; slot < self->slots + SONG_LIST_CAPACITY; slot++) {
        const song_shape *song = song_in(slot);
        if (!song || (builder && is_used(builder, song))) continue;
        driver.calls->free_song(song);
        slot->job.song = NULL;
    }
}
