#include "server/state_message.h"

#include <stdlib.h>
#include <string.h>

#include "net/websocket.h"
#include "os/text.h"
#include "server/advert.h"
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
    return wire_add_settings(json_pack("{ss# ss so sf sf si so*}", "id", self->identity.text, SPEAKER_ID_DIGITS, "name",
                                       self->name, "seating", wire_seating(&self->seats), "joining_hz",
                                       self->pace.probes.joining_hz, "steady_hz", self->pace.probes.steady_hz,
                                       "report_ms", self->pace.report_ms, "identify",
                                       self->identify_frame ? json_integer(self->identify_frame) : NULL),
                             &self->settings);
}

void state_message_clear(state_draft *draft) {
    free(draft->text);
    draft->text = NULL;
    draft->group = NULL;
}

static void begin_draft(state_draft *draft, const session *group) {
    state_message_clear(draft);
    draft->group = group;
    draft->plan = programme_timeline(group);
    draft->text = json_text_dump(json_pack("{ss ss si sI so}", "type", "state", "server", advert_id(), "protocol",
                                           PROTOCOL_VERSION, "epoch", (json_int_t)server_clock_epoch(), "session",
                                           describe_session(group, &draft->plan)));
    draft->text[strlen(draft->text) - 1] = 0; /* leaves the object open */
}

bool state_message_send(struct lws *connection, const speaker *self, const hash *new_token, state_draft *draft) {
    if (draft->group != self->session) begin_draft(draft, self->session);
    json_t *own_part = describe_speaker(self);
    room_describe(self, &draft->plan, own_part);
    char *rest =
        json_text_dump(json_pack("{ss* so}", "token", *new_token->text ? new_token->text : NULL, "speaker", own_part));
    char *whole = text_format("%s,%s", draft->text, rest + 1);
    free(rest);
    return websocket_send_text(connection, whole);
}
