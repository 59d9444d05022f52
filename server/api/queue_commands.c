/* The commands on the queue, and on the place in its songs. */
#include <limits.h>
#include <stdlib.h>

#include "server/api/handlers.h"
#include "server/exhibit/opening.h"
#include "server/session/queue.h"
#include "server/session/seeking.h"
#include "server/session/transport.h"

json_t *api_get_queue(api_call *call) { return queue_describe(call->session, call->now); }

/* From 0. */
static bool read_place(api_call *call, int *place) {
    const bool ok = fields_int(call->body, "to", 1, INT_MAX, place, &call->why);
    --*place;
    return ok;
}

json_t *api_add_to_queue(api_call *call) {
    const song *songs[PLAYLIST_MAX_ITEMS];
    json_t *wanted = json_object_get(call->body, "song");
    const bool is_list = json_is_array(wanted);
    int to = INT_MAX;
    if (!read_place(call, &to) ||
        (is_list && !fields_list(call->body, "song", PLAYLIST_MAX_ITEMS, &wanted, &call->why)))
        return NULL;
    const int count = is_list ? (int)json_array_size(wanted) : 1;
    for (int i = 0; i < count; i++) {
        const char *name = json_string_value(is_list ? json_array_get(wanted, i) : wanted);
        if (!name) return REFUSE(call, NULL, "\"song\" must be a title or an id in quotes, or a list of them");
        if (!(songs[i] = api_find_song(call, name))) return NULL;
    }
    return queue_add(call->session, songs, count, to, call->now, &call->why) ? api_get_queue(call) : NULL;
}

/* By its `id`, or as a person names it in `item`. -1 on failure. */
static int find_item(api_call *call) {
    const json_t *item = json_object_get(call->body, "item");
    int id = 0;
    if (!fields_int(call->body, "id", 1, INT_MAX, &id, &call->why)) return -1;
    if (id && !item) return queue_find_id(call->session, id, &call->why);
    if (!id && json_is_string(item)) return queue_find(call->session, json_string_value(item), &call->why);
    failure_set(&call->why, "give either a song's \"id\" in the queue, or its number or title in quotes as \"item\"");
    return -1;
}

json_t *api_move_in_queue(api_call *call) {
    int to = 1;
    const int from = read_place(call, &to) ? find_item(call) : -1;
    if (from < 0) return NULL;
    queue_move(call->session, from, to, call->now);
    return api_get_queue(call);
}

json_t *api_remove_from_queue(api_call *call) {
    const int place = find_item(call);
    if (place < 0) return NULL;
    queue_remove(call->session, place, call->now);
    return api_get_queue(call);
}

json_t *api_clear_queue(api_call *call) {
    queue_clear(call->session, call->now);
    return api_get_queue(call);
}

json_t *api_shuffle_queue(api_call *call) {
    queue_shuffle(call->session, (uint32_t)call->now, call->now);
    return api_get_queue(call);
}

json_t *api_change_queue(api_call *call) {
    double seconds = 0;
    if (!fields_number(call->body, "cross_fade_s", 0, QUEUE_MAX_CROSS_FADE_S, &seconds, &call->why)) return NULL;
    queue_set_cross_fade(call->session, seconds, call->now);
    return api_get_queue(call);
}

json_t *api_next(api_call *call) {
    return api_describe_outcome(call, seeking_next(call->session, call->now, &call->why));
}

json_t *api_pause(api_call *call) {
    const frame_time frame = seeking_pause(call->session, call->now, &call->why);
    if (frame != REQUEST_REFUSED) opening_note_wish(call->session, false, call->now);
    return api_describe_outcome(call, frame);
}

json_t *api_seek(api_call *call) {
    double seconds = 0;
    if (!fields_number(call->body, "seconds", 0, SONG_MAX_HOURS * 3600, &seconds, &call->why)) return NULL;
    const frame_time frame = seeking_seek(call->session, SECONDS(seconds), call->now, &call->why);
    if (frame != REQUEST_REFUSED && seeking_is_paused(call->session))
        opening_note_wish(call->session, false, call->now);
    return api_describe_outcome(call, frame);
}
