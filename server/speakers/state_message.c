#include "server/speakers/state_message.h"

#include <stdlib.h>
#include <sys/param.h>

#include "net/advert.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/cues.h"
#include "server/exhibit/moves.h"
#include "server/exhibit/scenes.h"
#include "server/exhibit/signals.h"
#include "server/http/public_url.h"
#include "server/library/library.h"
#include "server/race/race.h"
#include "server/session/mix.h"
#include "server/session/song_supply.h"
#include "server/session/transport.h"
#include "server/tuning/tuning_status.h"

json_t *state_message_shared(const struct session *session, const repertoire *known, frame_time now) {
    const double ceiling = config_file_current()->volume_ceiling;
    const song *coming = song_supply_coming(session);
    const bool has_race = race_if_open(session);
    char *join_url = public_url_of_session(session_name(session));
    json_t *shared = json_pack(
        "{ss sI so* sf sb so* ss si ss so* so* ss* so*}", "name", session_name(session), "version",
        (json_int_t)session_version(session), "timeline",
        transport_timeline(session) ? wire_timeline(&known->line) : NULL, "volume", mix_volume(session), "muted",
        mix_is_muted(session), "levels", mix_heard_levels(session, now), "mode", SEAT_MODE_NAMES[roster_mode(session)],
        "taken", MIN(roster_count_sounding(session), transport_last_entry(session)->song->layer_count), "join_url",
        join_url, "race", has_race ? json_true() : NULL, "ceiling", ceiling < FULL_VOLUME ? json_real(ceiling) : NULL,
        "coming", coming ? coming->id.text : NULL, "closed",
        exhibit_of(session)->is_resting && !has_race ? json_true() : NULL);
    free(join_url);
    repertoire_describe(known, session, shared, now);
    json_object_set_new(shared, "floor", moves_describe_floor(session, &known->songs, now));
    json_object_set_new(shared, "scenes", scenes_describe(session, now));
    return json_pack("{ss ss si sI so}", "type", "state", "server", advert_id(), "protocol", PROTOCOL_VERSION, "epoch",
                     (json_int_t)sessions_epoch(), "session", shared);
}

json_t *state_message_own(const speaker *self, const repertoire *known, frame_time now) {
    json_t *own =
        json_pack("{ss# ss si so sf sf si so*}", "id", self->identity.text, SPEAKER_ID_DIGITS, "name", self->name,
                  "seat", self->seat, "seating", wire_seating(&self->seats), "joining_hz", self->pace.probes.joining_hz,
                  "steady_hz", self->pace.probes.steady_hz, "report_ms", self->pace.report_ms, "identify",
                  self->identify_at ? json_integer(self->identify_at) : NULL);
    signals_describe(self, &known->songs, wire_add_settings(own, &self->settings));
    json_object_set_new(own, "floor_points", moves_describe_points(self));
    json_object_set_new(own, "cues", cues_describe(self, now));
    tuning_describe_own(self, own, now);
    return own;
}

json_t *state_message_manifest(const struct session *session) {
    enum { MAX_BYTES = 10000 }; /* with the rest of the state, about the ten packets that TCP sends at once */
    const imported_song *found = library_find(&song_of_entry(transport_last_entry(session))->id);
    if (!found || found->manifest.size > MAX_BYTES) return NULL;
    return json_pack("{ss ss%}", "song", song_of_entry(transport_last_entry(session))->id.text, "text",
                     found->manifest.bytes, found->manifest.size);
}
