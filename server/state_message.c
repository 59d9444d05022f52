#include "server/state_message.h"

#include "server/advert.h"
#include <stdlib.h>

#include "server/exhibit/config_file.h"
#include "server/exhibit/programme.h"
#include "server/public_url.h"
#include "server/race/race.h"
#include "server/server_clock.h"

static json_t *describe_session(const session *group, const timeline *plan) {
    const int layer_count = session_last_entry(group)->song->layer_count;
    char *join_url = public_url_of_session(group->name);
    json_t *described =
        json_pack("{ss sI so* sf sb so* ss si ss}", "name", group->name, "version", (json_int_t)group->version,
                  "timeline", session_is_current(group) ? wire_timeline(plan) : NULL, "volume", group->faders.volume,
                  "muted", group->faders.muted, "levels", mix_heard_levels(&group->faders, layer_count), "mode",
                  SEAT_MODE_NAMES[group->mode], "taken",
                  group->seat_count < layer_count ? group->seat_count : layer_count, "join_url", join_url);
    if (race_if_open(group)) json_object_set_new(described, "race", json_true());
    const double ceiling = config_file_current()->volume_ceiling;
    if (ceiling < FULL_VOLUME) json_object_set_new(described, "ceiling", json_real(ceiling));
    if (group->coming) json_object_set_new(described, "coming", json_string(group->coming->id.text));
    free(join_url);
    return described;
}

static json_t *describe_speaker(const speaker *self) {
    return wire_add_settings(json_pack("{ss# ss so sf sf so*}", "id", self->identity.text, SPEAKER_ID_DIGITS, "name",
                                       self->name, "seating", wire_seating(&self->seats), "joining_hz",
                                       self->rate.joining_hz, "steady_hz", self->rate.steady_hz, "identify",
                                       self->identify_frame ? json_integer(self->identify_frame) : NULL),
                             &self->settings);
}

json_t *state_message(const speaker_socket *socket) {
    const timeline plan = programme_timeline(socket->owner->session);
    json_t *own_part = describe_speaker(socket->owner);
    room_describe(socket->owner, &plan, own_part);
    return json_pack("{ss ss si sI ss* so so}", "type", "state", "server", advert_id(), "protocol", PROTOCOL_VERSION,
                     "epoch", (json_int_t)server_clock_epoch(), "token",
                     *socket->new_token.text ? socket->new_token.text : NULL, "session",
                     describe_session(socket->owner->session, &plan), "speaker", own_part);
}
