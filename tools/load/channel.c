#include "tools/load/channel.h"

#include <assert.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "net/wire.h"
#include "os/log.h"
#include "os/memory.h"
#include "os/text.h"

/* RFC 6455. */
enum { FINAL = 0x80, MASKED = 0x80, OPCODE = 0x0f, TEXT = 1, BINARY = 2, LONGER = 126, LONG_HEADER = 4, MASK = 4 };
#define UPGRADE                                                                                                        \
    "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"                                       \
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"

struct channel {
    uv_poll_t poll; /* first, so that it leads back here */
    stamped_socket socket;
    const channel_events *events;
    void *owner;
    char *request; /* until it is sent */
    bool is_open;
    inbox unread;
};

stamped_socket channel_socket(const channel_ends *ends, int type) {
    stamped_socket made;
    const int descriptor = socket(AF_INET, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (type == SOCK_STREAM) setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (stamped_adopt(&made, descriptor) &&
        setsockopt(descriptor, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, &(int){1}, sizeof(int)) == 0 &&
        bind(descriptor, (const struct sockaddr *)&ends->from, sizeof ends->from) == 0 &&
        (connect(descriptor, (const struct sockaddr *)&ends->to, sizeof ends->to) == 0 || errno == EINPROGRESS))
        return made;
    log_error("cannot open a socket: %s", descriptor < 0 ? "too many are open" : strerror(errno));
    exit(EXIT_FAILURE);
}

static void release(uv_handle_t *handle) { free(handle); }

static void end(channel *self, const blob *body) {
    uv_close((uv_handle_t *)&self->poll, release);
    close(self->socket.descriptor);
    self->events->closed(self->owner, body);
    inbox_clear(&self->unread);
    free(self->request);
}

/* Where the body begins, or NULL unless the headers are all there and give that status. */
static char *skip_headers(const blob *answer, const char *status_line) {
    if (!answer->size || strncmp(answer->bytes, status_line, strlen(status_line)) != 0) return NULL;
    char *blank = strstr(answer->bytes, "\r\n\r\n");
    return blank ? blank + 4 : NULL;
}

static void end_download(channel *self) {
    const blob *answer = &self->unread.content;
    char *start = skip_headers(answer, "HTTP/1.1 200");
    const char *length = start ? strcasestr(answer->bytes, "content-length:") : NULL;
    const blob body = {start, start ? answer->size - (size_t)(start - answer->bytes) : 0};
    end(self, length && strtoul(strchr(length, ':') + 1, NULL, 10) == body.size ? &body : NULL);
}

/* The server sends each message as one frame, of under 64 kB. Returns the bytes used. */
static size_t take_frames(channel *self, const uint8_t *bytes, size_t size, int64_t arrived_ns) {
    size_t used = 0;
    while (size - used >= 2) {
        const uint8_t *frame = bytes + used;
        const size_t header = frame[1] == LONGER ? LONG_HEADER : 2;
        if (size - used < header) break;
        const size_t length = frame[1] == LONGER ? (size_t)frame[2] << 8 | frame[3] : frame[1];
        if (size - used < header + length) break;
        const int opcode = frame[0] & OPCODE;
        if (opcode == TEXT || opcode == BINARY)
            self->events->message(self->owner, opcode == TEXT, (const char *)frame + header, length, arrived_ns);
        used += header + length;
    }
    return used;
}

static void take_stream(channel *self, int64_t arrived_ns) {
    blob *unread = &self->unread.content;
    const char *start = self->is_open ? unread->bytes : skip_headers(unread, "HTTP/1.1 101");
    if (!start) return;
    if (!self->is_open) self->events->opened(self->owner);
    self->is_open = true;
    unread->size -= (size_t)(start - unread->bytes);
    const size_t used = take_frames(self, (const uint8_t *)start, unread->size, arrived_ns);
    memmove(unread->bytes, start + used, unread->size -= used);
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    static char buffer[1 << 16];
    channel *self = (channel *)poll;
    stamped_datagram read;
    if (status == 0 && events & UV_WRITABLE) {
        send(self->socket.descriptor, self->request, strlen(self->request), MSG_NOSIGNAL);
        free(self->request);
        self->request = NULL;
        uv_poll_start(poll, UV_READABLE, on_ready);
    } else if (status == 0 && stamped_receive_into(&self->socket, &read, (struct iovec){buffer, sizeof buffer}, 0) &&
               read.size && inbox_add(&self->unread, buffer, read.size, SONG_MAX_MANIFEST_BYTES + sizeof buffer)) {
        if (self->events->opened) take_stream(self, read.arrived_ns);
    } else if (self->events->opened) {
        end(self, NULL);
    } else {
        end_download(self);
    }
}

channel *channel_open(const channel_ends *ends, const char *path, const channel_events *events, void *owner) {
    channel *self = memory_new(1, sizeof *self);
    *self = (channel){.socket = channel_socket(ends, SOCK_STREAM), .events = events, .owner = owner};
    self->request = text_format("GET %s HTTP/1.1\r\nHost: localhost\r\n%s\r\n", path,
                                events->opened ? UPGRADE : "Accept-Encoding: gzip\r\nConnection: close\r\n");
    uv_poll_init_socket(uv_default_loop(), &self->poll, self->socket.descriptor);
    uv_poll_start(&self->poll, UV_WRITABLE, on_ready);
    return self;
}

void channel_end(channel *self) { shutdown(self->socket.descriptor, SHUT_RDWR); }

void channel_send(channel *self, bool is_text, const void *bytes, size_t size) {
    assert(size <= MAX_SPEAKER_MESSAGE_BYTES);
    /* A mask of zeros leaves the bytes as they are. */
    uint8_t header[LONG_HEADER + MASK] = {FINAL | (is_text ? TEXT : BINARY), (uint8_t)(MASKED | size)};
    if (size >= LONGER) memcpy(header + 1, (uint8_t[]){MASKED | LONGER, (uint8_t)(size >> 8), (uint8_t)size}, 3);
    struct iovec parts[] = {{header, (size >= LONGER ? LONG_HEADER : 2) + MASK}, {(void *)bytes, size}};
    const struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
    if (sendmsg(self->socket.descriptor, &message, MSG_NOSIGNAL) != (ssize_t)(parts[0].iov_len + size))
        channel_end(self); /* which is then counted as a lost connection */
}
