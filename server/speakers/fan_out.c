#include "server/speakers/fan_out.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "net/loop.h"
#include "net/websocket.h"
#include "os/monotonic.h"
#include "os/text.h"
#include "server/speakers/passes.h"
#include "server/speakers/server_clock.h"
#include "server/speakers/speaker_socket.h"
#include "server/speakers/state_message.h"

static const double SHORTEST_SLICE_S = 0.002, LONGEST_SLICE_S = 0.05;
static const double MARGIN = 2, FORGETTING = 0.8;
enum { FEWEST_TO_LEARN_FROM = 200 };

static lws_dll2_owner_t waiting;
static uv_idle_t turn;
static double began_s, yielded_s;
static int sent_count;
static double message_s = 50e-6; /* with the loop's other work; at first about what a small board takes */

/* The part of a state that a session's speakers share, good for as long as nothing changes. Zero is empty. */
typedef struct {
    const struct session *session;
    repertoire known;
    char *text;
} state_draft;

static double clock_s(void) { return (double)monotonic_ns() / 1e9; }

static void send_state(speaker_socket *socket, state_draft *draft) {
    if (!socket->state_due || !socket->owner || socket->closing) return;
    if ((socket->state_due = lws_partial_buffered(socket->connection))) {
        lws_callback_on_writable(socket->connection);
        return;
    }
    if (draft->session != socket->owner->session) {
        free(draft->text);
        draft->session = socket->owner->session;
        draft->known = repertoire_of(draft->session, server_clock_frame());
        draft->text = json_text_dump(state_message_shared(draft->session, &draft->known, server_clock_frame()));
        draft->text[strlen(draft->text) - 1] = 0; /* leaves the object open */
    }
    json_t *manifest = socket->manifest_due ? state_message_manifest(socket->owner->session) : NULL;
    socket->manifest_due = false;
    char *rest = json_text_dump(
        json_pack("{ss* so* so* so}", "token", *socket->new_token.text ? socket->new_token.text : NULL, "pass",
                  socket->pass_due ? passes_issue(&socket->hello.identity) : NULL, "manifest", manifest, "speaker",
                  state_message_own(socket->owner, &draft->known, server_clock_frame())));
    socket->new_token = (hash){""};
    socket->pass_due = false;
    if (!websocket_send_text(socket->connection, text_format("%s,%s", draft->text, rest + 1)))
        lws_set_timeout(socket->connection, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
    free(rest);
}

void fan_out_tell_now(speaker_socket *socket) {
    state_draft draft = {0};
    send_state(socket, &draft);
    free(draft.text);
}

static void on_turn(uv_idle_t *handle) {
    /* As long as the rest of the loop has just taken, so that a rush of newcomers cannot starve a switch. */
    const double now_s = clock_s(), end_s = now_s + fmin(fmax(now_s - yielded_s, SHORTEST_SLICE_S), LONGEST_SLICE_S);
    state_draft draft = {0};
    do {
        if (!waiting.head) break;
        speaker_socket *socket = lws_container_of(waiting.head, speaker_socket, in_fan_out);
        lws_dll2_remove(&socket->in_fan_out);
        send_state(socket, &draft);
        sent_count++;
    } while ((yielded_s = clock_s()) < end_s);
    free(draft.text);
    if (waiting.head) return;
    uv_idle_stop(handle);
    if (sent_count >= FEWEST_TO_LEARN_FROM)
        message_s = fmax((yielded_s - began_s) / sent_count, FORGETTING * message_s);
}

void fan_out_tell(speaker *self) {
    speaker_socket *socket = self->socket;
    if (!socket) return;
    socket->state_due = true;
    if (!turn.loop) uv_idle_init(uv_default_loop(), &turn);
    if (!socket->in_fan_out.owner) lws_dll2_add_tail(&socket->in_fan_out, &waiting);
    if (uv_is_active((uv_handle_t *)&turn) || loop_is_stopping()) return;
    began_s = yielded_s = clock_s();
    sent_count = 0;
    uv_idle_start(&turn, on_turn);
}

int fan_out_ms(int speaker_count) { return (int)(1000 * MARGIN * message_s * (speaker_count + (int)waiting.count)); }
