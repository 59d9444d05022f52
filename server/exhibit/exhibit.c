#include "server/exhibit/exhibit.h"

#include <math.h>
#include <signal.h>
#include <strings.h>

#include "net/loop.h"
#include "os/log.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/health.h"
#include "server/exhibit/hooks.h"
#include "server/exhibit/listing.h"
#include "server/exhibit/osc.h"
#include "server/exhibit/programme.h"
#include "server/exhibit/wall_time.h"
#include "server/roster.h"
#include "server/server_clock.h"
#include "server/songs/rescan.h"

static const char *listen_address;

void exhibit_adopt(session *group) {
    const config *whole = config_file_current();
    const bool was_pinned = group->setup && group->setup->mode == SEATS_PINNED;
    group->setup = NULL;
    for (int i = 0; i < whole->session_count; i++)
        if (strcasecmp(whole->sessions[i].name, group->name) == 0) group->setup = &whole->sessions[i];
    group->permanent |= group->setup != NULL;
    group->faders.volume = fmin(group->faders.volume, whole->volume_ceiling);
    if (group->setup && group->setup->mode >= 0)
        roster_set_mode(group, (seat_mode)group->setup->mode);
    else if (was_pinned)
        roster_set_mode(group, SEATS_BUILD_UP);
    listing_match_all(group);
    programme_take_config(group);
}

static void take_config(void) {
    const config *whole = config_file_current();
    wall_time_configure(whole->time_zone, whole->trust);
    osc_configure(&whole->osc, listen_address);
    for (int i = session_count() - 1; i >= 0; i--) {
        session *group = session_at(i);
        const bool was_named = group->setup;
        exhibit_adopt(group);
        if (was_named && !group->setup && strcasecmp(group->name, DEFAULT_SESSION) != 0) group->permanent = false;
        session_changed(group);
    }
    for (int i = 0; i < whole->session_count; i++) {
        failure why;
        if (!session_find(whole->sessions[i].name) && !session_make(whole->sessions[i].name, true, &why))
            log_line("the config's session %s is left out: %s", whole->sessions[i].name, why.text);
    }
}

bool exhibit_open(const char *path, const char *state_folder, const char *listen, failure *why) {
    listen_address = listen;
    if (!config_file_open(path, state_folder, take_config, why)) return false;
    wall_time_configure(config_file_current()->time_zone, config_file_current()->trust);
    return true;
}

void exhibit_reload(void) {
    rescan_start();
    config_file_reload();
    osc_configure(&config_file_current()->osc, listen_address);
}

static void on_hang_up(uv_signal_t *handle, int number) {
    (void)handle, (void)number;
    exhibit_reload();
}

void exhibit_start(void) {
    static uv_signal_t hang_up;
    /* On a terminal the signal means that its window has closed, and ends the server. */
    if (!log_is_terminal()) {
        uv_signal_init(uv_default_loop(), &hang_up);
        uv_signal_start(&hang_up, on_hang_up, SIGHUP);
    }
    take_config();
    exhibit_tick();
}

void exhibit_tick(void) {
    static double slow_due_s;
    const bool is_slow_due = server_clock_s() >= slow_due_s;
    if (is_slow_due) config_file_watch();
    rescan_tick();
    for (int i = 0; i < session_count(); i++) {
        opening_tick(session_at(i));
        programme_tick(session_at(i));
        room_tick(session_at(i));
        listing_tick(session_at(i));
    }
    for (int i = session_count() - 1; i >= 0; i--)
        if (!session_at(i)->permanent && !session_at(i)->seat_count)
            session_free(session_at(i)); /* the config has dropped it */
    if (!is_slow_due) return;
    slow_due_s = server_clock_s() + 0.9;
    health_tick();
}

void exhibit_close(void) {
    health_free();
    hooks_free();
    rescan_free();
    config_file_close();
}
