#include "net/websocket.h"

#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "json/json_text.h"

bool websocket_send_text(struct lws *connection, char *text) {
    const size_t size = strlen(text);
    unsigned char *padded = memory_resize(text, LWS_PRE + size, 1);
    const int sent = lws_write(connection, memmove(padded + LWS_PRE, padded, size), size, LWS_WRITE_TEXT);
    free(padded);
    return sent >= 0;
}

bool websocket_send(struct lws *connection, json_t *message) {
    return websocket_send_text(connection, json_text_dump(message));
}
