#include "server/exhibit/exhibit.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "os/memory.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/opening.h"
#include "server/exhibit/signals.h"
#include "server/exhibit/twins.h"
#include "server/library/library.h"
#include "server/session/roster.h"
#include "server/session/session_saved.h"
#include "server/session/song_supply.h"

/* With no song if the library lacks it, which is among the problems of the exhibit's health. */
static playlist_item resolve(const config_item *item) {
    failure unused;
    if (!item->song) return (playlist_item){.pause_frames = llround(item->pause_s * SONG_RATE)};
    const song *packed = library_find_latest(item->song, &unused);
    const int arrangement =
        packed && item->arrangement ? song_find_arrangement(packed, item->arrangement, &unused) : -1;
    if (!packed || (item->arrangement && arrangement < 0)) return (playlist_item){0};
    return (playlist_item){&packed->shape, arrangement, item->repeat, 0};
}

static void find_songs(struct session *session, frame_time now) {
    const config_session *setup = exhibit_of(session)->setup;
    playlist_item items[PLAYLIST_MAX_ITEMS];
    for (int i = 0; setup && i < setup->item_count; i++) items[i] = resolve(&setup->items[i]);
    song_supply_set_playlist(session, items, setup ? setup->item_count : 0, now);
    session_look_for_song(session, now);
}

void exhibit_adopt(struct session *session, frame_time now) {
    const config *whole = config_file_current();
    const bool is_new = !exhibit_of(session);
    if (is_new) *session_exhibit(session) = memory_new(1, sizeof(exhibit));
    exhibit *self = exhibit_of(session);
    const config_session *before = self->setup;
    self->setup = NULL;
    self->next_change.found_in = 0;
    for (int i = 0; i < whole->session_count && !session_is_room(session); i++)
        if (strcasecmp(whole->sessions[i].name, session_name(session)) == 0) self->setup = &whole->sessions[i];
    listed_match_all(session, now);
    if (self->setup || (before && strcasecmp(session_name(session), DEFAULT_SESSION) != 0))
        session_set_permanent(session, self->setup, now);
    session_set_rules(session, (session_rules){self->setup, listed_count(session), whole->volume_ceiling}, now);
    if (self->setup && self->setup->mode >= 0)
        roster_set_mode(session, (seat_mode)self->setup->mode, now);
    else if (before && before->mode == SEATS_PINNED)
        roster_set_mode(session, SEATS_BUILD_UP, now);
    listed_follow_pins(session, now);
    find_songs(session, now);
    if (is_new) opening_begin(session, now);
    if (!is_new && ((self->setup && self->setup->hours) || (before && before->hours)))
        session_report(session, SESSION_SET, NULL, now); /* for consoles */
}

void exhibit_release(struct session *session) {
    json_decref(exhibit_of(session)->group_faders);
    free(exhibit_of(session)->places);
    free(exhibit_of(session));
}

/* One that the server has no room for is among the problems of the exhibit's health. */
static void make_sessions(frame_time now) {
    const config *whole = config_file_current();
    for (int i = 0; i < whole->session_count; i++)
        if (!session_find(whole->sessions[i].name, now))
            session_make(whole->sessions[i].name, true, now, &(failure){0});
}

void exhibit_take_config(frame_time now) {
    for (int i = 0; i < session_count_all(); i++) exhibit_adopt(session_at(i), now);
    make_sessions(now);
}

void exhibit_follow_library(frame_time now) {
    for (int i = 0; i < session_count_all(); i++) find_songs(session_at(i), now);
}

void exhibit_tick(frame_time now) {
    make_sessions(now);
    twins_tick();
    for (int i = 0; i < session_count(); i++) {
        opening_tick(session_at(i), now);
        signals_tick(session_at(i), now);
        listed_tick(session_at(i), now);
    }
    for (int i = session_count(); i < session_count_all(); i++) signals_tick(session_at(i), now);
}
