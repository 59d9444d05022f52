#include "server/exhibit/listed_settings.h"

#include <strings.h>

#include "server/exhibit/config_file.h"
#include "server/exhibit/listed_speakers.h"
#include "server/session/guests.h"
#include "server/session/roster.h"

static json_t *describe(speaker_settings settings) {
    return json_pack("{sf sf}", "volume", settings.volume, "trim_ms", settings.trim_ms);
}

static json_t *describe_configured(const config_speaker *entry) {
    return json_pack("{sO* sO*}", "volume", json_object_get(entry->object, "volume"), "trim_ms",
                     json_object_get(entry->object, "trim_ms"));
}

/* Guests choose their own names, so only what the host has set goes by a name. */
static bool has_held(const speaker *guest, const void *listed) {
    const config_speaker *entry = listed;
    if (entry->id) return strncasecmp(entry->id, guest->identity.text, SPEAKER_ID_DIGITS) == 0;
    return guest->set_by_host && !guest->listed && !guest->is_phone && (!guest->session || guest->away) &&
           (strcasecmp(guest->name, entry->name) == 0 || strcasecmp(guest->name, entry->board) == 0);
}

json_t *listed_settings_of(const struct session *session, int index) {
    const config_speaker *entry = &exhibit_of(session)->setup->speakers[index];
    const speaker *holder = exhibit_of(session)->places[index].holder;
    if (holder) return describe(holder->settings);
    const speaker *former = guests_find_newest(has_held, entry);
    json_t *settings = describe(former ? former->settings : DEFAULT_SETTINGS);
    json_object_update_new(settings, describe_configured(entry));
    return settings;
}

void listed_settings_give(speaker *self, bool has_joined, frame_time now) {
    const config_speaker *entry = listed_entry(self);
    speaker *former = has_joined && !entry->id && !self->set_by_host ? guests_find_newest(has_held, entry) : NULL;
    json_t *had = describe(self->settings), *given = describe(former ? former->settings : self->settings);
    json_t *cleared = describe(DEFAULT_SETTINGS);
    failure unused;
    /* Or they would come back after the host had set this one's to rest. */
    if (former) guests_change(former, cleared, session_name(self->session), true, &unused);
    json_object_update_new(given, describe_configured(entry));
    if (fields_number_or_0(had, "volume") != fields_number_or_0(given, "volume") ||
        fields_number_or_0(had, "trim_ms") != fields_number_or_0(given, "trim_ms"))
        roster_change(self, given, true, now, &unused);
    json_decref(had);
    json_decref(given);
    json_decref(cleared);
}

void listed_settings_export(json_t *root, frame_time now) {
    const config *whole = config_file_current();
    for (const config_session *setup = whole->sessions; setup < whole->sessions + whole->session_count; setup++) {
        const struct session *session = session_find(setup->name, now);
        for (int i = 0; session && i < listed_count(session); i++) {
            json_t *settings = listed_settings_of(session, i), *entry = listed_draft_speaker(root, session, i + 1);
            if (fields_number_or_0(settings, "volume") == FULL_VOLUME) json_object_del(settings, "volume");
            if (fields_number_or_0(settings, "trim_ms") == 0) json_object_del(settings, "trim_ms");
            json_object_update_missing_new(entry, settings);
        }
    }
}
