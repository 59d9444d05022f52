#include "server/app/wiring.h"

#include "net/loop.h"
#include "os/log.h"
#include "server/api/api.h"
#include "server/api/events.h"
#include "server/api/osc.h"
#include "server/app/attract.h"
#include "server/app/saved_rooms.h"
#include "server/app/store.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/exhibit.h"
#include "server/exhibit/health.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/opening.h"
#include "server/http/connection_limits.h"
#include "server/library/rescan.h"
#include "server/library/room_imports.h"
#include "server/library/room_songs.h"
#include "server/library/sources.h"
#include "server/rooms/rooms.h"
#include "server/session/guests.h"
#include "server/speakers/fan_out.h"
#include "server/speakers/race_messages.h"
#include "server/speakers/server_clock.h"
#include "server/speakers/speakers.h"
#include "server/tuning/tuning.h"

static const frame_time SLOW_TICK = SECONDS(0.9);
/* Songs that come together reach a playlist together, unless importing them takes longer than this. */
static const frame_time LONGEST_GATHERING = SECONDS(3);

static const char *listen_address;
static uv_timer_t race_timer;
static frame_time slow_tick_at, library_followed_at;
static int followed_revision;

static void on_session(const session_event *event) {
    if (event->kind == SESSION_MADE) exhibit_adopt(event->session, event->now);
    if (event->kind == SESSION_NOTICE && !session_is_room(event->session))
        log_line("%s: %s", session_name(event->session), event->text);
    events_follow_session(event);
    speakers_follow_session(event);
    store_follow_session(event);
    if (event->kind == SPEAKER_CHANGED) race_follow_name(event->speaker, event->now);
    if (event->kind == SPEAKER_LEFT) listed_release(event->speaker);
    if (event->kind == SESSION_ENDED) race_free(event->session, event->now);
    if (event->kind == SESSION_ENDED) tuning_release(event->session);
    if (event->kind == SESSION_ENDED) rooms_release(event->session);
    if (event->kind == SESSION_ENDED) exhibit_release(event->session);
}

static void on_race_tick(uv_timer_t *timer) {
    if (!races_tick(server_clock_frame())) uv_timer_stop(timer);
}

static void on_race(race *self, race_event event, frame_time now) {
    race_messages_follow(self, event, now);
    if (event != RACE_PUBLISHED) return;
    events_follow_race(self, now);
    if (!uv_is_active((uv_handle_t *)&race_timer))
        uv_timer_start(&race_timer, on_race_tick, HEAT_TRAFFIC_MS, HEAT_TRAFFIC_MS);
}

static void open_osc(void) { health_set_osc_problem(osc_configure(&config_file_current()->osc, listen_address)); }

static void take_config(frame_time now) {
    open_osc();
    exhibit_take_config(now);
}

static void on_config(void) { take_config(server_clock_frame()); }

bool wiring_open_config(const char *config_path, const char *state_folder, const char *listen, failure *why) {
    listen_address = listen;
    return config_file_open(config_path, state_folder, on_config, why);
}

bool wiring_start(const char *state_folder, uint32_t epoch, calendar (*read_calendar)(void), frame_time now,
                  failure *why) {
    opening_use_calendar(read_calendar);
    slow_tick_at = 0;
    if (!race_timer.loop) loop_timer_init(&race_timer, NULL);
    sessions_start(&(session_services){on_session, library_find_song, library_find_latest_version, sources_first_song,
                                       library_key_of, sources_may_bring, library_most_layers, fan_out_ms},
                   epoch);
    races_start(on_race, epoch);
    connection_reserve(library_entry_count());
    if (!store_open(state_folder, now, why) ||
        (!session_find(DEFAULT_SESSION, now) && !session_make(DEFAULT_SESSION, true, now, why)))
        return false;
    take_config(now);
    wiring_tick(now);
    return true;
}

static void follow_library(frame_time now) {
    library_tick(sessions_use_song, (double)now / SONG_RATE);
    if (followed_revision == library_revision()) library_followed_at = now;
    if (followed_revision == library_revision() ||
        (rescan_is_running() && now < library_followed_at + LONGEST_GATHERING))
        return;
    followed_revision = library_revision();
    library_followed_at = now;
    connection_reserve(library_entry_count());
    exhibit_follow_library(now);
    events_follow_library();
}

static bool room_exists(const char *code) { return rooms_find(code); }

static void on_room_songs(const char *code) { events_follow_room_songs(rooms_find(code)->session); }

/* This looks for rooms that are gone, since a session also ends when the server stops, and then its songs must stay. */
static void follow_room_songs(frame_time now) {
    api_drop_idle_uploads(now);
    room_imports_tick(room_exists, on_room_songs);
    room_songs_tick(room_exists);
}

void wiring_tick(frame_time now) {
    const bool is_slow = now >= slow_tick_at;
    if (is_slow) config_file_watch();
    follow_library(now);
    follow_room_songs(now);
    exhibit_tick(now);
    sessions_tick(now);
    tuning_tick(now);
    for (int i = 0; i < session_count(); i++) attract_tick(session_at(i), now);
    guests_forget_old(opening_today().day, listed_anywhere);
    store_tick(now);
    if (!is_slow) return;
    slow_tick_at = now + SLOW_TICK;
    open_osc();
    rooms_tick(now);
    health_tick(now);
}

void wiring_wake(uint32_t epoch, frame_time now) {
    log_line("this machine has been asleep, so the speakers are asked where the music is");
    speakers_drop_all();
    sessions_change_epoch(epoch, now);
    races_abort_heats(now);
}

void wiring_stop(frame_time now) {
    store_close(now);
    sessions_free_all(now);
    saved_rooms_free();
    health_free();
    config_file_close();
}
