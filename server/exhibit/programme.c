#include "server/exhibit/programme.h"

#include <math.h>
#include <stdlib.h>

#include "os/log.h"
#include "os/memory.h"
#include "server/exhibit/config.h"
#include "server/library.h"
#include "server/server_clock.h"
#include "server/status.h"

/* A board that has not got a song by then will not, and streams it as it can. */
static const double LONGEST_FETCH_S = 600;
static const double LONGEST_GUEST_FETCH_S = 20; /* for one that is not listed, since anybody can join */
/* A playlist catches up item by item, on the loop. By then the speakers have run out of items anyway. */
static const int64_t LONGEST_CATCH_UP_FRAMES = INT64_C(86400) * SONG_RATE;
/* An item is final from this long before it begins: the longest look-ahead, and two ticks. */
enum { COMMIT_FRAMES = LOOK_AHEAD_MAX_FRAMES + SONG_RATE / 2 };
enum { SPARE_ENTRIES = 4 }; /* of the timeline, so that a stop always fits */

/* With no song if the library lacks it. */
static playlist_item resolve(const config_item *item) {
    failure unused; /* it is among the problems of the exhibit's health */
    if (!item->song) return (playlist_item){.pause_frames = llround(item->pause_s * SONG_RATE)};
    const song *packed = library_find_latest(item->song, &unused);
    const int arrangement =
        packed && item->arrangement ? song_find_arrangement(packed, item->arrangement, &unused) : -1;
    if (!packed || (item->arrangement && arrangement < 0)) return (playlist_item){0};
    return (playlist_item){&packed->shape, arrangement, item->repeat, 0};
}

static int find_item(const playlist *list, const song_shape *shape) {
    for (int i = 0; i < list->count; i++)
        if (list->items[i].song == shape) return i;
    return -1;
}

/* Carries on from what is playing, when there was no playlist or one of another length. */
static void find_place(session *group) {
    playlist *list = &group->list;
    const timeline_entry *last = session_last_entry(group);
    const int playing = last->playing ? find_item(list, last->song) : -1;
    list->next = (playing + 1) % list->count;
    if (!last->playing || list->next_frame || !session_is_current(group)) return;
    const int64_t earliest_frame = session_earliest_frame(group);
    list->known_frame = last->start_frame;
    list->next_frame = timeline_next_point(last, playing < 0 ? SWITCH_ON_BAR : SWITCH_ON_PHRASE,
                                           earliest_frame > last->start_frame ? earliest_frame : last->start_frame + 1);
}

void programme_cue(session *group) {
    const playlist_item *item = playlist_next_song(&group->list);
    if (item && !group->song_is_chosen && !session_is_running(group) && session_last_entry(group)->song != item->song)
        request_song(&group->plan, item->song, 0);
}

void programme_take_config(session *group) {
    playlist *list = &group->list;
    const playlist old = *list;
    list->count = group->setup ? group->setup->item_count : 0;
    list->items = memory_new(list->count + 1, sizeof *list->items);
    for (int i = 0; i < list->count; i++) {
        list->items[i] = resolve(&group->setup->items[i]);
        /* A new version that is still being fetched does not come in early because of a reload. */
        if (list->count == old.count && group->coming && song_of_shape(list->items[i].song) == group->coming &&
            old.items[i].song)
            list->items[i] = old.items[i];
    }
    free(old.items);
    if (!list->count || !playlist_next_song(list)) {
        list->next_frame = list->next = 0;
        if (old.next_frame) session_follow_seats(group);
    } else if (list->count != old.count) {
        find_place(group);
    }
    if (session_is_current(group)) programme_cue(group);
}

bool programme_commit(session *group, int64_t frame) {
    playlist *list = &group->list;
    if (!session_is_current(group)) return false;
    playlist_make_way(list, &group->plan);
    if (list->next_frame && list->next_frame < frame - LONGEST_CATCH_UP_FRAMES) list->next_frame = frame;
    bool any = false;
    while (list->next_frame && list->next_frame <= frame) {
        request_forget_past(&group->plan, server_clock_frame());
        if (group->plan.count >= TIMELINE_MAX_ENTRIES - SPARE_ENTRIES) break;
        playlist_advance(list, &group->plan);
        any = true;
    }
    return any;
}

timeline programme_timeline(const session *group) {
    timeline plan = group->plan;
    playlist_foretell(group->list, &plan, ROUTING_MAX_SONGS - 1); /* one is for a song that is coming */
    return plan;
}

void programme_prepare(session *group, const song *packed) {
    group->coming = packed;
    group->coming_is_asked = packed;
    group->coming_since_s = server_clock_s();
}

static int count_fetching(const session *group) {
    const bool waits_for_guests =
        group->mode != SEATS_PINNED && server_clock_s() < group->coming_since_s + LONGEST_GUEST_FETCH_S;
    int count = 0;
    for (int i = 0; i < group->seat_count; i++) {
        const speaker *seated = group->seated[i];
        count += !seated->away && !seated->is_phone && (seated->listed || waits_for_guests) &&
                 seated->report.fetched_id != group->coming->shape.id;
    }
    return count;
}

static bool notice_new_version(session *group) {
    for (int i = 0; !group->coming && i < group->list.count; i++) {
        const song_shape *latest = resolve(&group->setup->items[i]).song;
        if (!latest || latest == group->list.items[i].song) continue;
        programme_prepare(group, song_of_shape(latest));
        group->coming_is_asked = false;
        log_line("%s: the speakers are fetching a new version of %s", group->name, group->coming->title);
        return true;
    }
    return false;
}

static bool bring_in_coming(session *group) {
    if (!group->coming || (count_fetching(group) && server_clock_s() < group->coming_since_s + LONGEST_FETCH_S))
        return false;
    const song_shape *shape = &group->coming->shape;
    /* The longest look-ahead, because every speaker has to decode its first segments. */
    if (group->coming_is_asked) {
        session_begin_request(group);
        if (session_choose_song(group, shape, server_clock_frame() + LOOK_AHEAD_MAX_FRAMES) == REQUEST_REFUSED)
            return false;
    }
    for (int i = 0; i < group->list.count; i++)
        if (resolve(&group->setup->items[i]).song == shape) group->list.items[i] = resolve(&group->setup->items[i]);
    log_line("%s: %s has been fetched", group->name, group->coming->title);
    programme_cue(group);
    if (!session_is_running(group)) session_follow_seats(group); /* it may have lacked its song until now */
    group->coming = NULL;
    return true;
}

void programme_tick(session *group) {
    if (!session_is_current(group)) return;
    bool changed = !group->list.next_frame && session_is_running(group) && playlist_next_song(&group->list);
    if (changed) find_place(group);
    changed |= programme_commit(group, server_clock_frame() + COMMIT_FRAMES);
    changed |= bring_in_coming(group);
    changed |= notice_new_version(group);
    if (changed) session_changed(group);
}

bool programme_uses(const session *group, const song_shape *shape) {
    for (int i = 0; i < group->plan.count; i++)
        if (group->plan.entries[i].song == shape) return true;
    return find_item(&group->list, shape) >= 0 || song_of_shape(shape) == group->coming;
}

static json_t *describe_next(const session *group) {
    if (!group->list.next_frame || !session_is_current(group)) return NULL;
    const timeline plan = programme_timeline(group);
    const int index = timeline_index_at(&plan, server_clock_frame()) + 1;
    if (index == plan.count) return NULL;
    const timeline_entry *next = &plan.entries[index];
    return json_pack("{ss? so}", "song", next->playing ? song_of_entry(next)->title : NULL, "in_seconds",
                     status_seconds_until(next->start_frame));
}

void programme_describe(const session *group, json_t *status) {
    json_t *coming =
        group->coming ? json_pack("{ss si}", "song", group->coming->title, "waiting_for", count_fetching(group)) : NULL;
    json_object_update_new(status, json_pack("{so? so?}", "next", describe_next(group), "coming", coming));
}
