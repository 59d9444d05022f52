#include "server/fan_out.h"

#include <math.h>

#include "net/loop.h"
#include "server/server_clock.h"
#include "server/state_message.h"

static const double SHORTEST_SLICE_S = 0.002, LONGEST_SLICE_S = 0.05;
static const double MARGIN = 2, FORGETTING = 0.8;
enum { FEWEST_TO_LEARN_FROM = 200 };

static lws_dll2_owner_t waiting;
static uv_idle_t turn;
static double began_s, yielded_s;
static int sent_count;
static double message_s = 50e-6; /* with the loop's other work; at first about what a small board takes */

void fan_out_init(void) { uv_idle_init(uv_default_loop(), &turn); }

static void on_turn(uv_idle_t *handle) {
    /* As long as the rest of the loop has just taken, so that a rush of newcomers cannot starve a switch. */
    const double now_s = server_clock_s(),
                 end_s = now_s + fmin(fmax(now_s - yielded_s, SHORTEST_SLICE_S), LONGEST_SLICE_S);
    state_draft draft = {0};
    do {
        if (!waiting.head) break;
        speaker_socket *socket = lws_container_of(waiting.head, speaker_socket, in_fan_out);
        fan_out_remove(socket);
        speaker_socket_send_state(socket, &draft);
        sent_count++;
    } while ((yielded_s = server_clock_s()) < end_s);
    state_message_clear(&draft);
    if (waiting.head) return;
    uv_idle_stop(handle);
    if (sent_count >= FEWEST_TO_LEARN_FROM)
        message_s = fmax((yielded_s - began_s) / sent_count, FORGETTING * message_s);
}

void fan_out_add(speaker_socket *socket) {
    if (!socket->in_fan_out.owner) lws_dll2_add_tail(&socket->in_fan_out, &waiting);
    if (uv_is_active((uv_handle_t *)&turn) || loop_is_stopping()) return;
    began_s = yielded_s = server_clock_s();
    sent_count = 0;
    uv_idle_start(&turn, on_turn);
}

void fan_out_remove(speaker_socket *socket) { lws_dll2_remove(&socket->in_fan_out); }

int fan_out_ms(int speaker_count) { return (int)(1000 * MARGIN * message_s * (speaker_count + (int)waiting.count)); }
