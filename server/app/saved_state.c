#include "server/app/saved_state.h"

#include <stdio.h>
#include <string.h>

#include "os/memory.h"
#include "server/exhibit/groups.h"
#include "server/exhibit/opening.h"
#include "server/exhibit/triggered.h"
#include "server/library/sources.h"
#include "server/race/race_settings.h"
#include "server/tuning/tuning_saved.h"
#include "json/saved.h"

enum { STATE_VERSION = 2, GUESTS_VERSION = 1 };

blob saved_guests_print(guest_changes changes) {
    blob text;
    FILE *out = memory_checked(open_memstream(&text.bytes, &text.size));
    if (changes.is_whole) fprintf(out, "{\"version\":%d}\n", GUESTS_VERSION);
    for (int i = 0; i < changes.count; i++) {
        json_t *record = guests_describe(&changes.records[i]);
        json_dumpf(record, out, JSON_COMPACT);
        fputc('\n', out);
        json_decref(record);
    }
    fclose(out);
    return text;
}

bool saved_guests_restore(blob content, void *context, failure *why) {
    (void)context;
    const char *line = content.bytes, *end = content.bytes + content.size;
    bool ok = true;
    for (const char *next; ok && (next = memchr(line, '\n', end - line)); line = next + 1) {
        json_t *record = json_text_parse(line, next - line, why);
        ok = record &&
             (line == content.bytes ? saved_check_version(record, GUESTS_VERSION, why) : guests_restore(record, why));
        json_decref(record);
    }
    ok = ok && (line != content.bytes || FAIL(why, "it is empty or cut short"));
    if (!ok) guests_free_all();
    if (line != end) guests_store_anew(); /* a power cut has left half a line, which was never confirmed */
    return ok;
}

json_t *saved_session_describe(struct session *session, frame_time now) {
    const config_session *setup = exhibit_of(session)->setup;
    json_t *saved = session_save(session, now);
    json_object_update_new(saved, json_pack("{so* so so* so*}", "triggered", triggered_save(session), "day",
                                            opening_save(session), "tuning", tuning_save(session), "race",
                                            race_save(session)));
    if (exhibit_of(session)->group_faders) json_object_set_new(saved, "groups", groups_describe(session));
    if (setup && setup->mode >= 0) json_object_del(saved, "mode"); /* or it would outlast the config */
    return saved;
}

json_t *saved_state_describe(frame_time now) {
    json_t *sessions = json_array();
    for (int i = 0; i < session_count(); i++)
        json_array_append_new(sessions, saved_session_describe(session_at(i), now));
    return json_pack("{si so* ss so}", "version", STATE_VERSION, "time", wall_time_save(), "first_song",
                     sources_first_key(), "sessions", sessions);
}

static void migrate_session(json_t *saved, const json_t *speakers) {
    json_t *line = json_object_get(saved, "timeline"), *last = json_array_get(line, json_array_size(line) - 1);
    json_t *seats = json_object_get(saved, "seats"), *list = json_object_get(saved, "playlist"),
           *faders = json_object();
    const json_t *day = json_object_get(saved, "day");
    const bool plays = json_is_true(json_object_get(last, "playing")) || fields_number_or_0(list, "next_frame") != 0;
    for (size_t i = 0; i < json_array_size(seats); i++) {
        const char *identity = json_string_value(json_array_get(seats, i));
        json_array_set_new(
            seats, i, json_pack("[ssb]", identity, fields_text(json_object_get(speakers, identity), "name"), false));
    }
    for (size_t i = 0; i < json_array_size(json_object_get(saved, "mix")); i++) {
        json_t *fader = json_array_get(json_object_get(saved, "mix"), i);
        if (fields_number_or_0(fader, "level") != FULL_VOLUME || json_is_true(json_object_get(fader, "muted")) ||
            json_is_true(json_object_get(fader, "solo")))
            json_object_set(faders, fields_text(fader, "layer"), fader);
    }
    /* Its key was made from the song's path, which may have changed since. */
    hash id;
    const song *packed = hash_parse(fields_text(last, "song"), &id) ? library_find_song(&id) : NULL;
    const char *key = packed ? library_key_of(packed)->text : fields_text(saved, "song");
    json_object_set(json_object_get(saved, "race"), "attracting", json_object_get(day, "attracting"));
    json_object_update_new(saved, json_pack("{ss s{so} ss}", "state",
                                            json_is_true(json_object_get(saved, "stopped")) ? "stopped"
                                            : plays                                         ? "playing"
                                                                                            : "waiting",
                                            "faders", key, faders, "song", key));
}

/* Version 1 held the speakers too, and its first song was the bundled one if none was given. */
static bool migrate(json_t *state, failure *why) {
    json_t *speakers = json_object_get(state, "speakers"), *sessions = json_object_get(state, "sessions");
    guests_store_anew();
    for (void *pair = json_object_iter(speakers); pair; pair = json_object_iter_next(speakers, pair)) {
        json_object_set_new(json_object_iter_value(pair), "identity", json_string(json_object_iter_key(pair)));
        if (!guests_restore(json_object_iter_value(pair), why)) return false;
    }
    for (size_t i = 0; i < json_array_size(sessions); i++) migrate_session(json_array_get(sessions, i), speakers);
    if (!*sources_first_key()) json_object_del(state, "first_song");
    return true;
}

struct session *saved_session_restore(json_t *saved, restore_as how, frame_time now, failure *why) {
    struct session *session = session_restore(saved, how, now, why);
    if (!session || !opening_restore(session, json_object_get(saved, "day"), why) ||
        !tuning_restore(session, json_object_get(saved, "tuning"), why) ||
        !race_restore(session, json_object_get(saved, "race"), now, why))
        return NULL;
    triggered_restore(session, json_object_get(saved, "triggered"));
    groups_restore(session, json_object_get(saved, "groups"), now);
    return session;
}

static bool restore(json_t *state, frame_time now, failure *why) {
    const json_t *sessions = json_object_get(state, "sessions");
    if (!saved_check_version(state, STATE_VERSION, why) ||
        (fields_number_or_0(state, "version") == 1 && !migrate(state, why)))
        return false;
    wall_time_restore(json_object_get(state, "time"));
    /* Starting the server with another song is a wish to hear that one. */
    const bool starts_anew = strcmp(fields_text(state, "first_song"), sources_first_key()) != 0;
    for (size_t i = 0; i < json_array_size(sessions); i++)
        if (!saved_session_restore(json_array_get(sessions, i), (restore_as){.starts_anew = starts_anew}, now, why))
            return false;
    return json_is_array(sessions) || FAIL(why, "\"sessions\" is missing");
}

bool saved_state_restore(blob content, void *context, failure *why) {
    const frame_time now = *(const frame_time *)context;
    json_error_t error;
    json_t *state = json_loadb(content.bytes, content.size, 0, &error);
    const bool ok = state ? restore(state, now, why) : FAIL(why, "%s", error.text);
    json_decref(state);
    while (!ok && session_count()) session_end(session_at(0), now);
    return ok;
}
