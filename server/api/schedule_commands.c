/* A session's opening hours and playlist. Each change is an edit of the config. */
#include <string.h>
#include <sys/param.h>

#include "core/music/playlist.h"
#include "exhibit/hours.h"
#include "server/api/handlers.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/moves.h"
#include "server/exhibit/opening.h"
#include "server/session/roster.h"

/* A new value: the config's playlist, as it is written. */
static json_t *copy_playlist(const struct session *session) {
    const config_session *setup = exhibit_of(session)->setup;
    const json_t *items = setup ? json_object_get(setup->object, "playlist") : NULL;
    return items ? json_deep_copy(items) : json_array();
}

/* Why an item would be passed over, or would not be heard; or null. */
static json_t *describe_warning(const struct session *session, const config_item *item) {
    failure why;
    if (!item->song) return json_null();
    const song *packed = library_find_latest(item->song, &why);
    if (!packed || (item->arrangement && song_find_arrangement(packed, item->arrangement, &why) < 0))
        return json_text_line("It is skipped: %s", why.text);
    const bool is_heard = roster_mode(session) != SEATS_PINNED || config_plays(exhibit_of(session)->setup, packed) ||
                          moves_floor_plays(session, packed);
    return is_heard ? json_null() : json_string("It is silent: no speaker has a layer of it");
}

json_t *api_get_schedule(api_call *call) {
    const config_session *setup = exhibit_of(call->session)->setup;
    json_t *warnings = json_array(), *hours = json_array(), *times;
    const char *days;
    for (int i = 0; setup && i < setup->item_count; i++)
        json_array_append_new(warnings, describe_warning(call->session, &setup->items[i]));
    /* A list, since the order settles ties, and JavaScript would put some keys first. */
    json_object_foreach(setup ? setup->hours : NULL, days, times) {
        if (strcmp(days, "note") != 0) json_array_append_new(hours, json_pack("{ss sO}", "days", days, "times", times));
    }
    return json_pack("{sb sf so? so sf so so so}", "shuffle", setup && setup->is_shuffled, "cross_fade_s",
                     setup ? setup->cross_fade_s : 0, "seed", setup && setup->seed ? json_integer(setup->seed) : NULL,
                     "hours", hours, "fade_s", setup ? setup->fade_s : CONFIG_USUAL_FADE_S, "week",
                     opening_describe_week(call->session), "playlist", copy_playlist(call->session), "warnings",
                     warnings);
}

static bool change_hours(json_t *object, json_t *changes, failure *why) {
    if (!changes) return true;
    if (!json_is_object(changes)) return FAIL(why, "\"hours\" must be an object of days, each with its times or null");
    if (!json_object_get(object, "hours")) json_object_set_new(object, "hours", json_object());
    json_t *hours = json_object_get(object, "hours"), *times;
    const char *days;
    json_object_foreach(changes, days, times) {
        if (json_is_null(times))
            json_object_del(hours, days);
        else if (hours_check(days, times, why) && hours_check_doubts(days, times, why))
            json_object_set(hours, days, times);
        else
            return false;
    }
    if (json_object_size(hours) == (json_object_get(hours, "note") != NULL)) json_object_del(object, "hours");
    return true;
}

static bool has_item(const json_t *list, const json_t *item) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (config_equal(json_array_get(list, i), item)) return true;
    return false;
}

/* Items have no names, so an edit says which playlist it was made to. Only new items are looked for in the library, so
 * that a playlist can be mended after a song has gone. */
static bool change_playlist(json_t *object, const json_t *body, failure *why) {
    json_t *items = json_object_get(body, "playlist"), *was = json_object_get(body, "was");
    if ((items && !json_is_array(items)) || (was && !json_is_array(was)))
        return FAIL(why, "\"playlist\" and \"was\" must be lists");
    if (!items) return !was || FAIL(why, "\"was\" goes with a \"playlist\"");
    const json_t *has = json_object_get(object, "playlist");
    bool ok = !was || (has ? config_equal(has, was) : !json_array_size(was)) ||
              FAIL_AS(why, "edited_meanwhile", "the playlist has just been changed elsewhere; look at it again");
    for (size_t i = 0; ok && i < MIN(json_array_size(items), PLAYLIST_MAX_ITEMS); i++)
        ok =
            has_item(has, json_array_get(items, i)) || config_check_item(json_array_get(items, i), &LIBRARY_SONGS, why);
    json_object_set(object, "playlist", items);
    if (!json_array_size(items)) json_object_del(object, "playlist");
    return ok;
}

json_t *api_change_schedule(api_call *call) {
    json_t *draft = config_file_draft(&call->why);
    if (!draft) return NULL;
    json_t *object = listed_draft_session(draft, call->session);
    for (const char *const *key = (const char *const[]){"fade_s", "shuffle", "cross_fade_s", "seed", NULL}; *key;
         key++) {
        json_t *value = json_object_get(call->body, *key);
        if (value) json_object_set(object, *key, value);
        if (json_is_null(value)) json_object_del(object, *key);
    }
    const bool ok = change_hours(object, json_object_get(call->body, "hours"), &call->why) &&
                    change_playlist(object, call->body, &call->why);
    return api_finish_edit(call, draft, ok, api_get_schedule);
}
