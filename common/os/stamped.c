#include "os/stamped.h"

#include <netinet/in.h>
#include <string.h>
#include <time.h>

#include "os/monotonic.h"

static int64_t to_ns(struct timespec time) { return time.tv_sec * INT64_C(1000000000) + time.tv_nsec; }

/* A thread that is held up between the two would take that for a step of the wall clock, and lose the stamp. */
static clock_reading read_clocks(void) {
    enum { TOGETHER_NS = 2000, TRIES = 3 };
    int64_t before_ns = monotonic_ns();
    for (int tries = 1;; tries++) {
        struct timespec wall;
        clock_gettime(CLOCK_REALTIME, &wall);
        const clock_reading reading = {to_ns(wall), monotonic_ns()};
        if (reading.local_ns - before_ns < TOGETHER_NS || tries == TRIES) return reading;
        before_ns = reading.local_ns;
    }
}

static void turn_on(int descriptor, int level, int option) {
    setsockopt(descriptor, level, option, &(int){1}, sizeof(int));
}

bool stamped_open(stamped_socket *self, int family) {
    return stamped_adopt(self, socket(family, SOCK_DGRAM | SOCK_CLOEXEC, 0));
}

bool stamped_adopt(stamped_socket *self, int descriptor) {
    *self = (stamped_socket){descriptor, read_clocks()};
    if (self->descriptor < 0) return false;
    turn_on(self->descriptor, SOL_SOCKET, SO_TIMESTAMPNS);
    return true;
}

void stamped_note_routes(const stamped_socket *self, int family) {
    turn_on(self->descriptor, family == AF_INET6 ? IPPROTO_IPV6 : IPPROTO_IP,
            family == AF_INET6 ? IPV6_RECVPKTINFO : IP_PKTINFO);
}

bool stamped_receive(stamped_socket *self, stamped_datagram *datagram, int flags) {
    return stamped_receive_into(self, datagram, (struct iovec){datagram->bytes, sizeof datagram->bytes}, flags);
}

bool stamped_receive_into(stamped_socket *self, stamped_datagram *datagram, struct iovec content, int flags) {
    _Alignas(struct cmsghdr) char control[2 * sizeof datagram->route];
    struct msghdr message = {.msg_name = &datagram->sender,
                             .msg_namelen = sizeof datagram->sender,
                             .msg_iov = &content,
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    const clock_reading before = read_clocks();
    const ssize_t size = recvmsg(self->descriptor, &message, flags);
    if (size < 0) {
        self->empty_at = before;
        return false;
    }
    const clock_reading after = read_clocks();
    datagram->size = (size_t)size;
    datagram->sender_size = message.msg_namelen;
    datagram->arrived_ns = after.local_ns;
    datagram->route_size = 0;
    for (struct cmsghdr *note = CMSG_FIRSTHDR(&message); note; note = CMSG_NXTHDR(&message, note)) {
        if (note->cmsg_level == SOL_SOCKET && note->cmsg_type == SCM_TIMESTAMPNS) {
            struct timespec stamp;
            memcpy(&stamp, CMSG_DATA(note), sizeof stamp);
            datagram->arrived_ns = arrival_local_ns(self->empty_at, after, to_ns(stamp));
            /* Whatever is still unread came later. */
            self->empty_at =
                (clock_reading){after.wall_ns - (after.local_ns - datagram->arrived_ns), datagram->arrived_ns};
        } else if (note->cmsg_len <= sizeof datagram->route) {
            memcpy(datagram->route, note, datagram->route_size = note->cmsg_len);
        }
    }
    return true;
}

void stamped_reply(const stamped_socket *self, stamped_datagram *datagram) {
    struct iovec content = {datagram->bytes, datagram->size};
    const struct msghdr message = {.msg_name = &datagram->sender,
                                   .msg_namelen = datagram->sender_size,
                                   .msg_iov = &content,
                                   .msg_iovlen = 1,
                                   .msg_control = datagram->route,
                                   .msg_controllen = datagram->route_size};
    sendmsg(self->descriptor, &message, MSG_DONTWAIT);
}
