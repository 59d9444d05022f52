/* Carries IPv4 packets between test hosts with seeded delay, stalls and loss.
 *
 *   network PREFIX HOSTS SEED FLOOR_MS MEDIAN_MS SIGMA STALLS_PER_S STALL_MS LOSS MBIT
 *
 * Host h owns the tun device PREFIXh and the address x.x.x.(h + 1); host 0 is the server, on a cable.
 * Each other host's link keeps packets in order and delays each, in each direction, by FLOOR_MS plus a
 * log-normal queueing time. Its downlink also stalls for up to STALL_MS at random, as a dozing radio does.
 * MBIT caps each link's speed; 0 is no cap. */
#include <fcntl.h>
#include <linux/if.h>
#include <linux/if_tun.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { MAX_HOSTS = 64, MTU = 1500, QUEUE = 1024, DESTINATION = 16 };

typedef struct { double due; int size; unsigned char bytes[MTU]; } packet;
typedef struct { packet ring[QUEUE]; unsigned head, tail; double last_due; } lane;

static double floor_s, median_s, sigma, stalls_per_s, stall_s, loss, seconds_per_byte;
static lane up[MAX_HOSTS], down[MAX_HOSTS];
static double stall_start[MAX_HOSTS], stall_end[MAX_HOSTS];
static struct pollfd tun[MAX_HOSTS];
static int hosts;

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

static double gaussian(void) { return sqrt(-2 * log(1 - drand48())) * cos(2 * M_PI * drand48()); }

static double after_stall(int host, double t) {
    if (stalls_per_s <= 0) return t;
    while (stall_end[host] < t) {
        stall_start[host] = stall_end[host] - log(1 - drand48()) / stalls_per_s;
        stall_end[host] = stall_start[host] + stall_s * drand48();
    }
    return t >= stall_start[host] ? stall_end[host] : t;
}

static void enqueue(lane *l, const packet *p, double sent) {
    if (drand48() < loss || l->tail - l->head == QUEUE) return;
    packet *slot = &l->ring[l->tail++ % QUEUE];
    *slot = *p;
    slot->due = l->last_due = fmax(l->last_due, sent + floor_s + median_s * exp(sigma * gaussian())) +
                              p->size * seconds_per_byte;
}

static void deliver(int host, const packet *p) {
    if (write(tun[host].fd, p->bytes, (size_t)p->size) < 0) return; /* a link that is down drops it */
}

static void route(int from, const packet *p) {
    const int last_byte = p->bytes[DESTINATION + 3];
    const int to_all = p->bytes[DESTINATION] >= 224 || last_byte == 255;
    for (int to = 0; to < hosts; to++) {
        if (to == from || (!to_all && to != last_byte - 1)) continue;
        if (to == 0) deliver(0, p);
        else enqueue(&down[to], p, after_stall(to, now()));
    }
}

static const packet *take_due(lane *l, double *next) {
    if (l->head == l->tail) return NULL;
    const packet *p = &l->ring[l->head % QUEUE];
    if (p->due <= now()) return l->head++, p;
    *next = fmin(*next, p->due);
    return NULL;
}

static int open_tun(const char *prefix, int host) {
    struct ifreq request = {.ifr_flags = IFF_TUN | IFF_NO_PI};
    snprintf(request.ifr_name, IFNAMSIZ, "%s%d", prefix, host);
    const int fd = open("/dev/net/tun", O_RDWR | O_NONBLOCK);
    if (fd < 0 || ioctl(fd, TUNSETIFF, &request) < 0) perror("tun"), exit(1);
    return fd;
}

int main(int argc, char **argv) {
    if (argc != 11 || (hosts = atoi(argv[2])) > MAX_HOSTS) return 2;
    srand48(atol(argv[3]));
    floor_s = atof(argv[4]) / 1e3, median_s = atof(argv[5]) / 1e3, sigma = atof(argv[6]);
    stalls_per_s = atof(argv[7]), stall_s = atof(argv[8]) / 1e3, loss = atof(argv[9]);
    seconds_per_byte = atof(argv[10]) > 0 ? 8e-6 / atof(argv[10]) : 0;
    for (int h = 0; h < hosts; h++) tun[h] = (struct pollfd){open_tun(argv[1], h), POLLIN, 0}, stall_end[h] = now();
    puts("ready"), fflush(stdout);

    for (;;) {
        packet in;
        const packet *p;
        double next = now() + 0.5;
        for (int h = 0; h < hosts; h++)
            while (tun[h].revents && (in.size = (int)read(tun[h].fd, in.bytes, MTU)) > 0) {
                if (in.bytes[0] >> 4 != 4) continue;
                if (h == 0) route(0, &in);
                else enqueue(&up[h], &in, now());
            }
        for (int h = 1; h < hosts; h++)
            while ((p = take_due(&up[h], &next))) route(h, p);
        for (int h = 1; h < hosts; h++)
            while ((p = take_due(&down[h], &next))) deliver(h, p);
        ppoll(tun, (nfds_t)hosts, &(struct timespec){0, (long)(fmax(0, next - now()) * 1e9)}, NULL);
    }
}
