#include "server/exhibit/exhibit.h"

#include <stdlib.h>
#include <strings.h>

#include "os/memory.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/moves.h"
#include "server/exhibit/opening.h"
#include "server/exhibit/repertoire.h"
#include "server/exhibit/signals.h"
#include "server/exhibit/twins.h"
#include "server/session/roster.h"
#include "server/session/session_saved.h"
#include "server/session/song_supply.h"

static void find_songs(struct session *session, frame_time now) {
    const config_session *setup = exhibit_of(session)->setup;
    playlist_item items[PLAYLIST_MAX_ITEMS];
    song_supply_set_playlist(session, (playlist[]){config_playlist(setup, &LIBRARY_SONGS, items)}, now);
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
    session_set_rules(session,
                      (session_rules){self->setup, listed_count(session), whole->volume_ceiling,
                                      self->setup ? (uint32_t)self->setup->seed : 0},
                      now);
    if (self->setup && self->setup->mode >= 0)
        roster_set_mode(session, (seat_mode)self->setup->mode, now);
    else if (before && before->mode == SEATS_PINNED)
        roster_set_mode(session, SEATS_BUILD_UP, now);
    listed_follow_pins(session, now);
    find_songs(session, now);
    moves_follow_config(session, now);
    if (is_new) opening_begin(session, now);
    if (!is_new && ((self->setup && self->setup->hours) || (before && before->hours)))
        session_report(session, SESSION_SET, NULL, now); /* for consoles */
}

void exhibit_release(struct session *session) {
    triggered_free(session);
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
    for (int i = 0; i < session_count_all(); i++) {
        find_songs(session_at(i), now);
        repertoire_follow_library(session_at(i), now);
    }
}

void exhibit_tick(frame_time now) {
    make_sessions(now);
    twins_tick();
    for (int i = 0; i < session_count(); i++) {
        opening_tick(session_at(i), now);
        moves_tick(session_at(i), now);
        listed_tick(session_at(i), now);
    }
    for (int i = 0; i < session_count_all(); i++) {
        signals_tick(session_at(i), now);
        triggered_tick(session_at(i), now);
    }
}
